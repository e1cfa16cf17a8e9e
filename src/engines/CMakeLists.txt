rigidvat_layer(engines USES core formats vat LIBRARIES nlohmann_json::nlohmann_json)

# targets/NAME.cpp defines rv::targets::NAME(), the Engine of Target::NAME.
rigidvat_list_files(engines targets target)

# A bake carries its player, so the program holds them all.
set(players ${PROJECT_SOURCE_DIR}/players)
file(GLOB player_files CONFIGURE_DEPENDS RELATIVE ${players} ${players}/*.glsl ${players}/godot/* ${players}/three/*.js
  ${players}/touchdesigner/*.* ${players}/unity/* ${players}/unreal/*.*)
list(TRANSFORM player_files PREPEND ${players}/ OUTPUT_VARIABLE player_paths)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_players.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS embed_players.cmake ${player_paths} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DPLAYERS=${players} "-DFILES=${player_files}" -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_players.cmake)
target_sources(rigidvat_engines PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
