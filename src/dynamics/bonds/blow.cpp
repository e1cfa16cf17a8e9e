#include "dynamics/bonds/blow.hpp"

#include "core/trig.hpp"
#include "dynamics/bonds/load_case.hpp"

namespace rv::sim {
namespace {

/// The share of a piece's safe force below which a load on it is left out.
constexpr double negligibleLoad = 0.05;

/// m that sound travels while bending, which is slower, spreads by `spread` in a plate.
double reachOf(const Build& build, double spread) {
    return std::max(spread, std::sqrt(12.0) * spread * spread / build.thickness);
}

/// m over which a blow has spread when its first cracks open. A pane flexes for longer than a wall.
double spreadAtFirst(const Build& build) {
    const double flex = std::sqrt(std::max(1.0, build.give() / build.thickness));
    return std::min(1.0, tuning::bonds.firstSpread * flex) * build.span;
}

/// The pieces within `radius` of a loaded one by way of bonds, and their neighbours. None is pinned.
Group regionRound(BondGraph& graph, std::span<const PieceLoad> loads, double radius, double time) {
    const std::vector<Piece>& pieces = graph.model.pieces;
    Group region;
    for (const PieceLoad& loaded : loads) {
        graph.pieces[loaded.piece].mark = loaded.piece;
        region.push_back(loaded.piece);
    }
    for (std::size_t next = 0; next < region.size(); ++next) {
        const std::uint32_t piece = region[next], source = graph.pieces[piece].mark;
        if (lengthSquared(pieces[piece].position - pieces[source].position) > radius * radius) {
            continue;
        }
        graph.forEachBond(piece, [&](std::uint32_t, std::uint32_t other) {
            if (graph.pieces[other].mark == PieceState::unmarked && !isPinned(pieces[other], time)) {
                graph.pieces[other].mark = source;
                region.push_back(other);
            }
        });
    }
    for (const std::uint32_t piece : region) {
        graph.pieces[piece].mark = PieceState::unmarked;
    }
    return region;
}

/// Over a short time, inertia holds each piece as a spring to the world would.
void addInertia(const Model& model, LoadCase& region, double density, double reach) {
    for (std::size_t node = 0; node < region.pieces().size(); ++node) {
        const Piece& piece = model.pieces[region.pieces()[node]];
        const double scale = 1 / (density * reach * reach);
        const Mat3 axes = toMatrix(piece.orientation);
        region.surroundings.grounds[node] = {region.placeOf(region.pieces()[node]), piece.mass * scale,
                                             axes * piece.inertia * transposed(axes) * scale};
    }
}

std::vector<PieceLoad> joltsIn(const LoadCase& region) {
    std::vector<PieceLoad> jolts;
    for (std::size_t node = 0; node < region.pieces().size(); ++node) {
        jolts.push_back(
            {region.pieces()[node], region.surroundings.grounds[node].resist(region.shifts[node])});
    }
    return jolts;
}

} // namespace

std::vector<PieceLoad> strike(BondGraph& graph, Cluster& cluster, Blow blow, double time) {
    const Model& model = graph.model;
    const auto scaleAt = [&blow](const Build& build, double spread) {
        return blow.isShock ? 1 / reachOf(build, spread) : 1;
    };
    const auto riskOf = [&](const PieceLoad& loaded) {
        const PieceState& state = graph.pieces[loaded.piece];
        return length(loaded.load.force) * scaleAt(state.build, spreadAtFirst(state.build)) / state.safeForce;
    };
    // The peak load is of use only while nothing has broken.
    const double worthKnowing =
        cluster.hasCracked ? 1 : std::min(1.0, tuning::bonds.notablePeak * cluster.peak.share);
    std::erase_if(blow.loads, [&](const PieceLoad& loaded) {
        return isPinned(model.pieces[loaded.piece], time) ||
               !(riskOf(loaded) > negligibleLoad * worthKnowing);
    });
    double risk = 0, highestRisk = 0;
    std::uint32_t focus = 0;
    for (const PieceLoad& loaded : blow.loads) {
        risk += riskOf(loaded);
        focus = riskOf(loaded) > highestRisk ? loaded.piece : focus;
        highestRisk = std::max(highestRisk, riskOf(loaded));
    }
    if (blow.loads.empty() || !(risk + cluster.standingShare > worthKnowing)) {
        return {};
    }

    const Build build = graph.pieces[focus].build;
    const double density = model.pieces[focus].mass / model.pieces[focus].volume;
    // The load falls off by about e for each spread, so the region holds all that it could overload.
    const double depth = std::max(2.0, portable::log(std::min(highestRisk, 1e9)) - 1);
    for (double spread = spreadAtFirst(build);; spread = std::min(2 * spread, build.span)) {
        LoadCase region(graph, cluster, regionRound(graph, blow.loads, spread * depth, time), time);
        addInertia(model, region, density, reachOf(build, spread));
        for (const auto& [piece, load] : blow.loads) {
            const double scale = scaleAt(build, spread);
            region.loads[region.nodeOf(piece)] =
                aboutOrigin({load.force * scale, load.torque * scale}, region.placeOf(piece));
        }
        region.balance(LoadCase::Kind::passing);
        // Cracks take time to open, so all that the first shock overloads goes before any is relieved.
        if (spread == spreadAtFirst(build) && region.breakOverloaded(0) && cluster.fragments.empty()) {
            region.balance(LoadCase::Kind::passing);
        }
        region.crack(LoadCase::Kind::passing);
        if (!cluster.fragments.empty()) {
            return joltsIn(region);
        }
        // Once it has spread past the pieces themselves, the stress grows no faster than its lever.
        const bool pastPieces = reachOf(build, spread) > portable::cbrt(model.pieces[focus].volume);
        if (spread == build.span ||
            (pastPieces && region.ownShare() * build.span / spread + cluster.standingShare < worthKnowing)) {
            return {};
        }
    }
}

} // namespace rv::sim
