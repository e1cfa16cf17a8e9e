foreach(layer core formats geometry joints dynamics vat scene engines stored source check preview bake batch cli api)
  add_subdirectory(${layer})
endforeach()

file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_custom_command(OUTPUT version.cpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake
  DEPENDS ${all_sources} ${PROJECT_SOURCE_DIR}/CMakeLists.txt VERBATIM)
add_library(rigidvat_version STATIC ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
rigidvat_layer_settings(rigidvat_version)
target_link_libraries(rigidvat_source PRIVATE rigidvat_version)
