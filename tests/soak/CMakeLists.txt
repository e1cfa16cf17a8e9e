rigidvat_tests(soak rigidvat_bake nlohmann_json::nlohmann_json)
