// The plane cutter.
//
// Each point is put behind, on or beyond the plane once, and everything else follows from indices: an edge
// that crosses gets one new point, which both its faces use; a face is closed along the plane from each exit
// to an entry; and the cap is whatever those closing edges leave unmatched. Any pairing of exits with entries
// gives a closed surface of the right volume, so no rounding can open a hole.
#include "geometry/cut/polyhedron.hpp"

#include <tuple>

namespace rv {
namespace {

enum PlaneSide : std::uint8_t { behindPlane = 1, inPlane = 2, beyondPlane = 4 };

constexpr std::size_t usualRimEdges = 16;

/// Empties `values`, with room for `count` and for what a few cuts may add to that.
template <typename T>
void clearWithRoom(std::vector<T>& values, std::size_t count) {
    values.clear();
    if (values.capacity() < count + usualRimEdges) {
        values.reserve(count + count / 2 + 3 * usualRimEdges);
    }
}

} // namespace

Polyhedron Polyhedron::of(std::span<const Vec3> points, std::span<const Triangle> triangles,
                          std::span<const std::uint32_t> bodies) {
    Polyhedron result{{points.begin(), points.end()}};
    result.edges.reserve(3 * triangles.size());
    result.faces.reserve(triangles.size());
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        const auto [a, b, c] = triangles[index];
        result.edges.insert(result.edges.end(), {{a, b}, {b, c}, {c, a}});
        result.faces.push_back({3 * index + 3, bodies.empty() ? 0 : bodies[index], index});
    }
    return result;
}

Polyhedron Polyhedron::of(const Bounds& box) {
    Polyhedron result;
    for (int corner = 0; corner < 8; ++corner) {
        const auto pick = [&](int axis) {
            return (corner >> axis & 1) != 0 ? box.high[axis] : box.low[axis];
        };
        result.points.push_back({pick(0), pick(1), pick(2)});
    }
    constexpr std::array<std::array<std::uint32_t, 4>, 6> sides{
        {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
    for (const auto& [a, b, c, d] : sides) {
        result.edges.insert(result.edges.end(), {{a, b}, {b, c}, {c, d}, {d, a}});
        result.faces.push_back({static_cast<std::uint32_t>(result.edges.size())});
    }
    return result;
}

MassProperties massOf(const Polyhedron& shape) {
    // Fans cancel where they stand out of their faces.
    std::vector<Triangle> fans;
    for (std::size_t face = 0; face < shape.faces.size(); ++face) {
        const std::span<const DirectedEdge> edges = shape.edgesOf(face);
        for (const auto [from, to] : edges) {
            if (from != edges[0].from && to != edges[0].from) {
                fans.push_back({edges[0].from, from, to});
            }
        }
    }
    return fans.empty() ? MassProperties{} : enclosedMass(shape.points, fans);
}

PlaneCutter::PlaneCutter(const Polyhedron& start, double onPlane) : current_(&start), onPlane_(onPlane) {
    clearWithRoom(distances_, start.points.size());
    clearWithRoom(sides_, start.points.size());
    clearWithRoom(links_, start.points.size());
    crossings_.reserve(usualRimEdges);
    rim_.reserve(usualRimEdges);
}

/// Returns all the sides that were found.
unsigned PlaneCutter::classifyPoints() {
    const std::vector<Vec3>& points = current_->points;
    distances_.resize(points.size());
    sides_.resize(points.size());
    unsigned found = 0;
    for (std::size_t point = 0; point < points.size(); ++point) {
        const double distance = plane_.distance(points[point]);
        const PlaneSide side =
            distance < -onPlane_ ? behindPlane : (distance > onPlane_ ? beyondPlane : inPlane);
        distances_[point] = distance;
        sides_[point] = side;
        found |= side;
    }
    return found;
}

unsigned PlaneCutter::sidesOf(std::uint32_t face) const {
    unsigned found = 0;
    for (const DirectedEdge& edge : current_->edgesOf(face)) {
        found |= sides_[edge.from];
    }
    return found;
}

Vec3 PlaneCutter::areaVectorOf(std::uint32_t face) const {
    return outlineAreaVector(current_->points, current_->edgesOf(face));
}

std::uint32_t PlaneCutter::copyPoint(std::uint32_t point) {
    next_->points.push_back(current_->points[point]);
    return links_[point] = static_cast<std::uint32_t>(next_->points.size() - 1);
}

/// The end of what is left of the edge from `kept`, which lies behind the plane, to `other`.
std::uint32_t PlaneCutter::pointTowards(std::uint32_t kept, std::uint32_t other) {
    if (sides_[other] != beyondPlane) {
        return keptPoint(other);
    }
    for (std::uint32_t link = links_[other]; link != noIndex; link = crossings_[link].next) {
        if (crossings_[link].kept == kept) {
            return crossings_[link].point;
        }
    }
    const auto point = static_cast<std::uint32_t>(next_->points.size());
    const Vec3 from = current_->points[kept], to = current_->points[other];
    next_->points.push_back(from + (to - from) * (distances_[kept] / (distances_[kept] - distances_[other])));
    crossings_.push_back({kept, point, links_[other]});
    links_[other] = static_cast<std::uint32_t>(crossings_.size() - 1);
    return point;
}

void PlaneCutter::keepFace(std::uint32_t face) {
    for (const DirectedEdge& edge : current_->edgesOf(face)) {
        next_->edges.push_back({keptPoint(edge.from), keptPoint(edge.to)});
        if ((sides_[edge.from] | sides_[edge.to]) == inPlane) {
            rim_.push_back({next_->edges.back(), current_->faces[face].body, face});
        }
    }
}

void PlaneCutter::splitFace(std::uint32_t face) {
    exits_.clear();
    entries_.clear();
    // An edge in the plane with the face behind it runs this way.
    const auto closingDirection = [&] { return cross(areaVectorOf(face), plane_.normal); };
    const auto addRimEdge = [&](DirectedEdge edge) {
        next_->edges.push_back(edge);
        rim_.push_back({edge, current_->faces[face].body, face});
    };
    for (const auto [from, to] : current_->edgesOf(face)) {
        if (sides_[from] == behindPlane) {
            next_->edges.push_back({keptPoint(from), pointTowards(from, to)});
            if (sides_[to] != behindPlane) {
                exits_.push_back(next_->edges.back().to);
            }
        } else if (sides_[to] == behindPlane) {
            next_->edges.push_back({pointTowards(to, from), keptPoint(to)});
            entries_.push_back(next_->edges.back().from);
        } else if ((sides_[from] | sides_[to]) == inPlane &&
                   dot(current_->points[to] - current_->points[from], closingDirection()) > 0) {
            addRimEdge({keptPoint(from), keptPoint(to)});
            entries_.push_back(next_->edges.back().from);
            exits_.push_back(next_->edges.back().to);
        }
    }
    if (exits_.size() > 1) {
        const Vec3 direction = closingDirection();
        const auto earlier = [&](std::uint32_t a, std::uint32_t b) {
            return std::pair(dot(next_->points[a], direction), a) <
                   std::pair(dot(next_->points[b], direction), b);
        };
        std::sort(exits_.begin(), exits_.end(), earlier);
        std::sort(entries_.begin(), entries_.end(), earlier);
    }
    for (std::size_t index = 0; index < exits_.size(); ++index) {
        if (exits_[index] != entries_[index]) {
            addRimEdge({exits_[index], entries_[index]});
        }
    }
}

/// Whether two faces that meet in the plane have air between them, so that the cap must part along their
/// edge.
bool PlaneCutter::isGroove(const RimEdge& a, const RimEdge& b) const {
    const Vec3 along = next_->points[a.edge.to] - next_->points[a.edge.from];
    return sidesOf(a.face) != inPlane && sidesOf(b.face) != inPlane &&
           dot(cross(areaVectorOf(a.face), areaVectorOf(b.face)), along) < 0;
}

/// Where two kept faces meet in the plane, the surface is already closed.
void PlaneCutter::cancelRimPairs() {
    const auto key = [](const RimEdge& rim) {
        return std::tuple(std::min(rim.edge.from, rim.edge.to), std::max(rim.edge.from, rim.edge.to),
                          rim.edge.from);
    };
    std::stable_sort(rim_.begin(), rim_.end(),
                     [&](const RimEdge& a, const RimEdge& b) { return key(a) < key(b); });
    std::size_t kept = 0;
    for (const RimEdge& rim : rim_) {
        const RimEdge* last = kept > 0 ? &rim_[kept - 1] : nullptr;
        if (last != nullptr && last->edge.from == rim.edge.to && last->edge.to == rim.edge.from &&
            !isGroove(*last, rim)) {
            --kept;
        } else {
            rim_[kept++] = rim;
        }
    }
    rim_.resize(kept);
}

void PlaneCutter::addCaps() {
    const auto byBody = [](const RimEdge& a, const RimEdge& b) { return a.body < b.body; };
    if (!std::is_sorted(rim_.begin(), rim_.end(), byBody)) {
        std::stable_sort(rim_.begin(), rim_.end(), byBody);
    }
    for (std::size_t index = 0; index < rim_.size(); ++index) {
        next_->edges.push_back({rim_[index].edge.to, rim_[index].edge.from});
        if (index + 1 == rim_.size() || rim_[index + 1].body != rim_[index].body) {
            next_->faces.push_back({static_cast<std::uint32_t>(next_->edges.size()), rim_[index].body,
                                    noIndex, static_cast<std::uint32_t>(next_->cuts.size() - 1)});
        }
    }
}

bool PlaneCutter::cut(const PlaneCut& cut) {
    plane_ = cut.plane;
    const unsigned found = classifyPoints();
    if ((found & beyondPlane) == 0) {
        return false;
    }
    next_ = &buffers_[current_ == buffers_.data() ? 1 : 0];
    clearWithRoom(next_->points, current_->points.size());
    clearWithRoom(next_->edges, current_->edges.size());
    clearWithRoom(next_->faces, current_->faces.size());
    clearWithRoom(next_->cuts, current_->cuts.size());
    next_->cuts = current_->cuts;
    next_->cuts.push_back(cut);
    next_->grazed = current_->grazed || (found & inPlane) != 0;
    links_.assign(sides_.size(), noIndex);
    crossings_.clear();
    rim_.clear();

    for (std::uint32_t face = 0; (found & behindPlane) != 0 && face < current_->faces.size(); ++face) {
        const unsigned sides = sidesOf(face);
        // A face that lies in the plane is kept, with its material, if the solid behind it is.
        if ((sides & behindPlane) == 0 && (sides != inPlane || dot(areaVectorOf(face), plane_.normal) <= 0)) {
            continue;
        }
        if ((sides & beyondPlane) == 0) {
            keepFace(face);
        } else {
            splitFace(face);
        }
        next_->faces.push_back(current_->faces[face]);
        next_->faces.back().end = static_cast<std::uint32_t>(next_->edges.size());
    }
    if ((found & inPlane) != 0) {
        cancelRimPairs();
    }
    addCaps();
    current_ = next_;
    return true;
}

} // namespace rv
