#include "dynamics/solver/energy.hpp"

namespace rv::sim {
namespace {

bool onlyLeansOnScenery(const Island& island, const Constraints& constraints) {
    bool leans = false;
    for (const Edge& edge : island.edges) {
        if (edge.kind == Edge::Kind::joint || edge.roleA == Role::guided || edge.roleB == Role::guided) {
            return false;
        }
        if (edge.kind == Edge::Kind::contact && constraints.contacts[edge.index].pressed) {
            if (constraints.contacts[edge.index].parting) {
                return false;
            }
            leans = leans || edge.roleA == Role::still || edge.roleB == Role::still;
        }
    }
    return leans;
}

double kineticEnergyOf(const RigidBody& body, Quat orientation, Vec3 velocity, Vec3 angularVelocity) {
    const Vec3 spin = unrotate(orientation, angularVelocity);
    return (body.mass * lengthSquared(velocity) + dot(spin, multiplyEach(spin, body.moments))) / 2;
}

} // namespace

void shedGainedEnergy(const Island& island, const Problem& problem, std::span<const Load> loads,
                      std::span<Path::Key> ends) {
    if (island.bodies.size() < 2 || !onlyLeansOnScenery(island, problem.constraints)) {
        return;
    }
    double due = 0, found = 0;
    for (const BodyId id : island.bodies) {
        const RigidBody& body = problem.bodies.rigid[id];
        const Motion start = problem.bodies.motion(id);
        const Path::Key& end = ends[problem.slotOf[id]];
        const Load& load = loads[problem.slotOf[id]];
        due += kineticEnergyOf(body, start.orientation, start.velocity, start.angularVelocity) +
               dot(load.force, end.shift.as<double>()) + dot(load.torque, end.turn.as<double>());
        found += kineticEnergyOf(body, normalized(end.orientation.as<double>()), end.velocity.as<double>(),
                                 end.angularVelocity.as<double>());
    }
    if (!(found > due && found > 0)) {
        return;
    }
    const auto kept = static_cast<float>(std::sqrt(std::max(due / found, 1 - tuning::contact.mostShed)));
    for (const BodyId id : island.bodies) {
        ends[problem.slotOf[id]].velocity *= kept;
        ends[problem.slotOf[id]].angularVelocity *= kept;
    }
}

} // namespace rv::sim
