// Cuts the box as a solid is cut, and welds the corners that each cell found for itself.
#include "geometry/rough/walls.hpp"

#include "geometry/shatter/cells.hpp"

#include <tuple>

namespace rv {
namespace {

constexpr double sameCornerShare = 30 * onPlaneShare; ///< Of the box's diagonal.

/// True of a normal or of its opposite, never of both.
bool leadsItsOpposite(Vec3 normal) {
    return std::tuple(normal.x, normal.y, normal.z) > std::tuple(0.0, 0.0, 0.0);
}

Walls wallsOfCell(std::uint32_t cell, const Polyhedron& shape) {
    Walls walls{shape.points};
    for (std::size_t face = 0; face < shape.faces.size(); ++face) {
        const std::uint32_t cut = shape.faces[face].cut;
        const std::span<const DirectedEdge> edges = shape.edgesOf(face);
        if (cut == noIndex || shape.cuts[cut].label == noIndex || edges.empty() ||
            !leadsItsOpposite(shape.cuts[cut].plane.normal)) {
            continue;
        }
        Wall& wall = walls.list.emplace_back(Wall{{cell, shape.cuts[cut].label}, shape.cuts[cut].plane});
        for (auto edge = edges.begin(); wall.ring.size() < edges.size();) {
            wall.ring.push_back(edge->from);
            if (edge->to == wall.ring[0]) {
                break;
            }
            edge = std::find_if(edges.begin(), edges.end(),
                                [end = edge->to](DirectedEdge next) { return next.from == end; });
        }
    }
    return walls;
}

void weldCorners(Walls& walls, double reach) {
    const std::vector<std::uint32_t> leaders = clusterPoints(walls.corners, reach);
    std::vector<std::uint32_t> numbers(leaders.size(), noIndex);
    std::vector<Vec3> corners;
    for (Wall& wall : walls.list) {
        for (std::uint32_t& corner : wall.ring) {
            std::uint32_t& number = numbers[leaders[corner]];
            if (number == noIndex) {
                number = static_cast<std::uint32_t>(corners.size());
                corners.push_back(walls.corners[leaders[corner]]);
            }
            corner = number;
        }
        wall.ring.erase(std::unique(wall.ring.begin(), wall.ring.end()), wall.ring.end());
        wall.ring.resize(wall.ring.size() - (wall.ring.front() == wall.ring.back() ? 1 : 0));
    }
    std::erase_if(walls.list, [](const Wall& wall) { return wall.ring.size() < 3; });
    walls.corners = std::move(corners);
}

/// Where more than three cells share an edge, one may not know of another's corner on it.
void addCornersOnEdges(Walls& walls, double reach) {
    const BoxTree tree = BoxTree::ofPoints(walls.corners);
    std::vector<std::pair<double, std::uint32_t>> between;
    for (Wall& wall : walls.list) {
        std::vector<std::uint32_t> ring;
        for (std::size_t place = 0; place < wall.ring.size(); ++place) {
            const Vec3 from = walls.corners[wall.ring[place]];
            const Vec3 to = walls.corners[wall.ring[(place + 1) % wall.ring.size()]], along = to - from;
            const Bounds span = grown({minEach(from, to), maxEach(from, to)}, reach);
            between.assign(1, {0, wall.ring[place]});
            tree.search(
                from,
                [&](const Bounds& box) {
                    return overlap(box, span) && meetsLine(grown(box, reach), from, along);
                },
                [&](std::uint32_t corner) {
                    const double way = dot(walls.corners[corner] - from, along);
                    if (way > 0 && way < lengthSquared(along) &&
                        std::find(wall.ring.begin(), wall.ring.end(), corner) == wall.ring.end()) {
                        between.emplace_back(way, corner);
                    }
                });
            std::sort(between.begin(), between.end());
            for (const auto& [way, corner] : between) {
                ring.push_back(corner);
            }
        }
        wall.ring = std::move(ring);
    }
}

} // namespace

Walls wallsWithin(const Bounds& box, const CellLayout& layout) {
    std::vector<Walls> ofCells(layout.splits.size());
    forEachCell(Polyhedron::of(box), layout, [&](std::uint32_t cell, const Polyhedron& shape) {
        ofCells[cell] = wallsOfCell(cell, shape);
    });
    Walls walls;
    for (Walls& own : ofCells) {
        for (Wall& wall : own.list) {
            for (std::uint32_t& corner : wall.ring) {
                corner += static_cast<std::uint32_t>(walls.corners.size());
            }
            walls.list.push_back(std::move(wall));
        }
        walls.corners.insert(walls.corners.end(), own.corners.begin(), own.corners.end());
    }
    const double reach = sameCornerShare * length(box.size());
    weldCorners(walls, reach);
    addCornersOnEdges(walls, reach / 4);
    return walls;
}

} // namespace rv
