// All that changes as a model is simulated. The stages of a step, in stages.hpp, work on this and keep
// nothing of their own.
#pragma once

#include "core/events.hpp"
#include "dynamics/bonds/bonds.hpp"
#include "dynamics/collision/narrow_phase.hpp"
#include "dynamics/report/impact_log.hpp"
#include "dynamics/solver/solver.hpp"
#include "dynamics/step/agenda.hpp"

namespace rv::sim {

/// How long a body has kept still, and who sleeps with it.
struct Rest {
    Vec3 position; ///< Where it was when it last strayed ...
    Quat orientation;
    double since = 0; ///< ... and when (s).
    BodyId next = 0;  ///< Bodies that sleep together form a ring.
};

/// A crack whose bonds have yielded. See bonds/hinge.hpp.
struct Hinge {
    std::array<TieId, 2> welds{};
    double partingAngle = 0, partingSlip = 0; ///< rad and m
    std::vector<std::uint32_t> bonds{};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> teeth{}; ///< Pieces that pass through each other.
};

/// How far `settle_by` has got with a body.
struct Braking {
    double time = 0;             ///< s at which it was last braked.
    double speed = 0;            ///< m/s of its surface after its last step.
    double seenAt = 0;           ///< s at which that step ended.
    double livelyAt = -infinity; ///< s at which it last moved fast for its size.
    double slowSince = infinity; ///< s from which that speed has been too low to see.
};

/// What the stages of one moment hand on to each other.
struct Moment {
    explicit Moment(std::size_t bodyCount, std::size_t colliderCount)
        : lookers(bodyCount), searchers(colliderCount), tiedBodies(bodyCount), islands(bodyCount),
          slotOf(bodyCount) {}

    std::vector<BodyId> due; ///< Those that need a step from now. At the start of a tick, all are left out.
    IndexSet lookers;        ///< The bodies whose contacts are yet to be found.
    IndexSet searchers;      ///< The colliders whose pairs are yet to be found.
    IndexSet tiedBodies;     ///< Working memory.
    std::vector<TieId> ties; ///< Those of the bodies that are due, ascending.
    std::vector<TieId> snapped; ///< The joints that broke in the steps which stand.
    Constraints constraints;
    std::vector<Edge> edges;
    Islands islands;
    std::vector<bool> rejected; ///< For each island: its step must be solved again.
    std::uint32_t attempts = 0; ///< At solving, so far.
    std::vector<std::uint32_t> slotOf;
};

struct State {
    /// The model must outlive this. `keepEvents` fills History::events.
    State(const Model& scene, bool keepEvents);

    const Model& model;
    Flight flight;
    Clock clock;
    History history;
    Colliders colliders;
    Bonds bonds;
    Bodies bodies;
    Ties ties;
    std::vector<Hinge> hinges; ///< In the order of their welds.
    BroadPhase broadPhase;
    NarrowPhase narrowPhase;
    Solver solver;
    Agenda agenda;
    ImpactLog impacts;
    Moment moment;

    std::vector<Braking> brakings; ///< Empty until `settle_by` begins to act.
    std::vector<Rest> rests; ///< Empty while there can be no edges, with nothing to collide and no ties.
    std::vector<double> stopTimes;    ///< s at which the kill plane stopped each piece, or infinity.
    std::vector<BodyId> keyframed;    ///< Those that were keyframed at the start of the tick.
    std::vector<std::uint8_t> driven; ///< For each body: it is keyframed, and its track moves in this tick.
    /// For each body, its collider if it has but one and has looked about it before; otherwise noCollider.
    std::vector<std::uint32_t> soleCollider;
    /// For each body, the time (s) until which it is known to stay in its room, if it goes on flying.
    std::vector<double> inRoomUntil;
    std::vector<std::uint64_t> placedAt; ///< For each collider, the moment at which it was last placed.
    FlightBatch someFlyers;              ///< Working memory.

    static constexpr std::uint32_t noCollider = ~0U;

    bool canHaveEdges() const { return !rests.empty(); }

    /// Whether a body is awake, stands at the present moment and has no step from it yet.
    bool isDue(BodyId id) const {
        return bodies.isAwake(id) && !agenda.has(id) &&
               (clock.startsTick() || bodies.motions.departure(id) >= clock.now());
    }
};

} // namespace rv::sim
