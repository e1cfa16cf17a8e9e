rigidvat_layer(dynamics USES core geometry joints LIBRARIES Eigen3::Eigen hwy::hwy)
# Eigen then sums in one order on every processor.
target_compile_definitions(rigidvat_dynamics PRIVATE EIGEN_DONT_VECTORIZE)

# forces/NAME.cpp defines rv::forces::NAME(), and that alone puts it in the catalogue.
file(GLOB force_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/forces forces/*.cpp)
list(TRANSFORM force_files REPLACE "(.*)\\.cpp" "RIGIDVAT_FORCE(\\1)\n")
list(JOIN force_files "" force_lines)
file(CONFIGURE OUTPUT generated/force_list.inc CONTENT "${force_lines}")
target_include_directories(rigidvat_dynamics PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
