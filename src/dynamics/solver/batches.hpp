// The solver's working data, laid out for vector instructions.
//
// A batch is always eight wide, whatever the processor. Narrower vectors go through it in several passes, so
// every instruction set does the same arithmetic on the same numbers.
#pragma once

#include "dynamics/collision/patch.hpp"

#include <array>
#include <cstdint>

namespace rv::sim {

inline constexpr std::size_t batchWidth = 8;

/// `count`, rounded up to fill its last batch.
inline std::size_t wholeBatches(std::size_t count) {
    return (count + batchWidth - 1) / batchWidth * batchWidth;
}

struct alignas(32) Wide {
    std::array<float, batchWidth> lane;
};

struct Wide3 {
    Wide x, y, z;

    Vec3f get(std::size_t i) const { return {x.lane[i], y.lane[i], z.lane[i]}; }
    void set(std::size_t i, Vec3f v) {
        x.lane[i] = v.x;
        y.lane[i] = v.y;
        z.lane[i] = v.z;
    }
};

/// Eight numbers of one body, which a batch gathers with two loads.
struct alignas(32) BodyRecord {
    Vec3f linear;
    float extra = 0;
    Vec3f angular;
    float unused = 0;
};

/// Eight bodies in consecutive slots.
struct BodyBatch {
    Wide3 axis; ///< With `scalar`, the orientation.
    Wide scalar;
    Wide3 acceleration;
    Wide3 angularAcceleration;
    Wide3 gyroscopic; ///< Euler's equations: the spin about x changes at `gyroscopic.x` times those about y
                      ///< and z.
};

/// A symmetric matrix, whose xy, xz and yz are `off`.
struct WideTensor {
    Wide3 diagonal, off;
};

/// One direction in which a contact resists being moved.
struct Row {
    Wide3 leverA, leverB; ///< The torque on each body from a unit of impulse.
    Wide mass;            ///< The impulse that changes the speed along the row by 1.
    Wide impulse;         ///< In this substep ...
    Wide total;           ///< ... and over the step.
};

struct PointRow {
    Row row;
    Wide separation;      ///< m, now ...
    Wide startSeparation; ///< ... and at the start of the step.
    Wide spread;          ///< m from the centre of friction.
    Wide rebound;         ///< m/s at which it is to part if it arrives in this substep.
};

/// Eight manifolds, no two of which move the same body. Lanes to spare join slot 0 to itself.
struct ContactBatch {
    static constexpr std::uint32_t noContact = ~0U;

    std::array<std::uint32_t, batchWidth> a, b; ///< Slots.
    std::uint32_t pointCount;                   ///< The most of any lane. Others have rows with no mass.
    bool impact, bouncy, rolling, turning;      ///< Whether any lane needs those parts of the solver.

    Wide3 normal;
    Wide inverseMassA, inverseMassB;
    WideTensor inverseInertiaA, inverseInertiaB;
    Wide stiffness;   ///< 1/s. The speed of push-out for each metre of overlap ...
    Wide fastestPush; ///< ... up to this.
    Wide firmness;    ///< The share of a rigid contact's impulse that a pass applies.
    Wide strongest;   ///< N s that a point can give in a substep.
    Wide lands;       ///< 1 if it is an impact, else 0.
    Wide touched;     ///< Above 0 once it has pushed.
    std::array<PointRow, maxContactPoints> points;

    std::array<Wide3, 2> tangents;
    Wide friction;
    Wide carried; ///< 1 if B was already riding on A, else 0.
    std::array<Row, 2> slide;
    Wide slideCoupling;    ///< Off the diagonal of the mass matrix of the two.
    Wide slideMass;        ///< The least mass in any direction of sliding.
    Wide twistMass, twist; ///< The inertia about the normal, and the N m s in this substep.
    Wide rollingLever;     ///< m
    Wide rollMass;
    std::array<Wide, 2> roll; ///< N m s about the tangents, in this substep.

    Wide restitution;
    Wide bounceThreshold;                           ///< m/s
    Wide pull;                                      ///< m/s^2 at which loads draw the two together.
    std::array<std::uint32_t, batchWidth> contacts; ///< Indices in the step's contacts.
};

} // namespace rv::sim
