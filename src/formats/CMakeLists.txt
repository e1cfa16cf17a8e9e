rigidvat_layer(formats USES core
  LIBRARIES OpenEXR::OpenEXR PNG::PNG TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json
            ZLIB::ZLIB rigidvat_deps::deflate rigidvat_deps::xxhash)
