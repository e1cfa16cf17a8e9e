#include "dynamics/solver/energy.hpp"

#include "core/parallel.hpp"

namespace rv::sim {
namespace {

constexpr std::size_t manyToShed = 256; ///< Bodies from which threads are worth it.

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

/// The others fly on as if they were alone, whatever their paths say.
std::vector<BodyId> bodiesOnPaths(const Island& island, const Problem& problem, std::size_t slots) {
    std::vector<std::uint8_t> follows(slots);
    for (const Edge& edge : island.edges) {
        if (edge.kind == Edge::Kind::weld ||
            (edge.kind == Edge::Kind::contact && problem.constraints.contacts[edge.index].pressed)) {
            follows[problem.slotOf[edge.owner()]] = 1;
            follows[problem.slotOf[edge.coOwner()]] = 1;
        }
    }
    std::vector<BodyId> bodies;
    std::copy_if(island.bodies.begin(), island.bodies.end(), std::back_inserter(bodies),
                 [&](BodyId id) { return follows[problem.slotOf[id]] != 0; });
    return bodies;
}

double kineticEnergyOf(const RigidBody& body, Quat orientation, Vec3 velocity, Vec3 angularVelocity) {
    const Vec3 spin = unrotate(orientation, angularVelocity);
    return (body.mass * lengthSquared(velocity) + dot(spin, multiplyEach(spin, body.moments))) / 2;
}

/// Returns whether it took any. `before` is their kinetic energy at the start. Gains of up to the share
/// `ignored` are left.
bool shedAt(std::span<const BodyId> ids, const Problem& problem, std::span<const Load> loads, Path::Key* keys,
            double before, double ignored) {
    double work = 0, found = 0;
    for (const BodyId id : ids) {
        const RigidBody& body = problem.bodies.rigid[id];
        const Path::Key& key = keys[problem.slotOf[id]];
        const Load& load = loads[problem.slotOf[id]];
        work += dot(load.force, key.shift.as<double>()) + dot(load.torque, key.turn.as<double>());
        found += kineticEnergyOf(body, normalized(key.orientation.as<double>()), key.velocity.as<double>(),
                                 key.angularVelocity.as<double>());
    }
    const double due = std::max(before + work, (1 - tuning::contact.mostShed) * std::min(before, found));
    if (!(found * (1 - ignored) > due)) {
        return false;
    }
    const auto kept = static_cast<float>(std::sqrt(due / found));
    for (const BodyId id : ids) {
        keys[problem.slotOf[id]].velocity *= kept;
        keys[problem.slotOf[id]].angularVelocity *= kept;
    }
    return true;
}

} // namespace

void shedGainedEnergy(const Island& island, const Problem& problem, std::span<const Load> loads, Path& path) {
    if (!onlyLeansOnScenery(island, problem.constraints)) {
        return;
    }
    const std::vector<BodyId> ids = bodiesOnPaths(island, problem, loads.size());
    const double ignored = ids.size() < 2 ? tuning::contact.wavering : 0;
    double before = 0;
    for (const BodyId id : ids) {
        const Motion start = problem.bodies.motion(id);
        before += kineticEnergyOf(problem.bodies.rigid[id], start.orientation, start.velocity,
                                  start.angularVelocity);
    }
    const std::uint32_t substeps = island.pace.substeps;
    if (!shedAt(ids, problem, loads, path.keysAfter(substeps), before, ignored)) {
        return;
    }
    // The step may be cut short at any of these.
    parallelFor(substeps, ids.size() < manyToShed ? substeps : 1, [&](std::size_t begin, std::size_t end) {
        for (auto done = static_cast<std::uint32_t>(begin); done < end; ++done) {
            if (Path::Key* keys = path.keysAfter(done)) {
                shedAt(ids, problem, loads, keys, before, ignored);
            }
        }
    });
}

} // namespace rv::sim
