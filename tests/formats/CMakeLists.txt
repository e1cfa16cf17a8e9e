find_package(assimp REQUIRED) # A reference for our readers and writers.
rigidvat_tests(formats rigidvat_formats rigidvat_geometry OpenEXR::OpenEXR assimp::assimp nlohmann_json::nlohmann_json)
