rigidvat_layer(preview USES core formats geometry dynamics vat stored
  LIBRARIES nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer rigidvat_deps::deflate)

include(embed_page.cmake)
rigidvat_embed_page(${CMAKE_CURRENT_BINARY_DIR}/generated/preview_page.hpp)
target_include_directories(rigidvat_preview PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
