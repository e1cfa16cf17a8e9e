# One test program for each folder, so that work on one layer builds no more than that layer.
rigidvat_find(Catch2::Catch2 Catch2)
set(RIGIDVAT_TEST_SUITES "" CACHE STRING "Which folders of tests to build; by default all")
set(RIGIDVAT_TEST_FILTER "" CACHE STRING "Which tests ctest runs, as a Catch2 filter such as ~[slow]")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(rigidvat_test_support STATIC ${support_sources})
rigidvat_compile_settings(rigidvat_test_support)
target_include_directories(rigidvat_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rigidvat_test_support PUBLIC rigidvat_core Catch2::Catch2)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(support/environment.cpp PROPERTIES COMPILE_DEFINITIONS
  "RIGIDVAT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";RIGIDVAT_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
if(NOT MSVC)
  # Optimising assertions takes far longer than running them.
  target_compile_options(rigidvat_test_support PUBLIC $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)
endif()

# rigidvat_tests(NAME target...) builds the current folder as test_NAME.
function(rigidvat_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  rigidvat_compile_settings(test_${name})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE rigidvat_test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name} ${RIGIDVAT_TEST_FILTER})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  if(NOT RIGIDVAT_TEST_SUITES OR folder IN_LIST RIGIDVAT_TEST_SUITES)
    add_subdirectory(${folder})
  endif()
endforeach()
