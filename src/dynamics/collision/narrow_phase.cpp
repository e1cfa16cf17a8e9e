#include "dynamics/collision/narrow_phase.hpp"

#include "core/parallel.hpp"
#include "dynamics/collision/manifold.hpp"
#include "dynamics/collision/prefetch.hpp"

#include <utility>

namespace rv::sim {
namespace {

constexpr std::size_t collidersPerTask = 64;
/// The share of the smaller one's size from which an overlap at time 0 is a mistake worth a warning.
constexpr double deepOverlap = 0.2;

void forgetTouch(Pair& pair) {
    pair.manifolds.clear();
    pair.reusable = pair.parting = pair.crumbling = false;
    pair.allowance = 0;
}

enum class PairState : std::uint8_t { apart, unchanged, unknown };

/// What the last measurement and the motion since then tell.
PairState recall(const Encounter& encounter, const Pair& pair) {
    const Vec3 axis = pair.axis.as<double>();
    const Vec3 moved = encounter.b.frame.position - encounter.a.frame.position - pair.offset;
    const double turned = encounter.a.odometer + encounter.b.odometer - pair.odometer;
    if (pair.gap + dot(axis, moved) - turned - encounter.closingAlong(axis) > encounter.range()) {
        return PairState::apart;
    }
    const bool unchanged = pair.reusable && encounter.deflection == 0 &&
                           turned + encounter.wobble < encounter.tolerances.reuseTurn() &&
                           length(moved) + turned + encounter.travel() < encounter.tolerances.reuse();
    return unchanged ? PairState::unchanged : PairState::unknown;
}

/// The one of the two that an impact has chipped off the other, if any.
const Collider* chipOf(const Encounter& encounter) {
    const Collider& chip =
        encounter.a.crumblingForce < encounter.b.crumblingForce ? encounter.a : encounter.b;
    const Collider& parent = &chip == &encounter.a ? encounter.b : encounter.a;
    return chip.kin == parent.kin && chip.crumblesUntil > 0 && parent.bonded &&
                   parent.crumblingForce > chip.crumblingForce
               ? &chip
               : nullptr;
}

void prefetchShape(const ConvexShape* shape, bool withFaces) {
    if (shape != nullptr) {
        prefetchAll(shape->vertices);
        if (withFaces) {
            prefetchAll(shape->firstLink);
            prefetchAll(shape->corners);
        }
    }
}

} // namespace

/// Sorts the pairs of a run of colliders first and works on them after, so it can fetch ahead.
class NarrowPhase::Task {
public:
    std::vector<Contact> contacts;
    std::vector<DeepOverlap> deepOverlaps;
    std::vector<BroadPhase::Link> parted;

    void run(const NarrowPhase& phase, std::span<const std::uint32_t> owners) {
        phase_ = &phase;
        unchanged_.clear();
        unknown_.clear();
        for (std::size_t i = 0; i < owners.size(); ++i) {
            prefetchPairsAfter(owners, i);
            sortPairs(owners[i]);
        }
        for (const Job& job : unchanged_) {
            listContacts(encounterOf(job), job);
        }
        for (std::size_t i = 0; i < unknown_.size(); ++i) {
            const Job& next = unknown_[std::min(i + 1, unknown_.size() - 1)];
            prefetchShape(phase.colliders_[next.pair->a].convex, !next.pair->manifolds.empty());
            prefetchShape(phase.colliders_[next.b].convex, !next.pair->manifolds.empty());
            measure(unknown_[i]);
        }
    }

private:
    struct Job {
        std::uint32_t b = 0;
        Pair* pair = nullptr;
        Arrival arrival = Arrival::moved; ///< Of the pair, the first time that it is looked at.
    };

    Encounter encounterOf(const Job& job) const {
        return {phase_->colliders_[job.pair->a], phase_->colliders_[job.b], phase_->horizon_};
    }

    /// The pairs must have arrived before they can name the colliders to fetch.
    void prefetchPairsAfter(std::span<const std::uint32_t> owners, std::size_t i) const {
        const std::size_t last = owners.size() - 1;
        prefetchAll(phase_->broadPhase_.pairsOf(owners[std::min(i + 3, last)]));
        const std::uint32_t next = owners[std::min(i + 1, last)];
        for (const Pair& pair : phase_->broadPhase_.pairsOf(next)) {
            if (phase_->broadPhase_.pathsCross(pair.a, next)) {
                prefetchBytes(&phase_->colliders_[pair.a], offsetof(Collider, frame) + sizeof(Vec3));
            }
        }
    }

    Arrival arrivalOf(std::uint32_t collider) const {
        return phase_->looking_.contains(collider) ? phase_->colliders_[collider].arrival : Arrival::moved;
    }

    void sortPairs(std::uint32_t b) {
        const NarrowPhase& phase = *phase_;
        const bool looks = phase.looking_.contains(b);
        for (Pair& pair : phase.broadPhase_.pairsOf(b)) {
            if (pair.listedInRound == phase.round_ || !(looks || phase.looking_.contains(pair.a))) {
                continue;
            }
            if (phase.broadPhase_.pathsMeet(pair.a, b)) {
                meetPair(b, pair);
            } else if (!phase.broadPhase_.roomsMeet(pair.a, b)) {
                parted.emplace_back(b, pair.a);
            } else if (pair.acquainted) {
                pair = {.a = pair.a};
            }
        }
    }

    /// Two that have been passing through each other keep any overlap that they have when that ends.
    void meetPair(std::uint32_t b, Pair& pair) {
        if (phase_->exemptions_.cover(phase_->colliders_[pair.a], phase_->colliders_[b])) {
            if (!pair.exempt) {
                pair = {.a = pair.a, .acquainted = true, .exempt = true};
            }
        } else if (std::exchange(pair.exempt, false)) {
            sortPair({b, &pair, Arrival::appeared});
        } else {
            const bool isNew = !std::exchange(pair.acquainted, true);
            sortPair({b, &pair, isNew ? std::max(arrivalOf(b), arrivalOf(pair.a)) : Arrival::moved});
        }
    }

    void sortPair(const Job& job) {
        const Encounter encounter = encounterOf(job);
        const bool remote = encounter.isRemote() || !encounter.a.solid || !encounter.b.solid;
        const PairState state = remote ? PairState::apart : recall(encounter, *job.pair);
        if (state == PairState::apart) {
            forgetTouch(*job.pair);
            return;
        }
        (state == PairState::unchanged ? unchanged_ : unknown_).push_back(job);
        prefetchAll(job.pair->manifolds);
        prefetch(&encounter.a);
        if (state == PairState::unknown && encounter.a.convex != nullptr) {
            prefetch(encounter.a.convex);
        }
    }

    void measure(const Job& job) {
        const Encounter encounter = encounterOf(job);
        Pair& pair = *job.pair;
        const PatchFinder::Result found = finder_.find(encounter, pair);
        renewManifolds(found.patches, pair.manifolds, spare_);
        pair.axis = found.axis.as<float>();
        pair.gap = found.gap;
        pair.offset = encounter.b.frame.position - encounter.a.frame.position;
        pair.odometer = encounter.a.odometer + encounter.b.odometer;
        // The point of contact moves over a round surface, so no anchor there lasts.
        pair.reusable = found.complete && !encounter.a.round && !encounter.b.round;
        if (pair.manifolds.empty()) {
            forgetTouch(pair);
        } else {
            listContacts(encounter, job);
        }
    }

    void listContacts(const Encounter& encounter, const Job& job) {
        Pair& pair = *job.pair;
        float depth = 0;
        for (Manifold& manifold : pair.manifolds) {
            depth = std::max(depth, -placeManifold(manifold, encounter));
        }
        const Collider* chip = chipOf(encounter);
        pair.crumbling = chip != nullptr &&
                         (chip->crumblesUntil > phase_->time_ || (pair.crumbling && depth > pair.allowance));
        settleOverlap(encounter, job.arrival, depth, pair);
        if (chip != nullptr && !pair.crumbling) {
            const auto easing = static_cast<float>(tuning::bonds.easingSlops * encounter.tolerances.slop);
            pair.allowance = std::clamp(depth - easing, 0.0F, pair.allowance);
        }
        const float loadShare = std::min(encounter.a.loadShare, encounter.b.loadShare);
        for (Manifold& manifold : pair.manifolds) {
            if (loadShare < 1) {
                scaleForces(manifold, loadShare);
            }
            for (Manifold::Point& point : manifold.points) {
                point.separation += pair.allowance;
            }
            Contact contact = describeContact(manifold, encounter);
            if (contact.count > 0) {
                contact.a = pair.a;
                contact.b = job.b;
                contact.parting = pair.parting;
                contact.strongest = pair.crumbling ? chip->crumblingForce : contact.strongest;
                contacts.push_back(contact);
                pair.listedInRound = phase_->round_;
            }
        }
    }

    /// Shards of one thing may keep the overlap that they were born with. Any others have to part.
    void settleOverlap(const Encounter& encounter, Arrival arrival, float depth, Pair& pair) {
        bool keeps = arrival == Arrival::appeared;
        if (arrival == Arrival::started) {
            const std::vector<Piece>& pieces = phase_->model_.pieces;
            const std::uint32_t a = encounter.a.piece;
            const std::uint32_t b = encounter.b.piece;
            const bool siblings =
                a < pieces.size() && pieces[a].body == pieces[b].body && pieces[a].shape != pieces[b].shape;
            const bool deep = depth > deepOverlap * encounter.size * (siblings ? 3 : 1);
            keeps = siblings && !deep;
            pair.parting = !keeps;
            if (deep) {
                deepOverlaps.emplace_back(std::min(a, b), std::max(a, b));
            }
        }
        pair.allowance = keeps || pair.crumbling ? depth : std::min(pair.allowance, depth);
        pair.parting = pair.parting && depth >= encounter.tolerances.slop;
    }

    const NarrowPhase* phase_ = nullptr;
    std::vector<Job> unchanged_, unknown_;
    PatchFinder finder_;
    std::vector<Manifold> spare_;
};

NarrowPhase::NarrowPhase(const Model& model, std::span<const Collider> colliders, BroadPhase& broadPhase,
                         const Exemptions& exemptions)
    : model_(model), colliders_(colliders), broadPhase_(broadPhase), exemptions_(exemptions),
      looking_(colliders.size()), owning_(colliders.size()) {}

NarrowPhase::~NarrowPhase() = default;

void NarrowPhase::beginRound(double time, double horizon) {
    time_ = time;
    ++round_;
    horizon_ = horizon;
}

void NarrowPhase::addContacts(std::span<const std::uint32_t> lookers, std::vector<Contact>& contacts) {
    looking_.clear();
    owning_.clear();
    for (const std::uint32_t index : lookers) {
        looking_.insert(index);
        owning_.insert(index);
        for (const std::uint32_t b : broadPhase_.partnersOf(index)) {
            owning_.insert(b);
        }
    }
    owning_.listInto(owners_);

    const std::size_t taskCount = (owners_.size() + collidersPerTask - 1) / collidersPerTask;
    tasks_.resize(std::max(tasks_.size(), taskCount));
    parallelFor(owners_.size(), collidersPerTask, [this](std::size_t begin, std::size_t end) {
        tasks_[begin / collidersPerTask].run(*this, std::span(owners_).subspan(begin, end - begin));
    });

    for (Task& task : std::span(tasks_).first(taskCount)) {
        contacts.insert(contacts.end(), task.contacts.begin(), task.contacts.end());
        deepOverlaps_.insert(deepOverlaps_.end(), task.deepOverlaps.begin(), task.deepOverlaps.end());
        for (const BroadPhase::Link& link : task.parted) {
            broadPhase_.removePair(link);
        }
        task.contacts.clear();
        task.deepOverlaps.clear();
        task.parted.clear();
    }
}

} // namespace rv::sim
