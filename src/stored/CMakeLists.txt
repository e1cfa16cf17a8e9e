rigidvat_layer(stored USES core formats vat engines LIBRARIES nlohmann_json::nlohmann_json)
