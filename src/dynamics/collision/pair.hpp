// What is remembered, from step to step, of two colliders that are near each other.
//
// Of the two, B is the smaller and is always convex. A may also be a mesh or the ground.
#pragma once

#include "dynamics/collision/patch.hpp"

#include <array>
#include <memory>
#include <vector>

namespace rv::sim {

/// Up to four points of contact that share a normal.
struct Manifold {
    struct Point {
        Vec3f anchor;    ///< On B, in its frame.
        float level = 0; ///< Of A's surface there, along the normal in A's frame.

        Vec3f arm;            ///< From the centre of mass of B's body, in world axes.
        float separation = 0; ///< m at the start of the step.
        float force = 0;      ///< N at the end of the last step, from which the solver starts.
    };

    Vec3f localNormal;    ///< In A's frame.
    float time = 0;       ///< s into the step at which the points are expected to meet as they are anchored.
    Vec3f normal;         ///< From A to B, in world axes.
    Vec3f between;        ///< From the centre of mass of A's body to that of B's, at `time`.
    Vec3f friction;       ///< N on B at the end of the last step ...
    Vec3f torque;         ///< ... and N m against twisting and rolling.
    bool pressed = false; ///< Carried an impulse in the last step.
    std::uint32_t count = 0;
    std::array<Point, maxContactPoints> points;
};

/// Of two colliders whose paths meet.
struct Pair {
    // The last measurement. With how far the two have moved since, it bounds their distance now.
    double gap = -infinity; ///< m along `axis`.
    Vec3 offset;            ///< From A's origin to B's.
    double odometer = 0;    ///< The sum of the two.
    Vec3f axis;             ///< From A to B, in world axes.

    bool exempt = false;    ///< When it was last looked at, the two passed through each other.
    bool parting = false;   ///< They began inside each other and are on their way out.
    bool crumbling = false; ///< One is a fresh chip, whose corners are giving way against its parent.
    bool reusable = false;  ///< `manifolds` holds all points within the margin, as last measured.
    /// m of overlap that shards were born with, or have crumbled by. It is not pushed out, so they do not
    /// pop.
    float allowance = 0;
    std::vector<Manifold> manifolds; ///< More than one only against a mesh.
    SeparationHint hint;
};

/// Two colliders whose rooms meet, or lately did, in the list of their B. Most never come nearer, so it is
/// kept small.
struct PairSlot {
    std::uint32_t a = 0;
    std::uint32_t listedInRound = 0; ///< The last round of detection that gave it a contact.
    std::unique_ptr<Pair> pair{};    ///< Null until their paths meet, and once those part.
};

/// A manifold that takes part in this step.
struct Contact {
    Manifold* manifold = nullptr;
    std::uint32_t a = 0, b = 0; ///< Colliders.
    std::uint32_t bodyA = 0, bodyB = 0;
    float gap = 0;          ///< m. The least separation.
    float approach = 0;     ///< m/s of the fastest point that will arrive within the step, or else 0.
    float arrival = 0;      ///< s until it does.
    float size = 0;         ///< m. That of the smaller collider.
    float spin = 0;         ///< rad/s of the faster.
    std::uint8_t count = 0; ///< The manifold's first points, which are those that may touch.
    float strongest = std::numeric_limits<float>::max(); ///< N with which it can push.
    bool ofChip = false; ///< It is between a chip and what that broke from ...
    bool easing = false; ///< ... and eases the chip out of it.
    bool parting = false;
    bool wasPressed = false; ///< It carried an impulse in the last step.

    // What the solver found, for the whole step.
    bool pressed = false;
    std::array<float, maxContactPoints> pushes{}; ///< N s along the normal, at each point.
    Vec3f friction;                               ///< N s on B.

    /// N s on B, friction included.
    Vec3f impulse() const {
        return manifold->normal * (pushes[0] + pushes[1] + pushes[2] + pushes[3]) + friction;
    }
};

} // namespace rv::sim
