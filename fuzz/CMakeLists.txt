# Each NAME.cpp here is a libFuzzer target, fuzz_NAME. scripts/fuzz builds and runs them.
# Each links only the layers that it needs, since a build under the sanitizers is slow.
set(cutter_layers rigidvat_geometry)
set(labs_data_layers rigidvat_stored)
set(manifest_layers rigidvat_stored)
set(model_layers rigidvat_formats)
set(pose_table_layers rigidvat_formats)
set(scene_layers rigidvat_scene rigidvat_dynamics)
set(side_files_layers rigidvat_engines)

file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  rigidvat_compile_settings(fuzz_${name})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE ${${name}_layers})
endforeach()
target_include_directories(fuzz_side_files PRIVATE ${PROJECT_SOURCE_DIR}/bench)
