// Makes a checked, indexed triangle mesh from the polygons of any model format.
#pragma once

#include "core/mesh.hpp"
#include "core/text.hpp"
#include "formats/distinct.hpp"
#include "formats/flaw_log.hpp"

#include <map>
#include <set>
#include <span>

namespace rv {

/// No number in a model may be larger, so that products of a few stay finite.
inline constexpr double largestModelNumber = 1e15;

/// A polygon's corner. Equal corners become one vertex.
struct Corner {
    Vec3 position;
    std::uint32_t point = 0; ///< The file's own number for it, which keeps apart what merely touches.
    Vec3f normal;            ///< Zero if there is none.
    Tangent tangent{{}, 1};  ///< Likewise.
    Uv uv;
    Color color;
};

/// What all the meshes of one file have used of the limits.
class ImportBudget {
public:
    explicit ImportBudget(const Path& file) : file_(file) {}

    const Path& file() const { return file_; }
    void spendTriangles(std::uint64_t count);
    /// Cutting concave polygons into triangles takes time that grows faster than their size.
    void spendCornerTests(std::uint64_t count);

private:
    const Path& file_;
    std::uint64_t triangles_ = 0, cornerTests_ = 0;
};

class MeshBuilder {
public:
    /// `node` is the name for messages, if there is one.
    MeshBuilder(ImportBudget& budget, std::string_view node)
        : budget_(&budget), place_(node.empty() ? "the mesh" : "node " + quote(node)) {}

    /// Say which of these some corner has; the others are left out of the mesh.
    bool hasUvs = false, hasColors = false;

    /// For the polygons that follow.
    void useMaterial(const Material& material);
    /// Three corners or more, which may make a concave polygon. A position that is not finite is refused; any
    /// other such attribute counts as absent.
    void addPolygon(std::span<const Corner> corners);

    bool empty() const { return mesh_.triangles.empty(); }

    /// Where only some corners have a normal, the others get their triangle's. Tangents are kept only if
    /// every corner has one.
    Mesh finish(FlawLog& flaws);

private:
    void mend(Corner& corner);

    ImportBudget* budget_;
    std::string place_;
    Distinct<Corner> vertices_;
    std::vector<std::uint32_t> polygon_;
    std::map<std::string, std::uint32_t> slots_;
    std::uint32_t slot_ = 0;
    Mesh mesh_;
    std::set<std::string_view> mended_; ///< The attributes that had bad numbers.
};

/// Triangles that cover a simple polygon, as indices into `corners`, with its winding. Any other polygon
/// still gives two fewer triangles than it has corners.
std::vector<Triangle> triangulatePolygon(std::span<const Corner> corners, ImportBudget& budget);

} // namespace rv
