// The integrator's data, laid out for vector lanes, and its entry points.
#pragma once

#include "core/poses.hpp"
#include "dynamics/body/rigid_body.hpp"

#include <array>
#include <optional>

namespace rv::kernel {

/// Bodies in a block: as many doubles as the widest vector holds.
inline constexpr std::size_t blockWidth = 8;
static_assert(columnPadding % blockWidth == 0);

/// A step rate that the kernel is to work out from the spin.
inline constexpr double unknownRate = -1;

using Row = std::array<double, blockWidth>;

struct Vec3Rows {
    Row x{}, y{}, z{};

    Vec3 operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::size_t lane, Vec3 v) {
        x[lane] = v.x;
        y[lane] = v.y;
        z[lane] = v.z;
    }
};

struct QuatRows {
    Vec3Rows xyz;
    Row w{1, 1, 1, 1, 1, 1, 1, 1};

    Quat operator[](std::size_t lane) const { return {xyz.x[lane], xyz.y[lane], xyz.z[lane], w[lane]}; }
    void set(std::size_t lane, Quat q) {
        xyz.set(lane, q.xyz());
        w[lane] = q.w;
    }
};

/// What every body needs. Positions and velocities are kept in the Poses, and advanced in place.
struct alignas(sizeof(Row)) TumbleBlock {
    QuatRows orientation; ///< Of the principal axes.
    Vec3Rows spin;        ///< rad/s, in those axes.
    Vec3Rows coupling;    ///< Euler's equations: spin.x changes at coupling.x spin.y spin.z, and so on round.
    QuatRows mount;       ///< The orientation reported is `orientation * mount`.
    Vec3Rows acceleration; ///< From gravity and constant force.
    Row stepRate{};        ///< Steps a second while torque-free.
    Row departure{infinity, infinity, infinity, infinity, infinity, infinity, infinity, infinity}; ///< s
    Row loaded{}; ///< 1 if its LoadBlock holds anything, else 0.
};

/// What only bodies under torque, drag or damping need. See Resistance.
struct alignas(sizeof(Row)) LoadBlock {
    Row inverseMass{};
    Vec3Rows inverseMoments;
    Vec3Rows torque; ///< Constant, in world axes.
    Vec3Rows drag, spinDrag, vane, lift;
    Row linearDamping{}, angularDamping{};
    Row stiffnessPerSpeed{}, stiffnessPerSpin{};
    Row asks{}; ///< 1 if the body takes Leg::extraLoad even while no force acts, else 0.
};

/// A stretch of time in which no force starts or ends.
struct Leg {
    double from = 0, to = 0; ///< s
    double fixedRate = 0;    ///< Steps a second; 0 chooses them for each body.
    double highestRate = 0;  ///< Steps a second past which a body fails.
    bool euler = false;
    bool forcesAct = false;
    Vec3 wind;
    std::function<Load(std::size_t body, const Motion& motion, double time)> extraLoad;
};

struct Failure {
    std::size_t body = 0;
    bool tooManySteps = false; ///< Else its motion is no longer finite.
};

/// Moves the bodies of `tumbles`, which start at index `first` of `poses`, and stops at the first that fails.
/// It adds the rotation vectors that they sweep to `turns`, and leaves Poses::turn alone.
/// `loads` runs beside `tumbles`; it is read only for loaded bodies, under forces and by Euler's method.
std::optional<Failure> fly(const Leg& leg, std::span<TumbleBlock> tumbles, const LoadBlock* loads,
                           Poses& poses, Vec3Column& turns, std::size_t first);

/// The steps a second that a torque-free body needs. It is the same all along the body's motion.
double tumbleRate(Vec3 coupling, Vec3 spin);

/// The load of the air on a body. All is in the body's axes.
Load airLoad(const Resistance& resistance, Vec3 airspeed, Vec3 spin);

} // namespace rv::kernel
