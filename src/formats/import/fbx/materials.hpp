// The materials of an FBX: Lambert and Phong, and the physical shaders of Maya and 3ds Max.
#pragma once

#include "formats/import/classic_material.hpp"
#include "formats/import/fbx/textures.hpp"

namespace rv {

struct FbxMaterial {
    Material material;
    std::string_view uvSet; ///< The name of the one that its maps lie on; empty for the first.
};

/// Each material is read when first asked for, so the images of unused ones never are.
class FbxMaterials {
public:
    FbxMaterials(const FbxObjects& objects, ModelReading& reading)
        : objects_(objects), reading_(reading), textures_(objects, reading) {}

    /// Null stands for none.
    const FbxMaterial& operator[](const FbxRecord* source);

private:
    /// Returns their UV set.
    std::string_view readMaps(const FbxRecord& source, ClassicMaterial& material);

    const FbxObjects& objects_;
    ModelReading& reading_;
    FbxTextures textures_;
    std::map<const FbxRecord*, FbxMaterial> materials_;
};

} // namespace rv
