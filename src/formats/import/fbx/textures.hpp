// The images of an FBX, embedded or linked, and how they are laid on.
#pragma once

#include "formats/import/fbx/objects.hpp"
#include "formats/import/model_reading.hpp"

namespace rv {

struct FbxMap {
    TextureMap map;
    std::string_view uvSet; ///< Its name; empty for the first.
};

class FbxTextures {
public:
    FbxTextures(const FbxObjects& objects, ModelReading& reading);

    /// `texture` is a Texture or a LayeredTexture. Of a network of them, the first image is taken, as a flaw
    /// of the material at `place`.
    FbxMap read(const FbxRecord& texture, std::string_view place);

    /// The textures of both kinds that are connected to `owner`.
    std::vector<FbxLink> attachedTo(const FbxRecord& owner) const;

private:
    /// Spellings of the file that `texture` itself shows, the best first.
    std::vector<std::string> pathsOf(const FbxRecord& texture) const;
    const FbxRecord* embeddedVideo(const FbxRecord& texture, const std::vector<std::string>& paths) const;
    ImagePtr unpack(const FbxRecord& video, std::string_view name);
    FbxMap layoutOf(const FbxRecord& texture) const;

    const FbxObjects& objects_;
    ModelReading& reading_;
    /// An image that several videos show is embedded in only one of them.
    std::map<std::string, const FbxRecord*> videosWithContent_;
    std::map<const FbxRecord*, ImagePtr> unpacked_;
};

} // namespace rv
