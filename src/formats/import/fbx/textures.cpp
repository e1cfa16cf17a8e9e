#include "formats/import/fbx/textures.hpp"

#include "formats/gltf_uv.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

constexpr std::size_t fbxNetworkLimit = 32; ///< Nodes searched for one map's image.

bool hasFbxContent(const FbxRecord& video) {
    return !video["Content"].value().bytes.empty();
}

void addFbxPath(std::string_view stated, const Path& file, std::vector<std::string>& paths) {
    std::string path = decodeName(stated, file);
    if (!lastPathPart(path).empty() && std::find(paths.begin(), paths.end(), path) == paths.end()) {
        paths.push_back(std::move(path));
    }
}

void addFbxPaths(const FbxRecord& record, const Path& file, std::vector<std::string>& paths) {
    for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
        addFbxPath(record[key].value().bytes, file, paths);
    }
}

} // namespace

FbxTextures::FbxTextures(const FbxObjects& objects, ModelReading& reading)
    : objects_(objects), reading_(reading) {
    for (const FbxRecord& object : objects.all()) {
        if (object.name == "Video" && hasFbxContent(object)) {
            std::vector<std::string> paths;
            addFbxPaths(object, objects.file().path(), paths);
            for (const std::string& path : paths) {
                videosWithContent_.emplace(path, &object);
            }
        }
    }
}

std::vector<FbxLink> FbxTextures::attachedTo(const FbxRecord& owner) const {
    std::vector<FbxLink> links = objects_.attachedTo(owner, "Texture");
    const std::vector<FbxLink> layered = objects_.attachedTo(owner, "LayeredTexture");
    links.insert(links.end(), layered.begin(), layered.end());
    return links;
}

std::vector<std::string> FbxTextures::pathsOf(const FbxRecord& texture) const {
    const Path& file = objects_.file().path();
    std::vector<std::string> paths;
    addFbxPaths(texture, file, paths);
    if (const std::vector<FbxLink> videos = objects_.attachedTo(texture, "Video"); !videos.empty()) {
        addFbxPaths(*videos[0].object, file, paths);
    }
    // The OSL and Arnold nodes of 3ds Max and Maya keep theirs among their settings.
    for (const FbxRecord& property : texture["Properties70"].children) {
        if (paths.empty() && lowerCase(property.value().bytes).ends_with("|filename")) {
            addFbxPath(property.value(4).bytes, file, paths);
        }
    }
    return paths;
}

const FbxRecord* FbxTextures::embeddedVideo(const FbxRecord& texture,
                                            const std::vector<std::string>& paths) const {
    for (const FbxLink& video : objects_.attachedTo(texture, "Video")) {
        if (hasFbxContent(*video.object)) {
            return video.object;
        }
    }
    for (const std::string& path : paths) {
        if (const auto found = videosWithContent_.find(path); found != videosWithContent_.end()) {
            return found->second;
        }
    }
    return nullptr;
}

ImagePtr FbxTextures::unpack(const FbxRecord& video, std::string_view name) {
    const auto [entry, isNew] = unpacked_.try_emplace(&video);
    if (isNew) {
        std::string bytes;
        for (const FbxValue& part : video["Content"].values) {
            bytes += objects_.file().isBinary() ? std::string(part.bytes) : decodeBase64(part.bytes);
        }
        entry->second = reading_.embeddedImage(std::move(bytes), name);
    }
    return entry->second;
}

FbxMap FbxTextures::layoutOf(const FbxRecord& texture) const {
    FbxMap result{.uvSet = texture.property("UVSet").value(4).bytes};
    UvTransform& transform = result.map.transform;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        transform.offset[axis] = objects_.soundNumber(texture, "Translation", axis).value_or(0);
        const double scale = objects_.soundNumber(texture, "Scaling", axis).value_or(1);
        transform.scale[axis] = scale != 0 ? scale : 1;
    }
    const double degrees = objects_.soundNumber(texture, "Rotation", 2).value_or(0);
    transform.rotation = std::clamp(degrees * (pi / 180), -largestUvTurn, largestUvTurn);
    const auto wrap = [&](const char* property) {
        return objects_.soundNumber(texture, property).value_or(0) != 0 ? Sampler::Wrap::clamp
                                                                        : Sampler::Wrap::repeat;
    };
    result.map.sampler = {wrap("WrapModeU"), wrap("WrapModeV")};
    return result;
}

FbxMap FbxTextures::read(const FbxRecord& texture, std::string_view place) {
    std::vector<const FbxRecord*> network{&texture};
    for (std::size_t next = 0; next < std::min(network.size(), fbxNetworkLimit); ++next) {
        const FbxRecord& node = *network[next];
        const std::vector<std::string> paths = pathsOf(node);
        const FbxRecord* const video = embeddedVideo(node, paths);
        if (paths.empty() && video == nullptr) {
            for (const FbxLink& input : attachedTo(node)) {
                network.push_back(input.object);
            }
            continue;
        }
        FbxMap result = layoutOf(node);
        result.map.image = video != nullptr
                               ? unpack(*video, paths.empty() ? objects_.file().nameOf(*video)
                                                              : std::string(lastPathPart(paths[0])))
                               : reading_.linkedImage(paths, folderOf(objects_.file().path()));
        const bool isOnlyLayer = texture.name == "LayeredTexture" && network.size() == 2;
        if (result.map && next > 0 && !isOnlyLayer) {
            reading_.flaws.note(place,
                                "makes a map from layers or nodes; the first image in it is used as it is");
        }
        return result.map ? result : FbxMap{};
    }
    reading_.flaws.note(place, "has a map with no image in it, which is left out; bake it to one");
    return {};
}

} // namespace rv
