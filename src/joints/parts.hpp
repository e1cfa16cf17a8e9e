// The rows and keys from which the kinds of joint are put together.
#pragma once

#include "joints/kind.hpp"

namespace rv::joints {

/// Keeps the two places together.
void holdPoint(const JointPose& pose, JointRows& rows);
/// Keeps A's place on B's axis.
void holdLine(const JointPose& pose, JointRows& rows);
/// Keeps the two axes parallel.
void holdAxis(const JointPose& pose, JointRows& rows);
/// Keeps the two from turning against each other at all.
void holdTurn(const JointPose& pose, JointRows& rows);

inline Vec3 axisOf(Quat end) {
    return rotate(end, {0, 0, 1});
}

/// rad that A has turned against B about the axis. Whole turns are counted in `memory`.
double twistOf(const JointPose& pose, double& memory);

/// The one way in which a hinge or a slider moves, with its limits, its friction and its motor.
class Travel {
public:
    /// `way` is `about` for a turn, whose keys are in degrees, or `along`.
    static std::vector<JointKey> keys(JointRow::Way way);
    Travel(JointRow::Way way, const JointArguments& arguments);

    bool hasLimits() const { return low_ > -infinity; }
    /// `position` is how far it has gone since time 0. Only limits need it.
    void describe(Vec3 axis, double position, JointRows& rows) const;

private:
    JointRow::Way way_;
    double low_, high_, friction_, motorSpeed_, motorStrength_;
};

/// A joint that turns every way about a point, with friction.
class Swivel : public JointLaw {
public:
    static std::vector<JointKey> keys();
    explicit Swivel(const JointArguments& arguments) : friction_(arguments.number("friction")) {}

    void describe(const JointPose& pose, double& memory, JointRows& rows) const override;

private:
    double friction_;
};

/// A joint that turns about one axis.
class Pivot : public JointLaw {
public:
    explicit Pivot(const JointArguments& arguments) : turn_(JointRow::Way::about, arguments) {}

    void describe(const JointPose& pose, double& memory, JointRows& rows) const override;

private:
    Travel turn_;
};

/// A row along the line from B's place to A's, whose value is by how much that is longer than `length`.
JointRow rowBetween(const JointPose& pose, double length);

} // namespace rv::joints
