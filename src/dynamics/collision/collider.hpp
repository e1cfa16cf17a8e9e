// The things that collide: each convex part of each piece, each piece of mesh scenery, and the ground.
#pragma once

#include "dynamics/collision/convex_shape.hpp"
#include "dynamics/collision/frame.hpp"
#include "dynamics/collision/triangle_mesh.hpp"

#include <map>
#include <optional>

namespace rv::sim {

/// All that `bounds` passes through as it moves by `shift`, and `margin` more.
inline Bounds sweptBounds(const Bounds& bounds, Vec3 shift, double margin) {
    return grown({bounds.low + minEach(shift, {}), bounds.high + maxEach(shift, {})}, margin);
}

/// How a collider came to be among its neighbours, which decides what becomes of any overlap with them.
enum class Arrival : std::uint8_t {
    moved,    ///< It has been moving among them, or has been looked at since it arrived.
    started,  ///< It has stood there since time 0.
    appeared, ///< It broke off something, or grew from nothing.
};

/// The fields that every pair reads come first.
struct alignas(64) Collider {
    float deflection = 0;    ///< m that a blow in this step may take it off its expected path.
    float acceleration = 0;  ///< m/s^2 from gravity and constant force, while it is awake.
    double size = infinity;  ///< m. Between the inner and the outer radius of its piece; sets the tolerances.
    double reach = infinity; ///< m from the frame's origin to the farthest point.
    Vec3 velocity;           ///< Of the frame's origin.
    double sway = 0;   ///< m/s at most by which the origin leaves that line, as it swings round its body.
    double wobble = 0; ///< m/s at most by which turning moves its surface, `sway` included.
    double odometer =
        0; ///< m at most by which turning has moved its surface. Only differences mean anything.
    const ConvexShape* convex = nullptr; ///< The ground has neither a convex shape nor a mesh.
    float bulge = 0;                     ///< That of `convex`.
    bool solid = true;                   ///< False once removed.
    bool supported = false; ///< Its body pressed on something in its last step, or cannot be moved.
    bool round = false;     ///< A sphere or a capsule.
    Arrival arrival = Arrival::started;
    Frame frame;

    Vec3 angularVelocity;
    Vec3 arm;                ///< From its body's centre of mass to the frame's origin.
    double spin = 0;         ///< rad/s; 0 for a lone sphere, which turning does not change.
    std::uint32_t body = 0;  ///< Colliders of one body pass through each other.
    std::uint32_t piece = 0; ///< The number of pieces, for the ground.
    float loadShare = 1;     ///< Scales the remembered forces on it, after its body broke up.
    Surface surface;
    std::uint32_t kin = 0; ///< The body that it was part of at time 0.
    float crumblingForce =
        std::numeric_limits<float>::max(); ///< N with which its parent can push it, until ...
    double crumblesUntil = 0;              ///< ... this time (s).
    std::uint32_t groups = ~0U, collidesWith = ~0U;
    bool movable = false; ///< Contacts can move its body, now or later.
    bool bonded = false;  ///< Its body has other pieces.
    bool keyframed = false;
    bool breaksOff = false; ///< Held fast by nothing but bonds.
    const TriangleMesh* mesh = nullptr;
    double scale = 1;                      ///< Of a keyframed piece. `convex` already has it.
    double plainReach = 0;                 ///< m. `reach` at scale 1.
    Mat3 startRotation = Mat3::identity(); ///< See markStepStart().
    double startOdometer = 0;
    Vec3 offset; ///< Of the frame's origin from its body's centre of mass, in the body's axes ...
    Quat mount;  ///< ... and its turn from those.
    /// m from the frame's origin to the farthest point whose turning changes the shape.
    double turningReach = 0;

    /// Moves the frame's origin to `newArm` from the body's centre at `bodyCenter`.
    void moveTo(Vec3 bodyCenter, Vec3 newArm, const Mat3& rotation);
    /// Marks where it stands as the start of its own step. Any moves until the next mark, which are only made
    /// for others to look at it, leave no trace in the odometer.
    void markStepStart() {
        startRotation = frame.rotation;
        startOdometer = odometer;
    }
    void addToOdometer(double distance);
    /// Takes the velocities of the body, for a step of at most `horizon` seconds.
    void setVelocities(Vec3 linear, Vec3 angular, double horizon);

    /// m that it can fall from its straight path in `time` seconds.
    double dropIn(double time) const { return acceleration * time * time / 2; }
    /// The frame after `time` more seconds at the same velocities.
    Frame frameAfter(double time) const;
    /// Encloses it where it stands, however it turns in the next `time` seconds.
    Bounds boundsWhileTurning(double time) const;
};

/// Owns the shapes. Pieces of one shape and stretch share theirs.
class Colliders {
public:
    /// There are none if nothing that is simulated can meet anything.
    explicit Colliders(const Model& model);

    /// In the order of their pieces, then the ground.
    std::span<Collider> all() { return colliders_; }
    std::span<const Collider> all() const { return colliders_; }
    std::uint32_t indexOf(const Collider& collider) const {
        return static_cast<std::uint32_t>(&collider - colliders_.data());
    }
    std::span<Collider> ofPiece(std::uint32_t piece) {
        return {colliders_.data() + firstOfPiece_[piece], colliders_.data() + firstOfPiece_[piece + 1]};
    }

    /// For a keyframed piece whose track scales it. Returns whether that is a change.
    bool rescale(std::uint32_t piece, double scale);

private:
    struct Geometry {
        std::vector<ConvexShape> parts;
        std::optional<TriangleMesh> mesh;
    };

    void buildGeometries(const Model& model);
    void addPiece(const Piece& piece, std::uint32_t index);

    std::vector<Geometry> geometries_;
    std::vector<std::uint32_t> geometryOfPiece_;
    std::map<std::uint32_t, std::vector<ConvexShape>> rescaled_;
    std::vector<Collider> colliders_;
    std::vector<std::uint32_t> firstOfPiece_;
};

} // namespace rv::sim
