// What moves as one: a piece alone, or a cluster of bonded pieces.
#pragma once

#include "core/model.hpp"
#include "dynamics/flight/resistance.hpp"

#include <span>
#include <vector>

namespace rv {

/// In world axes.
struct Motion {
    Vec3 position; ///< Of the centre of mass.
    Quat orientation;
    Vec3 velocity;
    Vec3 angularVelocity;
};

/// m, m/s or rad/s past which a motion has blown up.
inline constexpr double blownUp = 1e15;

/// Where a piece sits in its body.
struct Member {
    std::uint32_t piece = 0;
    Vec3 offset;      ///< From the body's centre of mass to the piece's, in the body's axes.
    Quat orientation; ///< From the axes of the piece's shape to the body's.
};

/// A body's axes are its principal axes of inertia, so the full tensor is `moments` and each member's
/// `orientation`.
struct RigidBody {
    double mass = 0;
    Vec3 moments; ///< kg m^2, in no particular order.
    std::vector<Member> members;
    Resistance resistance;

    /// m from its centre to a corner of the box that has its inertia. Unlike a collider's size, it is there
    /// whether or not anything collides.
    double radius() const { return std::sqrt(1.5 * (moments.x + moments.y + moments.z) / mass); }
};

struct MovingBody {
    RigidBody body;
    Motion motion;
};

struct PrincipalAxes {
    Quat axes; ///< From the principal axes to those of the tensor. The identity for a diagonal tensor.
    Vec3 moments;
};

PrincipalAxes principalAxes(const Mat3& inertia);

/// A piece at time 0.
Motion startingMotion(const Piece& piece);

/// Welds `pieces`, which move as `motions` (one for each), into a body with their linear and angular
/// momentum. Parts of a broken body, joined again from `motionOf` each member, therefore carry on as they
/// were moving.
MovingBody joinPieces(const Model& model, std::span<const std::uint32_t> pieces,
                      std::span<const Motion> motions);

/// A piece on its own.
MovingBody bodyOfPiece(const Model& model, std::uint32_t piece, const Motion& motion);

inline Motion motionIn(const Poses& poses, std::size_t i) {
    return {poses.position[i], poses.orientation[i], poses.velocity[i], poses.angularVelocity[i]};
}

inline void setMotion(Poses& poses, std::size_t i, const Motion& motion) {
    poses.position.set(i, motion.position);
    poses.orientation.set(i, motion.orientation);
    poses.velocity.set(i, motion.velocity);
    poses.angularVelocity.set(i, motion.angularVelocity);
}

inline Motion motionOf(const Member& member, const Motion& body) {
    const Vec3 arm = rotate(body.orientation, member.offset);
    return {body.position + arm, body.orientation * member.orientation,
            body.velocity + cross(body.angularVelocity, arm), body.angularVelocity};
}

} // namespace rv
