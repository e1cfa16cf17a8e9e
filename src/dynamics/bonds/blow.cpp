#include "dynamics/bonds/blow.hpp"

#include "core/trig.hpp"
#include "dynamics/bonds/load_case.hpp"

namespace rv::sim {
namespace {

/// m that sound travels while bending, which is slower, spreads by `spread` in a plate.
double reachOf(const Build& build, double spread) {
    return std::max(spread, std::sqrt(12.0) * spread * spread / build.thickness);
}

/// m over which a blow has spread when its first cracks open. A pane flexes for longer than a wall.
double spreadAtFirst(const Build& build) {
    const double flex = std::sqrt(std::max(1.0, build.give() / build.thickness));
    return std::min(1.0, tuning::bonds.firstSpread * flex) * build.span;
}

/// Generous guesses at the share of their strength that a load takes of ...
struct Risk {
    double near = 0; ///< ... the bonds of its own piece, ...
    double far = 0;  ///< ... and any others, by bending the solid.

    double greatest() const { return std::max(near, far); }
};

Risk riskOf(const BondGraph& graph, const Blow& blow, const PieceLoad& loaded) {
    const PieceState& state = graph.pieces[loaded.piece];
    const Build& build = state.build;
    const double force =
        length(loaded.load.force) / (blow.isShock ? reachOf(build, spreadAtFirst(build)) : 1);
    // As a cantilever of the solid's length, thickness and volume.
    const double stress = 3 * force * build.span * build.span / (build.volume * build.thickness);
    return {force / state.safeForce, stress / state.strength};
}

/// Far from them, loads that lie close together act as their sum. Those of chips that are wedged in a hole
/// cancel.
double riskFarFrom(const BondGraph& graph, const Blow& blow, std::uint32_t focus) {
    Vec3 net;
    double apart = 0;
    for (const PieceLoad& loaded : blow.loads) {
        const double distance =
            length(graph.model.pieces[loaded.piece].position - graph.model.pieces[focus].position);
        const double share = std::min(1.0, distance / graph.pieces[loaded.piece].build.span);
        const double risk = riskOf(graph, blow, loaded).far;
        net += normalized(loaded.load.force) * (risk * (1 - share));
        apart += risk * share;
    }
    return length(net) + apart;
}

bool isKnownHarmless(const BondGraph& graph, const Blow& blow, const PieceLoad& loaded) {
    return !blow.isShock && length(loaded.load.force) <= graph.pieces[loaded.piece].harmlessForce;
}

/// A cluster in a heap is knocked on the same few pieces at every step. `share` is what the blow came to.
void noteHarmless(BondGraph& graph, const Cluster& cluster, const Blow& blow, double share) {
    const double room =
        (1 - cluster.standingShare) / std::max(share - cluster.standingShare, tuning::bonds.negligibleLoad);
    const double factor = cluster.hasCracked ? std::max(1.0, tuning::bonds.trustedRoom * room) : 0;
    for (const PieceLoad& loaded : blow.loads) {
        double& known = graph.pieces[loaded.piece].harmlessForce;
        known = std::max(known, length(loaded.load.force) * factor);
    }
}

/// The pieces within `radius` of a loaded one by way of bonds, and their neighbours. None is pinned.
Group regionRound(BondGraph& graph, std::span<const PieceLoad> loads, double radius, double time) {
    const std::vector<Piece>& pieces = graph.model.pieces;
    Group region;
    for (const PieceLoad& loaded : loads) {
        graph.vertices[loaded.piece].mark = loaded.piece;
        region.push_back(loaded.piece);
    }
    for (std::size_t next = 0; next < region.size(); ++next) {
        const std::uint32_t piece = region[next], source = graph.vertices[piece].mark;
        if (lengthSquared(pieces[piece].position - pieces[source].position) > radius * radius) {
            continue;
        }
        for (const BondGraph::End& end : graph.endsOf(piece)) {
            if (const std::uint32_t other = end.other;
                graph.vertices[other].mark == Vertex::unmarked && !graph.isPinned(other, time)) {
                graph.vertices[other].mark = source;
                region.push_back(other);
            }
        }
    }
    for (const std::uint32_t piece : region) {
        graph.vertices[piece].mark = Vertex::unmarked;
    }
    return region;
}

/// Over a short time, inertia holds each piece as a spring to the world would.
void addInertia(const Model& model, LoadCase& region, double density, double reach) {
    const double scale = 1 / (density * reach * reach);
    for (std::uint32_t node = 0; node < region.pieces().size(); ++node) {
        const Piece& piece = model.pieces[region.pieces()[node]];
        const Mat3 axes = toMatrix(piece.orientation);
        region.lattice.links.push_back({Lattice::world, node,
                                        Spring::at(region.placeOf(region.pieces()[node]), piece.mass * scale,
                                                   axes * piece.inertia * transposed(axes) * scale)});
    }
}

std::span<const Lattice::Link> inertiaIn(const LoadCase& region) {
    return std::span(region.lattice.links).last(region.pieces().size());
}

std::vector<PieceLoad> joltsIn(const LoadCase& region) {
    std::vector<PieceLoad> jolts;
    for (const Lattice::Link& link : inertiaIn(region)) {
        jolts.push_back({region.pieces()[link.b], region.lattice.loadThrough(link)});
    }
    return jolts;
}

/// Whether anchors bear the blow by now, so that it would stay as it is however far it spread.
bool hasReachedAnchors(const LoadCase& region) {
    return region.isWhole() &&
           region.lattice.workIn(inertiaIn(region)) < tuning::bonds.blowImbalance * region.work();
}

} // namespace

std::vector<PieceLoad> strike(BondGraph& graph, Cluster& cluster, Blow blow, double time) {
    const Model& model = graph.model;
    // The peak load is of use only while nothing has broken.
    const double worthKnowing =
        cluster.hasCracked ? 1 : std::min(1.0, tuning::bonds.notablePeak * cluster.peakShare);
    const double margin =
        std::max(worthKnowing - cluster.standingShare, tuning::bonds.negligibleLoad * worthKnowing);
    std::erase_if(blow.loads, [&](const PieceLoad& loaded) {
        return graph.isPinned(loaded.piece, time) || isKnownHarmless(graph, blow, loaded) ||
               !(riskOf(graph, blow, loaded).greatest() > tuning::bonds.negligibleLoad * margin);
    });
    Risk risk;
    double highest = 0;
    std::uint32_t focus = 0;
    for (const PieceLoad& loaded : blow.loads) {
        const Risk own = riskOf(graph, blow, loaded);
        risk = {std::max(risk.near, own.near), risk.far + own.far};
        focus = own.greatest() > highest ? loaded.piece : focus;
        highest = std::max(highest, own.greatest());
    }
    if (!(risk.greatest() > margin)) {
        return {};
    }

    const Build build = graph.pieces[focus].build;
    const double density = model.pieces[focus].mass / model.pieces[focus].volume;
    const double first = spreadAtFirst(build);
    const double farMargin = cluster.hasCracked ? std::max(margin, tuning::bonds.farRoom) : margin;
    const double last = riskFarFrom(graph, blow, focus) > farMargin
                            ? build.span
                            : std::min(build.span, portable::cbrt(model.pieces[focus].volume));
    double greatest = 0;
    for (double spread = first;; spread = std::min(2 * spread, build.span)) {
        // The load falls off by about e for each spread, so the region holds all that it could overload.
        const double depth = 1.5 + (spread == first ? portable::log(std::clamp(risk.far, 1.0, 1e9)) / 2 : 0);
        LoadCase region(graph, cluster, regionRound(graph, blow.loads, spread * depth, time),
                        LoadCase::Kind::passing, time);
        addInertia(model, region, density, reachOf(build, spread));
        for (const auto& [piece, load] : blow.loads) {
            const double scale = blow.isShock ? 1 / reachOf(build, spread) : 1;
            region.lattice.loads[region.nodeOf(piece)] =
                aboutOrigin({load.force * scale, load.torque * scale}, region.placeOf(piece));
        }
        greatest = std::max(greatest, region.balance());
        // Cracks take time to open, so all that the first shock overloads goes before any is relieved.
        if (spread == first && region.breakOverloaded(0) && cluster.fragments.empty()) {
            region.balance();
        }
        region.crack();
        if (!cluster.fragments.empty()) {
            return joltsIn(region);
        }
        if (spread >= last || hasReachedAnchors(region)) {
            if (greatest < 1 && !blow.isShock) {
                noteHarmless(graph, cluster, blow, greatest);
            }
            return {};
        }
    }
}

} // namespace rv::sim
