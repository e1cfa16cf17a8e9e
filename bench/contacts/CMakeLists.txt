rigidvat_bench(contacts rigidvat_dynamics bench_bullet)

# The scenes and the measure of penetration are the tests' own.
set(scenes ${PROJECT_SOURCE_DIR}/tests/contacts/scenes)
target_sources(bench_contacts PRIVATE ${scenes}/scenes.cpp ${scenes}/measures.cpp)
target_include_directories(bench_contacts PRIVATE ${PROJECT_SOURCE_DIR}/tests/contacts)
