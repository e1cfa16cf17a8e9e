rigidvat_bench(bonds rigidvat_scene rigidvat_dynamics bench_bullet)
target_sources(bench_bonds PRIVATE ../contacts/bullet_engine.cpp)
