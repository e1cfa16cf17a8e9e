// Refuses a heap of bodies that start in one spot, whose contacts would grow with the square of their number.
#include "dynamics/report/crowd_check.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "dynamics/collision/moving_tree.hpp"
#include "geometry/box_tree.hpp"

namespace rv {
namespace {

/// Half the thickness of a slab with the same inertia.
double halfThickness(const Piece& piece) {
    const Vec3 moments{piece.inertia.x.x, piece.inertia.y.y, piece.inertia.z.z};
    const double leastSpread = (moments.x + moments.y + moments.z) / 2 - largest(moments);
    return std::sqrt(3 * std::max(0.0, leastSpread) / piece.mass);
}

sim::Box boxRound(Vec3 center, double reach) {
    return sim::Box::around(grown({center, center}, reach));
}

} // namespace

void checkCrowding(const Model& model) {
    if (!model.collisions || model.pieces.size() <= limits::piecesInOneSpot) {
        return;
    }
    std::vector<sim::Box> cores;
    std::vector<std::uint32_t> groups;
    for (const Piece& piece : model.pieces) {
        cores.push_back(boxRound(piece.position, halfThickness(piece)));
        groups.push_back(piece.drive == Drive::simulated && piece.collidesWith != 0 ? piece.groups : 0);
    }
    sim::MovingTree tree(std::move(groups));
    tree.build(cores);

    for (std::uint32_t index = 0; index < model.pieces.size(); ++index) {
        const Piece& piece = model.pieces[index];
        std::uint64_t count = 0;
        tree.query(boxRound(piece.position, 0), piece.collidesWith, [&](std::uint32_t other) {
            const Piece& around = model.pieces[other];
            // The shards of one cut fit together, however their boxes overlap.
            const bool siblings = around.body == piece.body && around.shape != piece.shape;
            if (!siblings && (around.collidesWith & piece.groups) != 0 && ++count > limits::piecesInOneSpot) {
                throw Error(Fault::input,
                            concat("bodies[", around.body, "].position puts ", describePiece(model, other),
                                   " in a spot with more than ", limits::piecesInOneSpot,
                                   " pieces, which is the limit for those that collide: spread them out, or "
                                   R"(keep them from each other with "group" and "collides_with")"));
            }
        });
    }
}

} // namespace rv
