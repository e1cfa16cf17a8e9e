// The materials of a preview, and their images.
#pragma once

#include "formats/files.hpp"
#include "preview/page_mesh.hpp"
#include "stored/json.hpp"

#include <map>

namespace rv {

bool hasMaps(const Material& material);

/// One for each slot of the bake's mesh. They are those of its GLB; with none, they have only their colours.
std::vector<Material> materialsOfBake(const OpenBake& bake);

/// The images that a page can show, each once, up to a limit on their bytes.
class PageImages {
public:
    explicit PageImages(const std::vector<PageSurface>& surfaces);

    /// What page/materials.js calls a Surface.
    Json describe(const PageSurface& surface) const;
    std::size_t leftOut() const { return leftOut_; }
    void write(OutputFile& page) const;

private:
    std::vector<std::shared_ptr<const TextureImage>> images_;
    std::map<std::string, std::optional<std::size_t>> indexOfHash_;
    std::size_t leftOut_ = 0;
};

} // namespace rv
