rigidvat_layer(batch USES bake LIBRARIES nlohmann_json::nlohmann_json)
