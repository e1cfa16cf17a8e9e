#include "bake/write/images.hpp"

#include "engines/file_names.hpp"

namespace rv {
namespace {

/// Every shard has all of its model's slots, and a slot that no triangle wears needs no image.
void addWornMaterials(const Mesh& mesh, MaterialLibrary& library) {
    if (mesh.triangleMaterials.empty() || mesh.materials.empty()) {
        library.add(mesh.materials.empty() ? Material{} : mesh.materials[0]);
        return;
    }
    std::vector<bool> added(mesh.materials.size());
    for (const std::uint32_t slot : mesh.triangleMaterials) {
        if (!added[slot]) {
            added[slot] = true;
            library.add(mesh.materials[slot]);
        }
    }
}

} // namespace

MaterialLibrary writeImages(const std::string& name, const Model& model, StagedOutput& output,
                            Warnings& warnings) {
    MaterialLibrary library;
    std::vector<bool> seen(model.shapes.size());
    for (const Piece& piece : std::span(model.pieces).first(model.bakedCount)) {
        if (!seen[piece.shape]) {
            seen[piece.shape] = true;
            addWornMaterials(model.shapes[piece.shape].drawn(), library);
        }
    }
    for (const auto& [image, fileName] : library.images()) {
        OutputFile& file = output.create(imageFolder(name) + fileName);
        file.write(image->bytes);
        file.close(); // There may be more of them than the system lets us hold open.
    }
    const Warnings losses = glbLosses(library.materials());
    warnings.insert(warnings.end(), losses.begin(), losses.end());
    return library;
}

} // namespace rv
