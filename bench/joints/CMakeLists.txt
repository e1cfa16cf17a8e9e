rigidvat_bench(joints rigidvat_dynamics bench_bullet)

# The chains and the measure of their stretch are the tests' own.
target_sources(bench_joints PRIVATE ${PROJECT_SOURCE_DIR}/tests/dynamics/jointed.cpp)
target_include_directories(bench_joints PRIVATE ${PROJECT_SOURCE_DIR}/tests/dynamics)
