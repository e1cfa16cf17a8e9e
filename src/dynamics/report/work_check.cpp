// Refuses, before any step is taken, a start that asks for too many of them.
#include "dynamics/simulator.hpp"

#include "core/limits.hpp"
#include "core/text.hpp"
#include "dynamics/flight/flight.hpp"
#include "dynamics/flight/kernel.hpp"
#include "dynamics/report/crowd_check.hpp"

namespace rv {
namespace {

/// No body needs more steps than this for each radian that it turns.
constexpr double mostStepsPerRadian = 200;

/// Steps a second.
double startingTumbleRate(const Flight& flight, const MovingBody& moving, const Piece& piece) {
    return kernel::tumbleRate(flight.couplingOf(moving.body),
                              unrotate(moving.motion.orientation, piece.angularVelocity));
}

void checkWorkOfPiece(const Flight& flight, std::uint32_t index) {
    const Model& model = flight.model();
    const Piece& piece = model.pieces[index];
    const double allowed = static_cast<double>(limits::stepsPerFrame) * model.timing.fps;
    const auto require = [&](double rate, const char* key, double value, const char* unit) {
        if (!(rate <= allowed)) {
            throw Error(Fault::input,
                        concat("bodies[", piece.body, "].", key, " is ", value, unit, ", so ",
                               describePiece(model, index), " needs ", std::ceil(rate / model.timing.fps),
                               " steps a frame; the limit is ", limits::stepsPerFrame,
                               ": lower it or raise fps"));
        }
    };
    require(piece.linearDamping, "linear_damping", piece.linearDamping, " /s");
    require(piece.angularDamping, "angular_damping", piece.angularDamping, " /s");

    const double spin = length(piece.angularVelocity);
    const bool inAir = model.air.density > 0;
    if (spin * mostStepsPerRadian <= allowed && piece.load.torque == Vec3{} && !inAir) {
        return;
    }
    const MovingBody moving = bodyOfPiece(model, index, startingMotion(piece));
    const Resistance& resistance = moving.body.resistance;
    require(startingTumbleRate(flight, moving, piece), "angular_velocity", spin, " rad/s");

    // The drag that holds a falling piece at its terminal speed counts, though it may start at rest.
    const double perSpeed = resistance.stiffnessPerSpeed;
    const double acceleration = length(model.gravity + piece.load.force / piece.mass);
    require(std::max(perSpeed * length(piece.velocity - model.air.wind), std::sqrt(perSpeed * acceleration)),
            "drag", piece.drag, " on a piece very light or fast for air.density");
    require(resistance.stiffnessPerSpin * spin, "spin_drag", piece.spinDrag,
            " on a piece very light or fast for air.density");

    const bool spinsUpFreely =
        !inAir && piece.angularDamping == 0 && !piece.anchored && !piece.asleep && model.bonds.empty();
    if (spinsUpFreely) {
        const double duration = std::max(0.0, model.timing.simulatedEnd() - piece.releaseTime);
        const double gained = length(piece.load.torque) / largest(moving.body.moments) * duration;
        require(kernel::tumbleRate({}, {gained, 0, 0}), "torque", length(piece.load.torque), " N m");
    }
}

/// Pieces that are each within their limit can still be too many.
void checkWorkOfAllPieces(const Flight& flight) {
    const Model& model = flight.model();
    const auto stepsOfAll = [&model](auto rateOf) {
        double rate = 0;
        for (std::uint32_t index = 0; index < model.pieces.size(); ++index) {
            rate += model.pieces[index].drive == Drive::simulated ? rateOf(index) : 0;
        }
        return rate / model.timing.fps;
    };
    const auto fixed = [&flight](std::uint32_t) { return flight.fixedRate(); };
    const auto atMost = [&model](std::uint32_t index) {
        return length(model.pieces[index].angularVelocity) * mostStepsPerRadian;
    };
    const auto tumbling = [&](std::uint32_t index) {
        const Piece& piece = model.pieces[index];
        return startingTumbleRate(flight, bodyOfPiece(model, index, startingMotion(piece)), piece);
    };
    const auto require = [](double steps, const char* key) {
        if (steps > limits::stepsPerFrameOfAll) {
            throw Error(Fault::input, concat(key, " asks for ", std::ceil(steps),
                                             " steps a frame over all pieces; the limit is ",
                                             limits::stepsPerFrameOfAll, ": lower it or use fewer pieces"));
        }
    };
    if (flight.fixedRate() > 0) {
        require(stepsOfAll(fixed), "solver.substeps");
    } else if (stepsOfAll(atMost) > limits::stepsPerFrameOfAll) {
        require(stepsOfAll(tumbling), "angular_velocity");
    }
}

} // namespace

void checkDuration(const Timing& timing, bool hasContacts) {
    const double seconds = timing.simulatedEnd();
    const bool retimed = !timing.retime.empty();
    if (hasContacts && seconds > limits::secondsWithContacts) {
        throw Error(Fault::input,
                    concat(retimed ? "retime makes the simulation last "
                                   : concat("fps is ", timing.fps, ", so the simulation lasts "),
                           seconds, " s; the limit is ", limits::secondsWithContacts,
                           " s with collisions, bonds or joints: ",
                           retimed ? "end it sooner" : "raise fps or use fewer frames"));
    }
    // The limits on steps go by the frame, so frames that the map skips count as well.
    if (retimed && seconds * timing.fps > limits::frames) {
        throw Error(Fault::input, concat("retime makes the simulation last ", seconds, " s, which at ",
                                         timing.fps, " fps is past the limit of ", limits::frames,
                                         " frames: end it sooner or lower fps"));
    }
}

void checkWork(const Model& model) {
    checkDuration(model.timing, model.collisions || !model.bonds.empty() || !model.joints.empty());
    checkCrowding(model);
    const Flight flight(model);
    for (std::uint32_t index = 0; index < model.pieces.size(); ++index) {
        if (model.pieces[index].drive == Drive::simulated) {
            checkWorkOfPiece(flight, index);
        }
    }
    checkWorkOfAllPieces(flight);
}

} // namespace rv
