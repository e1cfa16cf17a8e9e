// A spring between two rigid nodes, and the tiny motions that strain it.
#pragma once

#include "core/force.hpp"

namespace rv::sim {

/// A small turn of a node, and the shift that its motion would give the origin. Loads are about the origin
/// too.
struct Shift {
    Vec3 move, turn;

    Vec3 at(Vec3 point) const { return move + cross(turn, point); }
};

/// In floats, since a large lattice is bound by the speed of memory.
struct Spring {
    Vec3f center;
    float stiffness = 0; ///< Against a shift of its centre in any direction.
    Vec3f diagonal, off; ///< Against a turn: a symmetric matrix, whose xy, xz and yz are `off`.

    static Spring at(Vec3 center, double stiffness, const Mat3& turn) {
        // Rounding must not leave a way to turn that it does not resist.
        const double least = 2e-7 * (turn.x.x + turn.y.y + turn.z.z);
        return {center.as<float>(), static_cast<float>(stiffness),
                Vec3{turn.x.x + least, turn.y.y + least, turn.z.z + least}.as<float>(),
                Vec3{turn.x.y, turn.x.z, turn.y.z}.as<float>()};
    }

    Mat3 turnStiffness() const { return Mat3::symmetric(diagonal.as<double>(), off.as<double>()); }

    /// The force at its centre and the torque with which it resists `strain`.
    Load resist(const Shift& strain) const {
        return {strain.at(center.as<double>()) * stiffness, turnStiffness() * strain.turn};
    }
};

/// Springs that act side by side, as moments about the origin, which simply add up.
class SpringSum {
public:
    SpringSum() = default;
    explicit SpringSum(const Spring& spring)
        : stiffness_(spring.stiffness), lever_(spring.center.as<double>() * stiffness_),
          diagonal_(spring.diagonal.as<double>()), off_(spring.off.as<double>()) {
        addArm(spring.center.as<double>(), 1);
    }

    void operator+=(const SpringSum& other) {
        stiffness_ += other.stiffness_;
        lever_ += other.lever_;
        diagonal_ += other.diagonal_;
        off_ += other.off_;
    }

    /// The one spring that does the work of all.
    Spring whole() const {
        if (!(stiffness_ > 0)) {
            return {};
        }
        const Vec3 center = lever_ * (1 / stiffness_);
        SpringSum own = *this;
        own.addArm(center, -1);
        return Spring::at(center, stiffness_, Mat3::symmetric(own.diagonal_, own.off_));
    }

private:
    /// The parallel-axis theorem.
    void addArm(Vec3 center, double sign) {
        const Vec3 lever = lever_ * sign, squares = multiplyEach(lever, center);
        diagonal_ += Vec3{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y};
        off_ -= Vec3{lever.x * center.y, lever.x * center.z, lever.y * center.z};
    }

    double stiffness_ = 0;
    Vec3 lever_, diagonal_, off_;
};

} // namespace rv::sim
