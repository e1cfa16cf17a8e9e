rigidvat_layer(joints USES core)

# kinds/NAME.cpp defines rv::joints::NAME(), and that alone puts it in the catalogue.
file(GLOB kind_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kinds kinds/*.cpp)
list(TRANSFORM kind_files REPLACE "(.*)\\.cpp" "RIGIDVAT_JOINT(\\1)\n")
list(JOIN kind_files "" kind_lines)
file(CONFIGURE OUTPUT generated/joint_list.inc CONTENT "${kind_lines}")
target_include_directories(rigidvat_joints PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
