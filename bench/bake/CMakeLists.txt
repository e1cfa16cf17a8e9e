rigidvat_bench(bake rigidvat_core bench_bullet OpenEXR::OpenEXR)
