rigidvat_tests(release1 nlohmann_json::nlohmann_json)
target_sources(test_release1 PRIVATE ../cli/manual.cpp)
add_dependencies(test_release1 rigidvat)

# The first release's manual, examples and header come from history. Without it, their tests report a skip.
set(release ${CMAKE_CURRENT_BINARY_DIR}/release)
find_package(Git QUIET)
if(GIT_FOUND AND NOT EXISTS ${release})
  execute_process(COMMAND ${GIT_EXECUTABLE} archive -o ${release}.tar e068bee README.md docs examples include
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    file(ARCHIVE_EXTRACT INPUT ${release}.tar DESTINATION ${release})
  endif()
endif()
target_compile_definitions(test_release1 PRIVATE RIGIDVAT_RELEASE1_BUILD="${CMAKE_CURRENT_BINARY_DIR}")

if(EXISTS ${release})
  foreach(header then now)
    add_executable(orbit_${header} ${release}/examples/library/orbit.cpp)
    target_link_libraries(orbit_${header} PRIVATE rigidvat::rigidvat)
    add_dependencies(test_release1 orbit_${header})
  endforeach()
  # Stands for a program that was compiled then, and meets today's shared library.
  target_include_directories(orbit_then BEFORE PRIVATE ${release}/include)
endif()
