#include "dynamics/standing.hpp"

#include "core/text.hpp"
#include "dynamics/debris/debris.hpp"
#include "dynamics/step/world.hpp"

namespace rv {
namespace {

/// Of the time in which a load comes to last. By then it is within 2% of its full size.
constexpr double settlingTimes = 4;
/// Ticks after which a body that nothing holds up shows it by its speed.
constexpr double ticksToFall = 3;
/// The strength that a warning asks for, over the stress. Another seed moves the stress by about as much.
constexpr double advisedMargin = 1.5;

/// Takes a piece out of the way of everything.
void setAside(Piece& piece) {
    piece.drive = Drive::fixed;
    piece.track.reset();
    piece.collidesWith = 0;
}

Model undisturbed(Model model) {
    model.forces.clear();
    model.kill.reset();
    model.settleBy.reset();
    model.air = {};
    model.solver = {};
    std::vector<bool> bonded(model.pieces.size());
    for (Bond& bond : model.bonds) {
        bond.holdUntil = infinity;
        bonded[bond.a] = bonded[bond.b] = true;
    }
    for (std::size_t index = 0; index < model.pieces.size(); ++index) {
        Piece& piece = model.pieces[index];
        if (piece.track) {
            const Placement start = piece.track->at(0);
            piece.position = start.position;
            piece.orientation = start.orientation;
            piece.drive = Drive::fixed;
            piece.track.reset();
        } else if (!bonded[index] && piece.drive == Drive::simulated &&
                   (piece.velocity != Vec3{} || piece.releaseTime > 0)) {
            setAside(piece);
        }
        piece.velocity = piece.angularVelocity = {};
        piece.releaseTime = 0;
        piece.asleep = false;
    }
    return model;
}

void setAsideWhatFalls(Model& model) {
    const double time = ticksToFall * tuning::clock.tick;
    std::vector<std::uint32_t> falling;
    sim::World world(model, false);
    world.advanceTo(time, [](double) {});
    for (std::uint32_t piece = 0; piece < model.pieces.size(); ++piece) {
        const sim::Bodies& bodies = world.state().bodies;
        if (bodies.isAwake(bodies.bodyOf(piece)) &&
            dot(bodies.motions.velocity(bodies.bodyOf(piece)), model.gravity) >
                lengthSquared(model.gravity) * time / 2) {
            falling.push_back(piece);
        }
    }
    for (const std::uint32_t piece : falling) {
        setAside(model.pieces[piece]);
    }
}

} // namespace

std::vector<Standing> measureStanding(const Model& model) {
    if (model.bonds.empty()) {
        return {};
    }
    Model still = undisturbed(sim::withoutBits(model));
    setAsideWhatFalls(still);
    sim::World world(still, false);
    const sim::BondGraph& graph = world.state().bonds.graph();
    double time = 0;
    for (const std::uint32_t piece : graph.bondedPieces()) {
        time = std::max(time, settlingTimes * graph.pieces[piece].build.loadTime(0));
    }
    // The worst counts, as it would in a bake.
    std::map<std::uint32_t, Standing> worst;
    const auto look = [&] {
        for (std::size_t index = 0; index < model.bonds.size(); ++index) {
            const Bond& bond = model.bonds[index];
            const double share = graph.bonds[index].standingShare;
            for (const std::uint32_t side : {bond.a, bond.b}) {
                const Piece& piece = model.pieces[side];
                Standing& standing =
                    worst.try_emplace(piece.body, Standing{piece.body, 0, bond.strength}).first->second;
                standing.givesWay = standing.givesWay || (share > 1 && bond.holdUntil == 0);
                if (share * standing.strength > standing.stress) {
                    standing.stress = share * bond.strength;
                    standing.strength = bond.strength;
                    standing.node = model.origins[piece.origin].node;
                }
            }
        }
    };
    for (int part = 1; part <= 8; ++part) {
        world.advanceTo(time * part / 8, [](double) {});
        look();
    }
    std::vector<Standing> standings;
    standings.reserve(worst.size());
    for (const auto& [body, standing] : worst) {
        standings.push_back(standing);
    }
    return standings;
}

void warnOfWeakBodies(std::span<const Standing> standings, Warnings& warnings) {
    constexpr std::size_t named = 5;
    std::vector<Standing> weak;
    std::copy_if(standings.begin(), standings.end(), std::back_inserter(weak),
                 [](const Standing& standing) { return standing.givesWay; });
    std::stable_sort(weak.begin(), weak.end(),
                     [](const Standing& a, const Standing& b) { return a.margin() < b.margin(); });
    for (std::size_t i = 0; i < std::min(named, weak.size()); ++i) {
        warnings.push_back(concat("bodies[", weak[i].body, "] breaks under its own weight: that puts ",
                                  weak[i].stress, " Pa on bonds of ", weak[i].strength, " Pa",
                                  weak[i].node.empty() ? "" : " in " + quote(weak[i].node),
                                  "; give it a bonds.strength of about ", advisedMargin * weak[i].stress,
                                  ", or hold it with bonds.hold_until"));
    }
    if (weak.size() > named) {
        warnings.back() += concat(" (", weak.size() - named, " more are too weak as well)");
    }
}

} // namespace rv
