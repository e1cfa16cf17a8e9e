// The polygons of an FBX geometry and their layers of attributes, with every index checked.
#pragma once

#include "core/math.hpp"
#include "formats/flaw_log.hpp"
#include "formats/import/fbx/records.hpp"

namespace rv {

struct FbxCorner {
    std::size_t index = 0; ///< Among all corners.
    std::size_t point = 0;
    std::size_t polygon = 0;
};

/// An attribute, such as one UV set.
struct FbxLayer {
    std::string_view kind; ///< "Normal", "Tangent", "Binormal", "Color", "UV" or "Material".
    std::size_t FbxCorner::*mapping = nullptr; ///< Null if one value serves every corner.
    std::size_t width = 0;
    FbxValue values, indices;
    std::string_view name;

    /// The number of the value at a corner; -1 stands for none.
    std::int32_t indexAt(const FbxCorner& corner) const;
    /// A component of a value. None reads as 0.
    float component(std::int32_t index, std::size_t component) const;
};

struct FbxPolygons {
    /// A layer that is unsound is a flaw, and is left out. Numbers may be other than finite.
    FbxPolygons(const FbxRecord& geometry, const FbxFile& file, std::string_view place, FlawLog& flaws);

    /// Sets the point of the corner at `corner.index`, and says whether that is the last of its polygon.
    bool findPoint(FbxCorner& corner) const {
        const double stored = corners[corner.index];
        corner.point = static_cast<std::size_t>(stored < 0 ? -stored - 1 : stored);
        return stored < 0;
    }

    /// Calls `visit(corner, isLastOfPolygon)` for each corner in order.
    template <typename Visit>
    void forEachCorner(Visit visit) const {
        FbxCorner corner;
        for (const std::size_t count = corners.size(); corner.index < count; ++corner.index) {
            const bool isLast = findPoint(corner);
            visit(corner, isLast);
            corner.polygon += isLast ? 1 : 0;
        }
    }

    /// In the order of their numbers.
    std::vector<const FbxLayer*> layersOf(std::string_view kind) const;

    FbxValue points, corners;
    std::size_t polygons = 0, triangles = 0;
    std::vector<FbxLayer> layers;
};

inline bool isFbxMesh(const FbxRecord& object) {
    return object.name == "Geometry" && object.value(2).bytes == "Mesh";
}

} // namespace rv
