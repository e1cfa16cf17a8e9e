rigidvat_layer(check USES core geometry dynamics vat engines stored source LIBRARIES nlohmann_json::nlohmann_json)
