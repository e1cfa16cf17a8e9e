// Where a crack ends on another, the face across that one is divided too, so that cells meet face to face.
#include "geometry/shatter/layout.hpp"

#include <map>

namespace rv {
namespace {

class CapDivider {
public:
    CapDivider(const Polyhedron& shape, const CellLayout& layout, double onPlane)
        : result_{shape.points, {}, {}, shape.cuts, shape.grazed}, layout_(layout), onPlane_(onPlane) {}

    void add(Polyhedron::Face face, std::span<const DirectedEdge> edges) {
        const std::uint32_t label = face.cut == noIndex ? noIndex : result_.cuts[face.cut].label;
        if (label == noIndex || layout_.splits[label].behind == noIndex) {
            result_.edges.insert(result_.edges.end(), edges.begin(), edges.end());
            face.end = static_cast<std::uint32_t>(result_.edges.size());
            result_.faces.push_back(face);
            return;
        }
        const CellSplit& split = layout_.splits[label];
        const Plane wall = result_.cuts[face.cut].plane;
        const auto halves = halvesOf(edges, wall.normal, split.plane);
        for (std::uint32_t side = 0; side < 2; ++side) {
            if (!halves[side].empty()) {
                face.cut = static_cast<std::uint32_t>(result_.cuts.size());
                result_.cuts.push_back({wall, split.behind + side});
                add(face, halves[side]);
            }
        }
    }

    /// Gives each face the points that later ones put into its edges.
    Polyhedron finish() {
        std::vector<DirectedEdge> edges;
        std::size_t next = 0;
        for (Polyhedron::Face& face : result_.faces) {
            for (; next < face.end; ++next) {
                addParts(result_.edges[next], edges);
            }
            face.end = static_cast<std::uint32_t>(edges.size());
        }
        result_.edges = std::move(edges);
        return std::move(result_);
    }

private:
    void addParts(DirectedEdge edge, std::vector<DirectedEdge>& parts) const {
        if (const auto found = middles_.find(std::minmax(edge.from, edge.to)); found != middles_.end()) {
            addParts({edge.from, found->second}, parts);
            addParts({found->second, edge.to}, parts);
        } else {
            parts.push_back(edge);
        }
    }

    std::array<std::vector<DirectedEdge>, 2> halvesOf(std::span<const DirectedEdge> edges, Vec3 normal,
                                                      const Plane& plane) {
        std::vector<Vec3>& points = result_.points;
        std::vector<DirectedEdge> whole;
        for (const DirectedEdge& edge : edges) {
            addParts(edge, whole);
        }
        // An edge in the plane with the face behind it runs this way.
        const Vec3 along = cross(normal, plane.normal);
        std::array<std::vector<DirectedEdge>, 2> halves;
        for (const auto [from, to] : whole) {
            const double start = plane.distance(points[from]), end = plane.distance(points[to]);
            if (std::min(start, end) < -onPlane_ && std::max(start, end) > onPlane_) {
                const auto [entry, isNew] =
                    middles_.try_emplace(std::minmax(from, to), static_cast<std::uint32_t>(points.size()));
                if (isNew) {
                    points.push_back(points[from] + (points[to] - points[from]) * (start / (start - end)));
                }
                halves[start > 0 ? 1 : 0].push_back({from, entry->second});
                halves[end > 0 ? 1 : 0].push_back({entry->second, to});
            } else if (std::max(std::abs(start), std::abs(end)) <= onPlane_) {
                halves[dot(points[to] - points[from], along) > 0 ? 0 : 1].push_back({from, to});
            } else {
                halves[start + end > 0 ? 1 : 0].push_back({from, to});
            }
        }
        closeHalves(halves, along);
        return halves;
    }

    /// As in the cutter, any pairing of loose ends closes both halves.
    void closeHalves(std::array<std::vector<DirectedEdge>, 2>& halves, Vec3 along) const {
        std::map<std::uint32_t, int> balance;
        for (const auto [from, to] : halves[0]) {
            --balance[from];
            ++balance[to];
        }
        std::vector<std::pair<double, std::uint32_t>> exits, entries;
        for (const auto& [point, surplus] : balance) {
            auto& ends = surplus > 0 ? exits : entries;
            ends.insert(ends.end(), static_cast<std::size_t>(std::abs(surplus)),
                        {dot(result_.points[point], along), point});
        }
        std::sort(exits.begin(), exits.end());
        std::sort(entries.begin(), entries.end());
        for (std::size_t index = 0; index < exits.size(); ++index) {
            halves[0].push_back({exits[index].second, entries[index].second});
            halves[1].push_back({entries[index].second, exits[index].second});
        }
    }

    Polyhedron result_;
    const CellLayout& layout_;
    double onPlane_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles_;
};

} // namespace

BoxTree CellLayout::siteTree() const {
    std::vector<Vec3> sites;
    sites.reserve(seeds.points.size());
    for (const Vec3 point : seeds.points) {
        sites.push_back(seeds.squeeze * point);
    }
    return BoxTree::ofPoints(sites);
}

std::uint32_t CellLayout::cellAt(Vec3 point, const BoxTree& sites) const {
    std::uint32_t cell = sites.nearest(seeds.squeeze * point);
    while (splits[cell].behind != noIndex) {
        cell = splits[cell].behind + (splits[cell].plane.distance(point) > 0 ? 1 : 0);
    }
    return cell;
}

Polyhedron withCapsDivided(const Polyhedron& shape, const CellLayout& layout, double onPlane) {
    CapDivider divider(shape, layout, onPlane);
    for (std::size_t face = 0; face < shape.faces.size(); ++face) {
        divider.add(shape.faces[face], shape.edgesOf(face));
    }
    return divider.finish();
}

} // namespace rv
