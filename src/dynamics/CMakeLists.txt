rigidvat_layer(dynamics USES core geometry joints LIBRARIES Eigen3::Eigen hwy::hwy)
# Eigen then sums in one order on every processor.
target_compile_definitions(rigidvat_dynamics PRIVATE EIGEN_DONT_VECTORIZE)

# forces/NAME.cpp defines rv::forces::NAME(), and that alone puts it in the catalogue.
rigidvat_list_files(dynamics forces force)
