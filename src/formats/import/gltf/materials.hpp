// The materials of a glTF, with their images.
#pragma once

#include "formats/import/gltf/document.hpp"
#include "formats/import/model_reading.hpp"

namespace rv {

struct GltfMaterial {
    Material material;
    std::size_t uvSet = 0; ///< The one that its maps lie on.
};

/// Each material is read when first asked for, so the images of unused ones never are.
class GltfMaterials {
public:
    GltfMaterials(const GltfDocument& document, ModelReading& reading)
        : document_(document), reading_(reading) {}

    /// -1 stands for none.
    const GltfMaterial& operator[](int index);

private:
    GltfMaterial read(int index);
    /// `use` is a textureInfo. Returns its UV set too.
    std::pair<TextureMap, std::size_t> readMap(const GltfJson& use);
    ImagePtr image(std::size_t index);
    ImagePtr loadImage(std::size_t index);

    const GltfDocument& document_;
    ModelReading& reading_;
    std::map<int, GltfMaterial> materials_;
    std::map<std::size_t, ImagePtr> images_;
};

/// The name and the base colour alone.
Material bareGltfMaterial(const GltfDocument& document, int index);

} // namespace rv
