#include "dynamics/collision/narrow_phase.hpp"

#include "core/parallel.hpp"
#include "dynamics/collision/manifold.hpp"
#include "dynamics/collision/prefetch.hpp"

#include <numeric>
#include <utility>

namespace rv::sim {
namespace {

constexpr std::size_t collidersPerTask = 24;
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

/// Triangles have two sides. A piece that is crushed half through one would be found on the wrong side, so it
/// keeps the contacts that it had.
bool isCrushedThrough(const Encounter& encounter, const Pair& pair) {
    return encounter.a.mesh != nullptr &&
           std::any_of(pair.manifolds.begin(), pair.manifolds.end(), [&](const Manifold& manifold) {
               const Vec3 normal = manifold.localNormal.as<double>();
               const Frame place = encounter.a.frame.toInner(encounter.b.frame);
               const double level = manifold.points[0].level;
               const double depth =
                   level - dot(normal, place.toOuter(manifold.points[0].anchor.as<double>()));
               return manifold.pressed && dot(normal, place.position) < level &&
                      depth > encounter.b.convex->innerRadius / 2;
           });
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

/// Draws a chip out of its parent. One that is still inside after a while is locked in, and would be driven
/// from side to side for ever, so it keeps the overlap that it has.
void easeChip(double timeSinceCrumbling, float depth, double slop, Pair& pair) {
    const auto depthLess = [&](double slops) {
        return std::max(0.0F, depth - static_cast<float>(slops * slop));
    };
    pair.allowance = timeSinceCrumbling < tuning::bonds.easingTime
                         ? std::min(pair.allowance, depthLess(tuning::bonds.easingSlops))
                         : std::max(pair.allowance, depthLess(1));
}

/// The steps in which a shape is fetched. Each must have arrived before it can name the next.
enum class Fetch : std::uint8_t { faces, links, vertices, header };

void prefetchShape(Fetch step, const ConvexShape* shape, std::uint32_t vertex, bool withFaces) {
    if (shape == nullptr) {
        return;
    }
    if (step == Fetch::header) {
        prefetchBytes(shape, offsetof(ConvexShape, center));
    } else if (step == Fetch::vertices) {
        prefetchAll(shape->vertices);
        prefetch(shape->firstLink.data(), withFaces ? shape->firstLink.size() : 0);
    } else if (withFaces && step == Fetch::links) {
        prefetchAll(shape->linksOf(vertex));
        prefetchAll(shape->corners);
    } else if (withFaces) {
        for (const ConvexShape::Link& link : shape->linksOf(vertex)) {
            prefetch(&shape->faces[link.face]);
        }
    }
}

} // namespace

struct NarrowPhase::Findings {
    std::vector<Contact> contacts;
    std::vector<DeepOverlap> deepOverlaps;
    std::vector<BroadPhase::Link> parted;
};

/// Works through the pairs of a run of colliders in three passes, each of which fetches ahead for itself.
class NarrowPhase::Task {
public:
    void run(const NarrowPhase& phase, std::span<const std::uint32_t> owners, Findings& findings) {
        phase_ = &phase;
        findings_ = &findings;
        jobs_.clear();
        for (std::size_t i = 0; i < owners.size(); ++i) {
            prefetchAll(phase.broadPhase_.pairsOf(owners[std::min(i + 4, owners.size() - 1)]));
            listMeetings(owners[i]);
        }
        dropThoseApart();
        findings.contacts.reserve(jobs_.size());
        for (std::size_t i = 0; i < jobs_.size(); ++i) {
            prefetchAfter(i);
            if (jobs_[i].state == PairState::unknown) {
                measure(jobs_[i]);
            } else {
                listContacts(encounterOf(jobs_[i]), jobs_[i]);
            }
        }
    }

private:
    struct Job {
        std::uint32_t a = 0, b = 0;
        PairSlot* slot = nullptr;
        Arrival arrival = Arrival::moved; ///< Of the pair, the first time that it is looked at.
        PairState state = PairState::unknown;
    };

    Encounter encounterOf(const Job& job) const {
        return {phase_->colliders_[job.a], phase_->colliders_[job.b], phase_->horizon_};
    }

    const Job& jobAfter(std::size_t i, std::size_t ahead) const {
        return jobs_[std::min(i + ahead, jobs_.size() - 1)];
    }

    void prefetchAfter(std::size_t i) const {
        for (const Fetch step : {Fetch::faces, Fetch::links, Fetch::vertices, Fetch::header}) {
            const Job& job = jobAfter(i, static_cast<std::size_t>(step));
            const Collider &a = phase_->colliders_[job.a], &b = phase_->colliders_[job.b];
            const Pair& pair = *job.slot->pair;
            if (job.state == PairState::unknown) {
                prefetchShape(step, a.convex, pair.hint.vertexA, !pair.manifolds.empty());
                prefetchShape(step, b.convex, pair.hint.vertexB, !pair.manifolds.empty());
            }
            if (step == Fetch::vertices) {
                prefetchAll(pair.manifolds);
                for (const Collider* collider : {&a, &b}) {
                    prefetchBytes(&collider->frame, offsetof(Collider, groups) - offsetof(Collider, frame));
                }
            }
        }
    }

    void listMeetings(std::uint32_t b) {
        const NarrowPhase& phase = *phase_;
        const bool looks = phase.looking_.contains(b);
        const bool tidies = (phase.round_ * 0x9E3779B9U + b * 0x85EBCA6BU) >> 30 == 0; // Now and then.
        const std::span<PairSlot> slots = phase.broadPhase_.pairsOf(b);
        std::size_t count = jobs_.size();
        jobs_.resize(count + slots.size());
        for (PairSlot& slot : slots) {
            if (slot.listedInRound == phase.round_ || !(looks || phase.looking_.contains(slot.a))) {
                continue;
            }
            const bool meets = phase.broadPhase_.pathsMeet(slot.a, b);
            jobs_[count] = {slot.a, b, &slot};
            count += meets ? 1 : 0;
            if (allOf(!meets, slot.pair != nullptr)) {
                slot.pair.reset();
            }
            if (tidies && !meets && !phase.broadPhase_.roomsMeet(slot.a, b)) {
                findings_->parted.emplace_back(b, slot.a);
            }
        }
        jobs_.resize(count);
    }

    void dropThoseApart() {
        constexpr std::size_t lookAhead = 6, hotBytes = offsetof(Collider, frame) + sizeof(Vec3);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < jobs_.size(); ++i) {
            const Job& later = jobAfter(i, lookAhead);
            prefetch(later.slot->pair.get(), later.slot->pair ? 1 : 0);
            prefetchBytes(&phase_->colliders_[later.a], hotBytes);
            prefetchBytes(&phase_->colliders_[later.b], hotBytes);
            Job job = jobs_[i];
            job.state = meetPair(job) ? stateOf(job) : PairState::apart;
            if (job.state == PairState::apart) {
                forgetTouch(*job.slot->pair);
            } else {
                jobs_[kept++] = job;
            }
        }
        jobs_.resize(kept);
    }

    Arrival arrivalOf(std::uint32_t collider) const {
        return phase_->looking_.contains(collider) ? phase_->colliders_[collider].arrival : Arrival::moved;
    }

    /// Returns whether they collide. Two that have been passing through each other keep any overlap that they
    /// have when that ends.
    bool meetPair(Job& job) const {
        std::unique_ptr<Pair>& pair = job.slot->pair;
        if (!pair) {
            pair = std::make_unique<Pair>();
            job.arrival = std::max(arrivalOf(job.a), arrivalOf(job.b));
        }
        const bool exempt = phase_->exemptions_.cover(phase_->colliders_[job.a], phase_->colliders_[job.b]);
        if (exempt != pair->exempt) {
            *pair = {};
            pair->exempt = exempt;
            job.arrival = Arrival::appeared;
        }
        return !exempt;
    }

    PairState stateOf(const Job& job) const {
        const Encounter encounter = encounterOf(job);
        if (encounter.isRemote() || !encounter.a.solid || !encounter.b.solid) {
            return PairState::apart;
        }
        if (isCrushedThrough(encounter, *job.slot->pair)) {
            for (Manifold& manifold : job.slot->pair->manifolds) {
                manifold.time = 0; // They have met.
            }
            return PairState::unchanged;
        }
        return recall(encounter, *job.slot->pair);
    }

    void measure(const Job& job) {
        const Encounter encounter = encounterOf(job);
        Pair& pair = *job.slot->pair;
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
        Pair& pair = *job.slot->pair;
        float depth = 0;
        for (Manifold& manifold : pair.manifolds) {
            depth = std::max(depth, -placeManifold(manifold, encounter));
        }
        const Collider* chip = chipOf(encounter);
        pair.crumbling = chip != nullptr &&
                         (chip->crumblesUntil > phase_->time_ || (pair.crumbling && depth > pair.allowance));
        settleOverlap(encounter, job.arrival, depth, pair);
        if (chip != nullptr && !pair.crumbling && pair.allowance > 0) {
            easeChip(phase_->time_ - chip->crumblesUntil, depth, encounter.tolerances.slop, pair);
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
                contact.a = job.a;
                contact.b = job.b;
                contact.parting = pair.parting;
                contact.strongest = pair.crumbling ? chip->crumblingForce : contact.strongest;
                contact.ofChip = chip != nullptr;
                contact.easing = contact.ofChip && pair.allowance > 0;
                findings_->contacts.push_back(contact);
                job.slot->listedInRound = phase_->round_;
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
                findings_->deepOverlaps.emplace_back(std::min(a, b), std::max(a, b));
            }
        }
        pair.allowance = keeps || pair.crumbling ? depth : std::min(pair.allowance, depth);
        pair.parting = pair.parting && depth >= encounter.tolerances.slop;
    }

    const NarrowPhase* phase_ = nullptr;
    Findings* findings_ = nullptr;
    std::vector<Job> jobs_;
    PatchFinder finder_;
    std::vector<Manifold> spare_;
};

NarrowPhase::NarrowPhase(const Model& model, std::span<const Collider> colliders, BroadPhase& broadPhase,
                         const Exemptions& exemptions)
    : model_(model), colliders_(colliders), broadPhase_(broadPhase), exemptions_(exemptions),
      looking_(colliders.size()), owning_(colliders.size()) {}

void NarrowPhase::beginRound(double time, double horizon) {
    time_ = time;
    ++round_;
    horizon_ = horizon;
}

/// Any more than need be do no harm, so when most colliders look, it takes all.
void NarrowPhase::listOwners(std::span<const std::uint32_t> lookers) {
    if (2 * lookers.size() > colliders_.size()) {
        owners_.resize(colliders_.size());
        std::iota(owners_.begin(), owners_.end(), 0);
        return;
    }
    owning_ = looking_;
    for (const std::uint32_t index : lookers) {
        for (const std::uint32_t b : broadPhase_.partnersOf(index)) {
            owning_.insert(b);
        }
    }
    owning_.listInto(owners_);
}

void NarrowPhase::addContacts(std::span<const std::uint32_t> lookers, std::vector<Contact>& contacts) {
    looking_.clear();
    for (const std::uint32_t index : lookers) {
        looking_.insert(index);
    }
    listOwners(lookers);

    std::vector<Findings> findings((owners_.size() + collidersPerTask - 1) / collidersPerTask);
    parallelFor(owners_.size(), collidersPerTask, [&](std::size_t begin, std::size_t end) {
        thread_local Task task; // Its working memory stays in the cache.
        task.run(*this, std::span(owners_).subspan(begin, end - begin), findings[begin / collidersPerTask]);
    });

    std::size_t count = contacts.size();
    for (const Findings& found : findings) {
        count += found.contacts.size();
    }
    contacts.reserve(count > contacts.capacity() ? count + count / 4 : 0);
    for (const Findings& found : findings) {
        contacts.insert(contacts.end(), found.contacts.begin(), found.contacts.end());
        deepOverlaps_.insert(deepOverlaps_.end(), found.deepOverlaps.begin(), found.deepOverlaps.end());
        for (const BroadPhase::Link& link : found.parted) {
            broadPhase_.removePair(link);
        }
    }
}

} // namespace rv::sim
