#include "dynamics/bonds/graph.hpp"

#include "core/trig.hpp"

#include <map>
#include <numeric>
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
    pieces.resize(model.pieces.size());
    firstEnd_.resize(pieces.size() + 1);
    for (std::size_t index = 0; index < bonds.size(); ++index) {
        const Bond& bond = model.bonds[index];
        bonds[index].broken = !canHold(model, bond);
        if (!bonds[index].broken) {
            bonds[index].section = sectionOf(model, bond);
            ++firstEnd_[bond.a];
            ++firstEnd_[bond.b];
        }
    }
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        if (firstEnd_[piece] > 0) {
            bonded_.push_back(piece);
        }
    }
    std::partial_sum(firstEnd_.begin(), firstEnd_.end(), firstEnd_.begin());
    ends_.resize(firstEnd_.back());
    for (auto index = static_cast<std::uint32_t>(bonds.size()); index-- > 0;) {
        if (const Bond& bond = model.bonds[index]; !bonds[index].broken) {
            ends_[--firstEnd_[bond.a]] = {index, bond.b};
            ends_[--firstEnd_[bond.b]] = {index, bond.a};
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
        forEachBond(index, [&](std::uint32_t bond, std::uint32_t other) {
            solid.surface -= model.pieces[other].solid == piece.solid ? model.bonds[bond].area : 0;
        });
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
        forEachBond(index, [&](std::uint32_t bond, std::uint32_t) {
            pieces[index].safeForce += safeForceOf(bond, index);
            pieces[index].strength = std::min(pieces[index].strength, model.bonds[bond].strength);
        });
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
    }
}

std::vector<Group> BondGraph::partsOf(std::span<const std::uint32_t> whole, bool joinAnchored) {
    std::uint32_t count = 0;
    std::vector<std::uint32_t> open;
    const auto reach = [&](std::uint32_t piece) {
        if (pieces[piece].mark == PieceState::unmarked) {
            pieces[piece].mark = count;
            open.push_back(piece);
        }
    };
    for (const std::uint32_t seed : whole) {
        if (pieces[seed].mark != PieceState::unmarked) {
            continue;
        }
        for (reach(seed); !open.empty();) {
            const std::uint32_t piece = open.back();
            open.pop_back();
            forEachBond(piece, [&](std::uint32_t, std::uint32_t other) { reach(other); });
            if (joinAnchored && model.pieces[piece].anchored) {
                joinAnchored = false;
                for (const std::uint32_t other : whole) {
                    if (model.pieces[other].anchored) {
                        reach(other);
                    }
                }
            }
        }
        ++count;
    }
    std::vector<Group> parts(count);
    for (const std::uint32_t piece : whole) {
        parts[std::exchange(pieces[piece].mark, PieceState::unmarked)].push_back(piece);
    }
    return parts;
}

} // namespace rv::sim
