// The materials of an FBX, with their textures.
#pragma once

#include "formats/export/fbx_output.hpp"

namespace rv {

class FbxMaterialWriter {
public:
    /// `imageFolder` is as in `MeshExport`.
    FbxMaterialWriter(const MaterialSlots& slots, std::string_view imageFolder);

    /// The number of objects of each kind.
    std::vector<std::pair<const char*, std::int32_t>> counts() const;

    /// Adds the objects, and connects the materials to the model in the order of their slots.
    void describe(FbxOutput& objects, FbxOutput& connections, std::int64_t modelId) const;

private:
    struct Texture {
        std::size_t slot = 0, image = 0;
        std::string_view property;
        const TextureMap* map = nullptr;
    };

    std::string pathOf(const TextureImage& image) const;
    void addTexture(FbxOutput& objects, std::int64_t id, const Texture& texture) const;
    void addVideo(FbxOutput& objects, std::int64_t id, const TextureImage& image) const;

    const MaterialSlots& slots_;
    std::string_view imageFolder_;
    std::vector<Texture> textures_;
    std::vector<const TextureImage*> images_;
};

} // namespace rv
