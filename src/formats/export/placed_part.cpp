#include "formats/export/placed_part.hpp"

#include "core/error.hpp"

namespace rv {

const std::vector<std::uint32_t>& MaterialSlots::ofTriangles(const Mesh& mesh) {
    const auto [entry, isNew] = byMesh_.try_emplace(&mesh);
    std::vector<std::uint32_t>& slots = entry->second;
    if (!isNew) {
        return slots;
    }
    constexpr std::uint32_t unmet = ~0U;
    std::vector<std::uint32_t> inFile(std::max<std::size_t>(mesh.materials.size(), 1), unmet);
    slots.reserve(mesh.triangles.size());
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const std::uint32_t own = mesh.triangleMaterials.empty() ? 0 : mesh.triangleMaterials[triangle];
        if (inFile[own] == unmet) {
            const std::uint32_t index =
                library_.add(mesh.materials.empty() ? Material{} : mesh.materials[own]);
            inFile[own] = byLibraryIndex_.try_emplace(index, static_cast<std::uint32_t>(materials_.size()))
                              .first->second;
            if (inFile[own] == materials_.size()) {
                materials_.push_back(library_.materials()[index]);
            }
        }
        slots.push_back(inFile[own]);
    }
    return slots;
}

void checkMeshFileSize(std::uint64_t bytes, std::string_view format) {
    if (bytes >= 1ULL << 32) {
        throw Error(Fault::input,
                    concat("the ", format, " file would take ", bytesText(bytes),
                           "; the format's limit is 4 GiB, so use fewer pieces, triangles or images"));
    }
}

} // namespace rv
