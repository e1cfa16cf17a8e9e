#include "dynamics/flight/flight.hpp"

#include "core/limits.hpp"
#include "core/text.hpp"
#include "dynamics/flight/kernel.hpp"

namespace rv {
namespace {

/// The share of a load to hold for `step` in place of letting it relax at `stiffness`. It is right to second
/// order for a short step, and at most stops the motion in a long one.
double easing(double stiffness, double step) {
    return 1 / std::max(1 + stiffness * step / 2, stiffness * step);
}

std::string frameReaching(const Timing& timing, double time) {
    const auto frame = static_cast<std::int64_t>(std::ceil(time * timing.fps - 1e-6)) - timing.startFrame;
    return concat(frame < 0 ? "before frame 0" : concat("in frame ", frame), " (", time, " s)");
}

} // namespace

Flight::Flight(const Model& model) : model_(model) {
    for (const Piece& piece : model.pieces) {
        loaded_.push_back(piece.load.force != Vec3{} || piece.load.torque != Vec3{});
    }
    if (std::find(loaded_.begin(), loaded_.end(), true) == loaded_.end()) {
        loaded_.clear();
    }
}

Load Flight::loadOn(const RigidBody& body, const Motion& motion, double time, double step) const {
    const double middle = time + step / 2;
    Load load = sumOverMembers(body, motion, forcesAt(middle), middle, true);
    load.force += model_.gravity * body.mass;

    const Resistance& resistance = body.resistance;
    if (!resistance.feelsAir() && resistance.damping() == 0) {
        return load;
    }
    const Vec3 airspeed = unrotate(motion.orientation, motion.velocity - model_.air.wind);
    const Vec3 spin = unrotate(motion.orientation, motion.angularVelocity);
    const Load air = kernel::airLoad(resistance, airspeed, spin);
    const double airStiffness =
        resistance.stiffnessPerSpeed * length(airspeed) + resistance.stiffnessPerSpin * length(spin);
    load.force +=
        (rotate(motion.orientation, air.force) - motion.velocity * (body.mass * resistance.linearDamping)) *
        easing(airStiffness + resistance.linearDamping, step);
    load.torque += rotate(motion.orientation,
                          air.torque - multiplyEach(body.moments, spin) * resistance.angularDamping) *
                   easing(airStiffness + resistance.angularDamping, step);
    return load;
}

std::vector<const Force*> Flight::forcesAt(double time) const {
    std::vector<const Force*> acting;
    for (const auto& force : model_.forces) {
        if (force->start <= time && time < force->end) {
            acting.push_back(force.get());
        }
    }
    return acting;
}

Load Flight::loadOnPiece(std::uint32_t piece, const Motion& motion, std::span<const Force* const> forces,
                         double time, bool constant) const {
    Load sum = constant ? model_.pieces[piece].load : Load{};
    for (const Force* force : forces) {
        const Load load = force->load(stateOf(piece, motion), time);
        sum.force += load.force;
        sum.torque += load.torque;
    }
    return sum;
}

Load Flight::sumOverMembers(const RigidBody& body, const Motion& motion, std::span<const Force* const> forces,
                            double time, bool constant) const {
    Load sum;
    if (forces.empty() && !hasConstantLoad(body)) {
        return sum;
    }
    for (const Member& member : body.members) {
        const Motion own = motionOf(member, motion);
        const Load load = loadOnPiece(member.piece, own, forces, time, constant);
        sum.force += load.force;
        sum.torque += load.torque + cross(own.position - motion.position, load.force);
    }
    return sum;
}

BodyState Flight::stateOf(std::uint32_t piece, const Motion& motion) const {
    return {piece,           model_.pieces[piece].mass, motion.position, motion.orientation,
            motion.velocity, motion.angularVelocity};
}

bool Flight::hasConstantLoad(const RigidBody& body) const {
    return !loaded_.empty() && std::any_of(body.members.begin(), body.members.end(),
                                           [this](const Member& member) { return loaded_[member.piece]; });
}

Vec3 Flight::couplingOf(const RigidBody& body) const {
    const Vec3 m = body.moments;
    const Vec3 physical = divideEach({m.y - m.z, m.z - m.x, m.x - m.y}, m);
    const Gyroscopic mode = model_.solver.gyroscopic;
    return mode == Gyroscopic::off ? Vec3{} : (mode == Gyroscopic::mirrored ? -physical : physical);
}

double Flight::fixedRate() const {
    const std::uint32_t fewest = model_.solver.integrator == Integrator::euler ? 1 : 0;
    return std::max(model_.solver.substeps, fewest) * model_.timing.fps;
}

Error Flight::tooFast(std::uint32_t piece, double time) const {
    return {Fault::input, concat(describePiece(model_, piece), " comes to need more than the limit of ",
                                 limits::stepsPerFrame, " steps a frame ", frameReaching(model_.timing, time),
                                 "; lower the torque, force or drag that drives it so fast, or raise fps")};
}

Error Flight::blewUp(std::uint32_t piece, double time) const {
    const char* remedy = fixedRate() > 0
                             ? "raise solver.substeps, or let the rk4 integrator choose its own steps"
                             : "look for an extreme force, speed or mass";
    return {Fault::input,
            concat("the simulation blew up ", frameReaching(model_.timing, time), ": the motion of ",
                   describePiece(model_, piece), " grew without bound; ", remedy)};
}

} // namespace rv
