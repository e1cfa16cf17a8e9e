rigidvat_layer(scene USES core formats geometry joints LIBRARIES nlohmann_json::nlohmann_json)
