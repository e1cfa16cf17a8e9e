#include "dynamics/bonds/graph.hpp"

#include "core/trig.hpp"

#include <map>
#include <utility>

namespace rv::sim {
namespace {

bool canHold(const Model& model, const Bond& bond) {
    return model.pieces[bond.a].drive == Drive::simulated && model.pieces[bond.b].drive == Drive::simulated &&
           bond.area > 0;
}

/// Sums over the pieces of a solid.
struct Extent {
    Bounds bounds;
    double volume = 0, surface = 0;
    double widestPiece = 0;

    /// In `axes`, so that the span of a prop does not depend on which way it faces.
    void add(const Model& model, const Piece& piece, Quat axes) {
        const Mesh& mesh = model.shapes[piece.shape].mesh;
        const Mat3 place = toMatrix(conjugate(axes) * piece.orientation) * Mat3::diagonal(piece.stretch);
        const Vec3 center = unrotate(axes, piece.position);
        Bounds own{center, center};
        for (const Vec3 point : mesh.positions) {
            own.include(center + place * point);
        }
        for (const Triangle& corners : mesh.triangles) {
            const Vec3 first = mesh.positions[corners[0]];
            surface += length(cross(place * (mesh.positions[corners[1]] - first),
                                    place * (mesh.positions[corners[2]] - first))) /
                       2;
        }
        bounds.include(own);
        volume += piece.volume;
        widestPiece = std::max(widestPiece, largest(own.size()));
    }
};

} // namespace

BondGraph::BondGraph(const Model& scene) : model(scene), bonds(model.bonds.size()) {
    if (bonds.empty()) {
        return;
    }
    springs.resize(bonds.size());
    pieces.resize(model.pieces.size());
    vertices.resize(pieces.size());
    for (std::size_t index = 0; index < bonds.size(); ++index) {
        const Bond& bond = model.bonds[index];
        bonds[index].strength = bond.strength;
        bonds[index].broken = !canHold(model, bond);
        if (!bonds[index].broken) {
            bonds[index].section = sectionOf(model, bond);
            ++vertices[bond.a].endCount;
            ++vertices[bond.b].endCount;
        }
    }
    std::uint32_t endCount = 0;
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        if (vertices[piece].endCount > 0) {
            bonded_.push_back(piece);
        }
        const std::uint32_t first = std::exchange(endCount, endCount + vertices[piece].endCount);
        vertices[piece] = {.firstEnd = first,
                           .releaseTime = model.pieces[piece].releaseTime,
                           .anchored = model.pieces[piece].anchored};
    }
    ends_.resize(endCount);
    for (std::uint32_t index = 0; index < bonds.size(); ++index) {
        if (const Bond& bond = model.bonds[index]; !bonds[index].broken) {
            ends_[vertices[bond.a].firstEnd + vertices[bond.a].endCount++] = {index, bond.b, 1};
            ends_[vertices[bond.b].firstEnd + vertices[bond.b].endCount++] = {index, bond.a, 0};
        }
    }
    for (const Group& cluster : partsOf(bonded_, false)) {
        measureBuilds(cluster);
    }
}

void BondGraph::measureBuilds(const Group& cluster) {
    const Piece& lead = model.pieces[cluster[0]];
    std::map<std::uint32_t, Extent> solids;
    for (const std::uint32_t index : cluster) {
        const Piece& piece = model.pieces[index];
        Extent& solid = solids[piece.solid];
        solid.add(model, piece, lead.orientation);
        for (const End& end : endsOf(index)) {
            solid.surface -= model.pieces[end.other].solid == piece.solid ? model.bonds[end.bond].area : 0;
        }
    }
    Bounds whole;
    for (const auto& [number, solid] : solids) {
        whole.include(solid.bounds);
    }
    for (const std::uint32_t index : cluster) {
        // A brick that is bonded whole into a wall feels a blow as part of the wall.
        const Extent& solid = solids[model.pieces[index].solid];
        const double own =
            std::max(largest(solid.bounds.size()), solid.widestPiece / (2 * tuning::bonds.give));
        const double span = std::max(std::min(largest(whole.size()), own), portable::cbrt(solid.volume));
        pieces[index].build = {span, 2 * solid.volume / std::max(solid.surface, 2 * solid.volume / span),
                               solid.volume};
        pieces[index].origin = lead.position;
        for (const End& end : endsOf(index)) {
            pieces[index].safeForce += safeForceOf(end.bond, index);
            pieces[index].strength = std::min(pieces[index].strength, model.bonds[end.bond].strength);
            if (end.isFirst) {
                springs[end.bond] =
                    springOf(model, model.bonds[end.bond], bonds[end.bond].section, lead.position);
            }
        }
    }
}

/// Allowing for a lever across the piece.
double BondGraph::safeForceOf(std::uint32_t bond, std::uint32_t piece) const {
    const double lever = length(model.bonds[bond].center - model.pieces[piece].position);
    return model.bonds[bond].strength * model.bonds[bond].area /
           (2 + 6 * lever / bonds[bond].section.thickness);
}

void BondGraph::breakBond(std::uint32_t index) {
    bonds[index].broken = true;
    for (const std::uint32_t piece : {model.bonds[index].a, model.bonds[index].b}) {
        pieces[piece].safeForce = std::max(0.0, pieces[piece].safeForce - safeForceOf(index, piece));
        const auto first = ends_.begin() + vertices[piece].firstEnd;
        const auto last = std::remove_if(first, first + vertices[piece].endCount,
                                         [index](const End& end) { return end.bond == index; });
        vertices[piece].endCount = static_cast<std::uint32_t>(last - first);
    }
}

std::vector<Group> BondGraph::partsOf(std::span<const std::uint32_t> whole, bool joinAnchored) {
    std::uint32_t count = 0;
    std::vector<std::uint32_t> open;
    const auto reach = [&](std::uint32_t piece) {
        if (vertices[piece].mark == Vertex::unmarked) {
            vertices[piece].mark = count;
            open.push_back(piece);
        }
    };
    for (const std::uint32_t seed : whole) {
        if (vertices[seed].mark != Vertex::unmarked) {
            continue;
        }
        for (reach(seed); !open.empty();) {
            const std::uint32_t piece = open.back();
            open.pop_back();
            for (const End& end : endsOf(piece)) {
                reach(end.other);
            }
            if (joinAnchored && vertices[piece].anchored) {
                joinAnchored = false;
                for (const std::uint32_t other : whole) {
                    if (vertices[other].anchored) {
                        reach(other);
                    }
                }
            }
        }
        ++count;
    }
    std::vector<Group> parts(count);
    for (const std::uint32_t piece : whole) {
        parts[std::exchange(vertices[piece].mark, Vertex::unmarked)].push_back(piece);
    }
    return parts;
}

} // namespace rv::sim
