file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rigidvat ${sources})
rigidvat_compile_settings(rigidvat)
set_target_properties(rigidvat PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rigidvat PRIVATE rigidvat_batch CLI11::CLI11 nlohmann_json::nlohmann_json)

if(WIN32)
  configure_file(${PROJECT_SOURCE_DIR}/packaging/windows.rc.in windows.rc)
  target_sources(rigidvat PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/windows.rc)
endif()
if(MSVC)
  target_link_options(rigidvat PRIVATE /MANIFEST:NO /STACK:8388608) # Ours; and the stack that Linux gives.
endif()
