rigidvat_layer(core LIBRARIES TBB::tbb hwy::hwy Threads::Threads rigidvat_deps::fast_float)
# The macros of windows.h would reach the files after it.
set_source_files_properties(system/windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
