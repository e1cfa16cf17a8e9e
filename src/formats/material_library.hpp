// The materials and images of a set of mesh files, under the names that they have in all of them.
#pragma once

#include "core/error.hpp"
#include "formats/materials.hpp"

#include <set>

namespace rv {

struct NamedImage {
    std::shared_ptr<const TextureImage> image;
    /// Made from the image's own name, but of letters, digits and "_-" alone, with the extension of its real
    /// kind. It is safe and distinct on any file system.
    std::string fileName;
};

class MaterialLibrary {
public:
    /// The index of `material` in `materials()`, where it may have another name.
    std::uint32_t add(const Material& material);

    const std::vector<Material>& materials() const { return materials_.list(); }
    /// One for each distinct run of bytes, in the order first met.
    const std::vector<NamedImage>& images() const { return images_; }
    /// `image` must be that of a material here.
    const std::string& fileNameOf(const TextureImage& image) const;

private:
    void addImage(const std::shared_ptr<const TextureImage>& image);

    DistinctMaterials materials_;
    std::vector<NamedImage> images_;
    std::map<std::string, std::size_t> imageByHash_;
    std::set<std::string> takenStems_; ///< In lower case.
};

/// A warning for each kind of map that these materials have and a GLB cannot hold. An FBX holds them all.
Warnings glbLosses(const std::vector<Material>& materials);

} // namespace rv
