// Keeps a light body between taut joints from shaking itself apart.
//
// Tension pulls a link straight as a spring would: four tonnes on a link of 5 kg make one that rings at 100
// Hz, which no substep follows. The rows know nothing of that spring, so the link would overshoot farther
// each time (Andrews and others, "Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017).
// Such a body is lent inertia until it rings slowly enough. That is next to nothing beside the load which
// makes the tension, and unlike damping it costs a swing no energy. What is newly lent starts at rest, so
// lending makes none.
#include "dynamics/solver/joints/mechanism.hpp"

namespace rv::sim {

/// For each part and axis, the inertia with which it would ring by a radian in a substep.
void Mechanism::findNeeds() {
    std::fill(needs_.begin(), needs_.end(), Six{});
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        const Coupling& coupling = couplings_[index];
        const RowSystem::Link& link = system_.links[index];
        const Load sum = sumOf(link);
        const double pull = length(sum.force) * substep_, twist = length(sum.torque) * substep_;
        const bool swings = link.firstRow < link.endRow && rows_[link.firstRow].way == JointRow::Way::between;
        // A taut line also pulls its ends sideways, the more the shorter it is.
        const double sideways = swings && system_.rows[link.firstRow].impulse < 0 && coupling.distance > 0
                                    ? 2 * pull / coupling.distance
                                    : 0;
        const auto add = [&](std::uint32_t node, Vec3 arm, double beyond) {
            const Vec3 size = absEach(arm);
            const Vec3 lever =
                Vec3{size.y + size.z, size.z + size.x, size.x + size.y} + Vec3{1, 1, 1} * beyond;
            addScaled(needs_[node],
                      sixOf({sideways, sideways, sideways},
                            lever * pull + multiplyEach(lever, lever) * sideways + Vec3{twist, twist, twist}),
                      1);
        };
        add(link.a, coupling.armA, 0);
        add(link.b, coupling.armB, swings ? 0 : coupling.distance);
    }
}

/// Within a substep, when a jerk has made far more tension than was provided for.
bool Mechanism::raiseSteadying() {
    bool lacks = false;
    for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
        const Part& part = parts_[node];
        for (std::size_t i = 0; i < 6; ++i) {
            lacks = lacks ||
                    needs_[node][i] > tuning::joints.greatestLack * (part.inertia[i] + part.steadying[i]);
        }
    }
    for (std::uint32_t node = 0; lacks && node < system_.freeCount(); ++node) {
        Part& part = parts_[node];
        for (std::size_t i = 0; i < 6; ++i) {
            part.steadying[i] = std::max(part.steadying[i], needs_[node][i] - part.inertia[i]);
        }
    }
    if (lacks) {
        setMasses();
    }
    return lacks;
}

/// Between substeps. It falls by halves, since one jerk often follows another.
void Mechanism::renewSteadying() {
    for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
        Part& part = parts_[node];
        for (std::size_t i = 0; i < 6; ++i) {
            const double before = part.steadying[i];
            part.steadying[i] = std::max(before / 2, needs_[node][i] - part.inertia[i]);
            part.settled[i] = std::min(before, part.steadying[i]);
        }
    }
}

void Mechanism::setMasses() {
    for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
        const Part& part = parts_[node];
        const Vec3 moments = angularOf(part.inertia) + angularOf(part.steadying);
        const Mat3 axes = toMatrix(part.orientation);
        RowSystem::Node& solved = system_.nodes[node];
        solved.mass = part.inertia[0] + part.steadying[0];
        solved.inertia = Mat3{axes.x * moments.x, axes.y * moments.y, axes.z * moments.z} * transposed(axes);
        solved.leastMoment = smallest(moments);
    }
    system_.invalidate();
}

/// Loads and contacts have changed only the body's own velocity. This shares that with what it was lent.
Six Mechanism::steadyingImpulse(std::uint32_t node, bool pushing) const {
    const Part& part = parts_[node];
    if (part.steadying == Six{}) {
        return {};
    }
    const auto momentumOf = [&part](const Six& inertia, const Six& velocity) {
        const Vec3 spin = unrotate(part.orientation, angularOf(velocity));
        return sixOf(linearOf(velocity) * inertia[0],
                     rotate(part.orientation, multiplyEach(angularOf(inertia), spin)));
    };
    // What is lent lags a little, which damps a ringing and hardly touches a swing.
    Six lent = part.before;
    if (pushing) {
        addScaled(lent, part.before, -tuning::joints.steadyingLag);
        addScaled(lent, part.earlier, tuning::joints.steadyingLag);
    }
    Six impulse = momentumOf(pushing ? part.settled : part.steadying, lent);
    addScaled(impulse, momentumOf(part.steadying, system_.nodes[node].velocity), -1);
    return impulse;
}

} // namespace rv::sim
