rigidvat_bench(joints rigidvat_dynamics bench_bullet)

# The chains and the measure of their stretch are the tests' own.
target_sources(bench_joints PRIVATE ${PROJECT_SOURCE_DIR}/tests/dynamics/jointed.cpp)
target_include_directories(bench_joints PRIVATE ${PROJECT_SOURCE_DIR}/tests/dynamics)

# Apart, so that Jolt's instruction set reaches no other file.
if(JOLT_INCLUDE AND JOLT_LIBRARY)
  add_library(bench_joints_jolt STATIC jolt/jolt_chains.cpp)
  rigidvat_compile_settings(bench_joints_jolt)
  target_link_libraries(bench_joints_jolt PRIVATE rigidvat_dynamics bench_jolt)
  target_link_libraries(bench_joints PRIVATE bench_joints_jolt)
  target_compile_definitions(bench_joints PRIVATE RIGIDVAT_HAVE_JOLT)
endif()
