// The laws of motion of a model, contacts aside: what loads a body, and how it is integrated.
#pragma once

#include "core/error.hpp"
#include "dynamics/body/rigid_body.hpp"

#include <span>

namespace rv {

/// Holds no state of the simulation, so any thread may call it. The model must outlive it.
class Flight {
public:
    explicit Flight(const Model& model);

    /// Gravity, constant loads, drag, damping and forces, about the body's centre of mass, to be held for
    /// `step` seconds from `time`. Drag and damping are eased so that so long a step cannot overshoot. The
    /// gyroscopic term is not included.
    Load loadOn(const RigidBody& body, const Motion& motion, double time, double step) const;

    /// The forces that act at `time`.
    std::vector<const Force*> forcesAt(double time) const;

    /// What `forces` put on one piece; with `constant`, its constant load too.
    Load loadOnPiece(std::uint32_t piece, const Motion& motion, std::span<const Force* const> forces,
                     double time, bool constant) const;

    /// The same for all of a body's members, about its centre of mass.
    Load sumOverMembers(const RigidBody& body, const Motion& motion, std::span<const Force* const> forces,
                        double time, bool constant) const;

    BodyState stateOf(std::uint32_t piece, const Motion& motion) const;
    bool hasConstantLoad(const RigidBody& body) const;

    /// The coefficients of Euler's equations, in the model's gyroscopic mode.
    Vec3 couplingOf(const RigidBody& body) const;

    /// Steps a second, or 0 where the solver chooses them.
    double fixedRate() const;

    /// A piece came to need more than limits::stepsPerFrame, on the way to `time`.
    Error tooFast(std::uint32_t piece, double time) const;
    Error blewUp(std::uint32_t piece, double time) const;

    const Model& model() const { return model_; }

private:
    const Model& model_;
    std::vector<bool> loaded_; ///< For each piece: it has a constant load. Empty if none has.
};

} // namespace rv
