#include "dynamics/step/easing.hpp"

#include "core/parallel.hpp"

namespace rv::sim {
namespace {

constexpr double visibleOverlap = tuning::touch.visibleOverlap;
constexpr std::size_t bodiesPerEasingTask = 64;

struct Overlap {
    BodyId a = 0, b = 0;
    Vec3 wayOut; ///< m by which B is to move against A, ...
    Vec3 bend;   ///< ... from where the bends of their paths had it.
};

bool isCrashing(const State& state, const Island& island, double step) {
    return std::any_of(island.edges.begin(), island.edges.end(), [&](const Edge& edge) {
        return edge.kind == Edge::Kind::contact &&
               state.moment.constraints.contacts[edge.index].approach * step > visibleOverlap;
    });
}

/// Calls `visit(other, pair, ownIsB)` for each collider whose path meets that of `own`.
template <typename Visit>
void forEachMet(State& state, const Collider& own, Visit visit) {
    const std::uint32_t index = state.colliders.indexOf(own);
    state.broadPhase.forEachPair(index, [&](const PairSlot& slot, std::uint32_t b) {
        if (slot.pair) {
            visit(state.colliders.all()[b == index ? slot.a : b], *slot.pair, b == index);
        }
    });
}

/// Looks at the end of one step.
class OverlapFinder {
public:
    OverlapFinder(State& state, std::uint32_t level)
        : state_(state), step_(state.clock.lengthOf(level)), end_(state.clock.endOf(level)) {}

    void addOverlapsOf(BodyId id, std::vector<Overlap>& overlaps) const {
        if (!state_.agenda.hasPath(id) || (state_.agenda.bendOf(id) == Vec3{} && !strays(id))) {
            return;
        }
        state_.bodies.forEachCollider(id, [&](const Collider& own) {
            const Frame ownFrame = frameAtEnd(own);
            forEachMet(state_, own, [&](const Collider& other, const Pair& pair, bool ownIsB) {
                if (!isForeseen(other, id)) {
                    return;
                }
                const Frame otherFrame = frameAtEnd(other);
                const Vec3 wayOut = ownIsB ? wayOutOf(other, otherFrame, own, ownFrame, pair)
                                           : -wayOutOf(own, ownFrame, other, otherFrame, pair);
                if (wayOut != Vec3{}) {
                    overlaps.push_back({other.body, id, wayOut,
                                        state_.agenda.bendOf(id) - state_.agenda.bendOf(other.body)});
                }
            });
        });
    }

private:
    /// Whether its surface ends far from where contacts, which know only straight lines, expected it.
    bool strays(BodyId id) const {
        const Motion start = state_.bodies.motion(id);
        const auto [end, turn] = state_.agenda.onPath(id, start, end_);
        const double offTurn = length(turn - start.angularVelocity * step_) + lengthSquared(turn) / 2;
        return length(end.position - start.position - start.velocity * step_) +
                   state_.bodies.reach[id] * offTurn >
               visibleOverlap;
    }

    /// Whether it is known where `other` will be when the step of `id` ends.
    bool isForeseen(const Collider& other, BodyId id) const {
        if (other.body == id || other.mesh != nullptr || !other.solid) {
            return false;
        }
        return state_.agenda.hasPath(other.body)
                   ? !state_.agenda.endsBefore(other.body, id)
                   : !state_.bodies.isAwake(other.body) ||
                         state_.bodies.motions.departure(other.body) <= state_.clock.now();
    }

    Frame frameAtEnd(const Collider& collider) const {
        if (!state_.agenda.hasPath(collider.body)) {
            return collider.frameAfter(step_);
        }
        const Motion end =
            state_.agenda.onPath(collider.body, state_.bodies.motion(collider.body), end_).motion;
        return {end.position + rotate(end.orientation, collider.offset),
                toMatrix(end.orientation * collider.mount)};
    }

    /// What they overlapped by before this step is left to their contact.
    static Vec3 wayOutOf(const Collider& a, const Frame& frameA, const Collider& b, const Frame& frameB,
                         const Pair& pair) {
        if (pair.exempt || pair.crumbling || pair.gap == -infinity) {
            return {};
        }
        const double least = std::min(-visibleOverlap, pair.gap);
        const Frame place = frameA.toInner(frameB);
        SeparationHint hint = pair.hint;
        const Separation found = a.convex == nullptr
                                     ? findHeight(*b.convex, place, hint)
                                     : findSeparation(*a.convex, *b.convex, place,
                                                      Tolerances(std::min(a.size, b.size)), least, hint);
        return found.distance < least ? frameA.rotation * found.normal * (least - found.distance) : Vec3{};
    }

    State& state_;
    double step_, end_; ///< s
};

/// As much of `shift` as a body's path can take: none towards scenery that it touches, and in all too little
/// to take its centre through any that it does not.
Vec3 safeBendOf(State& state, BodyId id, Vec3 shift) {
    std::vector<Vec3> normals;
    double most = infinity;
    state.bodies.forEachCollider(id, [&](const Collider& own) {
        most = std::min(most, own.convex->innerRadius / 2);
        forEachMet(state, own, [&](const Collider& other, const Pair& pair, bool ownIsB) {
            if (!state.bodies.isAwake(other.body)) {
                for (const Manifold& manifold : pair.manifolds) {
                    normals.push_back(manifold.normal.as<double>() * (ownIsB ? 1 : -1));
                }
            }
        });
    });
    for (const Vec3 normal : normals) {
        shift -= normal * std::min(0.0, dot(shift, normal));
    }
    const bool isWedged = std::any_of(normals.begin(), normals.end(), [shift](Vec3 normal) {
        return dot(shift, normal) < -tuning::touch.grazeSlope * length(shift);
    });
    const double room = std::max(0.0, most - length(state.agenda.bendOf(id)));
    return isWedged ? Vec3{} : normalized(shift) * std::min(length(shift), room);
}

/// Returns the bodies whose paths it bent, ascending.
std::vector<BodyId> easeOnce(State& state, const OverlapFinder& finder, std::span<const BodyId> ids) {
    const std::vector<Overlap> overlaps = parallelCollect<Overlap>(
        ids.size(), bodiesPerEasingTask,
        [&](std::size_t i, std::vector<Overlap>& found) { finder.addOverlapsOf(ids[i], found); });
    Agenda& agenda = state.agenda;
    std::vector<BodyId> bent;
    const auto bend = [&](BodyId id, BodyId other, Vec3 way) {
        // Ties would only pull it back.
        if (agenda.share(id, ids[0]) && agenda.hasPath(id) && !state.ties.anyOn(id)) {
            agenda.bend(id, safeBendOf(state, id, way * state.bodies.shareOfBlow(id, other)));
            bent.push_back(id);
        }
    };
    // In turn, since two bodies may have found the same overlap, or overlap in several places.
    for (const auto& [a, b, wayOut, bendBefore] : overlaps) {
        const Vec3 done = agenda.bendOf(b) - agenda.bendOf(a) - bendBefore;
        const Vec3 left = wayOut * std::max(0.0, 1 - dot(done, wayOut) / lengthSquared(wayOut));
        bend(a, b, -left);
        bend(b, a, left);
    }
    std::sort(bent.begin(), bent.end());
    bent.erase(std::unique(bent.begin(), bent.end()), bent.end());
    return bent;
}

} // namespace

void easeOverlaps(State& state, const Island& island) {
    if (!isCrashing(state, island, state.clock.lengthOf(island.pace.level))) {
        return;
    }
    const OverlapFinder finder(state, island.pace.level);
    std::vector<BodyId> bent = easeOnce(state, finder, island.bodies);
    for (unsigned round = 1; round < tuning::touch.easingRounds && !bent.empty(); ++round) {
        bent = easeOnce(state, finder, bent);
    }
}

} // namespace rv::sim
