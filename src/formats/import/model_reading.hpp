// One reading of one model: what the readers of all formats share while they work.
#pragma once

#include "formats/flaw_log.hpp"
#include "formats/import/image_search.hpp"
#include "formats/materials.hpp"
#include "formats/model_file.hpp"

namespace rv {

using ImagePtr = std::shared_ptr<const TextureImage>;

class ModelReading {
public:
    ModelReading(ModelFile& result, ModelImages images)
        : model(result), wantsImages(images == ModelImages::read), search_(result.path) {}

    ModelFile& model;
    FlawLog flaws;
    const bool wantsImages; ///< If not, a reader treats every material as having no maps.

    /// The image that `paths` spell, the best spelling first, relative to `folder`. It joins the model's
    /// files. One that cannot be had is a flaw, and gives null.
    ImagePtr linkedImage(const std::vector<std::string>& paths, const Path& folder);
    ImagePtr embeddedImage(std::string bytes, std::string_view name);

    /// Another file that the model names, sought as images are.
    std::optional<Path> findSideFile(const std::string& path);

    /// The slot for one of the file's materials, under a name that no other has.
    Material slotFor(const Material& material);

    /// The contents as UTF-8, less the padding that some programs and transfers leave at the end.
    std::string text(std::string contents);

private:
    template <typename Load>
    ImagePtr admitImage(std::string_view name, Load load);
    ImagePtr loadLinkedImage(const std::vector<std::string>& paths, const Path& folder);
    void listFile(const Path& file);
    /// Where a user would put a missing image, so that its coming makes a bake stale.
    void listAwaitedFiles(const std::string& path, const Path& folder);

    ImageSearch search_;
    std::map<std::pair<std::vector<std::string>, Path>, ImagePtr> linked_;
    std::map<Path, ImagePtr> loaded_;
    std::uint64_t images_ = 0, imageBytes_ = 0;
    DistinctMaterials materials_;
};

/// Stray characters, padding included, are passed over.
std::string decodeBase64(std::string_view text);

} // namespace rv
