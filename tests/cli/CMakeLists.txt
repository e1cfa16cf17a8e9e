rigidvat_tests(cli rigidvat_formats nlohmann_json::nlohmann_json)
add_dependencies(test_cli rigidvat)
