rigidvat_layer(engines USES core formats vat LIBRARIES nlohmann_json::nlohmann_json)

# targets/NAME.cpp defines rv::targets::NAME(), the Engine of Target::NAME.
file(GLOB target_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/targets targets/*.cpp)
list(TRANSFORM target_files REPLACE "(.*)\\.cpp" "RIGIDVAT_TARGET(\\1)\n")
list(JOIN target_files "" target_lines)
file(CONFIGURE OUTPUT generated/target_list.inc CONTENT "${target_lines}")
target_include_directories(rigidvat_engines PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
