rigidvat_layer(bake USES core formats geometry dynamics vat scene engines stored source check preview
  LIBRARIES nlohmann_json::nlohmann_json)
