// The arithmetic of the contact solver, on batches. job.hpp explains the method.
#pragma once

#include "dynamics/solver/batches.hpp"

#include <span>

namespace rv::sim {

/// The bodies of a step, by slot.
struct SlotView {
    BodyRecord* velocity = nullptr;
    BodyRecord* unopposed = nullptr;    ///< The velocity without this substep's contact impulses.
    BodyRecord* displacement = nullptr; ///< Since the start of the step.
    /// The diagonal of the inverse inertia, the inverse mass as `extra`, then the tensor's xy, xz and yz.
    const BodyRecord* mobility = nullptr;
    BodyBatch* batches = nullptr;
    std::uint32_t firstFree = 0; ///< Slots below it are only read.

    float substep = 0; ///< s
};

enum class ContactPass : std::uint8_t {
    prepare,   ///< Turns each row's `leverA` and `leverB` from arms into torques, and works out the masses.
    warmStart, ///< Books the impulses of the last step, so that the first substep begins with them.
    push,      ///< Stops approach and pushes out overlap.
    relax,     ///< Takes back the speed that pushing out gave, then applies bounce and friction.
};

enum class BodyPass : std::uint8_t {
    accelerateFirst, ///< As accelerate, with half a substep of the gyroscopic term.
    accelerate,      ///< Applies loads, the gyroscopic term, and the impulses of the last substep again.
    move,
    finish, ///< The other half substep of the gyroscopic term.
};

void runContactPass(ContactPass pass, const SlotView& slots, std::span<ContactBatch> batches);

/// On the slots from `begin` to `end`, both multiples of batchWidth.
void runBodyPass(BodyPass pass, const SlotView& slots, std::uint32_t begin, std::uint32_t end);

} // namespace rv::sim
