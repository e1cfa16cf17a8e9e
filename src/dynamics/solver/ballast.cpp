#include "dynamics/solver/ballast.hpp"

#include "dynamics/collision/manifold.hpp"

namespace rv::sim {
namespace {

/// The impulses on a body that is far lighter than another of its island.
struct Squeeze {
    double sum = 0; ///< N s, of their sizes.
    Vec3 net;
    Vec3 held; ///< N s from its joints. They are solved exactly, so they count as one.

    void add(Vec3 impulse) {
        sum += length(impulse);
        net += impulse;
    }
};

} // namespace

bool trimBallast(const Island& island, const Constraints& constraints, Bodies& bodies, double gravity,
                 double step) {
    constexpr double burden = tuning::contact.greatestBurden;
    double lightest = infinity, heaviest = 0;
    for (const BodyId id : island.bodies) {
        lightest = std::min(lightest, bodies.rigid[id].mass);
        heaviest = std::max(heaviest, bodies.rigid[id].mass);
    }
    if (heaviest <= burden * lightest) {
        for (const BodyId id : island.bodies) {
            bodies.ballast[id] = 0;
        }
        return false;
    }

    std::vector<Squeeze> squeezes(island.bodies.size());
    const auto squeezeOf = [&](BodyId id) -> Squeeze& {
        return squeezes[std::lower_bound(island.bodies.begin(), island.bodies.end(), id) -
                        island.bodies.begin()];
    };
    for (const Edge& edge : island.edges) {
        const TieStep* tie = constraints.tieOf(edge);
        if (tie == nullptr &&
            (edge.kind != Edge::Kind::contact || !constraints.contacts[edge.index].pressed)) {
            continue;
        }
        const Vec3 impulse =
            tie != nullptr ? -tie->impulse : constraints.contacts[edge.index].impulse().as<double>();
        const auto add = [&](BodyId id, Role role, double sign) {
            if (role == Role::free && bodies.rigid[id].mass * burden < heaviest) {
                Squeeze& squeeze = squeezeOf(id);
                if (edge.kind == Edge::Kind::joint) {
                    squeeze.held += impulse * sign;
                } else {
                    squeeze.add(impulse * sign);
                }
            }
        };
        add(edge.a, edge.roleA, -1);
        add(edge.b, edge.roleB, 1);
    }

    bool tooLight = false;
    for (std::size_t i = 0; i < squeezes.size(); ++i) {
        const BodyId id = island.bodies[i];
        Squeeze& squeeze = squeezes[i];
        if (squeeze.sum > 0) {
            squeeze.add(squeeze.held);
        }
        const double own = bodies.rigid[id].mass;
        // Ballast on the move would bring momentum of its own, so the faster a body is, the less it gets.
        const double speed = length(bodies.motions.velocity(id));
        const double gain = speed + length(squeeze.net) / (own + bodies.ballast[id]) + gravity * step;
        const double pinch = squeeze.sum - length(squeeze.net);
        const double needed = pinch > 0 ? std::min(2 * pinch / gain, heaviest) / burden : 0;
        const double size = bodies.size[id] > 0 ? bodies.size[id] : bodies.rigid[id].radius();
        const double fading = step * (1 / tuning::contact.ballastTime + 4 * speed / size);
        tooLight = tooLight || needed > 2 * (own + bodies.ballast[id]);
        bodies.ballast[id] = std::max(squeeze.sum > 0 ? bodies.ballast[id] / (1 + fading) : 0, needed - own);
    }
    return tooLight;
}

} // namespace rv::sim
