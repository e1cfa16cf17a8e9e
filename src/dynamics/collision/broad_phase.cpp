#include "dynamics/collision/broad_phase.hpp"

#include "core/parallel.hpp"

#include <algorithm>

namespace rv::sim {
namespace {

// These change the speed, never the motion.
constexpr double elbowRoom = 0.15; ///< Round a moving collider, as a share of its size.
constexpr std::uint8_t fewestStepsAhead = 2;
constexpr std::uint8_t mostStepsAhead = 128;
constexpr std::uint8_t mostStepsAheadOnSupport = 16;
constexpr std::size_t searchesPerTask = 32;
constexpr double epochLength = 0.03;      ///< s. The tree's branches swell as their boxes drift apart.
constexpr std::size_t boxesPerSearch = 8; ///< So many can be fitted anew for what that adds to one search.

bool mayCollide(const Collider& a, const Collider& b) {
    const bool yields =
        a.movable || b.movable || (a.keyframed && b.breaksOff) || (b.keyframed && a.breaksOff);
    return a.body != b.body && yields && a.solid && b.solid && (a.convex != nullptr || b.convex != nullptr);
}

std::vector<std::uint32_t> groupsOf(std::span<const Collider> colliders) {
    std::vector<std::uint32_t> groups;
    for (const Collider& collider : colliders) {
        groups.push_back(collider.groups);
    }
    return groups;
}

Bounds intersection(const Bounds& a, const Bounds& b) {
    return {maxEach(a.low, b.low), minEach(a.high, b.high)};
}

} // namespace

BroadPhase::BroadPhase(std::span<const Collider> colliders, Vec3 gravity)
    : colliders_(colliders), gravity_(gravity), pairs_(colliders.size()), partners_(colliders.size()),
      pairCounts_(colliders.size()), tree_(groupsOf(colliders)) {
    const bool hasGround = !colliders.empty() && colliders.back().reach == infinity;
    groundHeight_ = hasGround ? colliders.back().frame.position.y : 0;
    const std::size_t count = colliders.size() - (hasGround ? 1 : 0);
    ground_ = static_cast<std::uint32_t>(count);
    paths_.resize(count);
    rooms_.resize(count);
    treeBoxes_.resize(count, {{1, 1, 1}, {}});
    treeDrifts_.resize(count);
    searching_.resize(colliders.size());
    stepsAhead_.resize(count, fewestStepsAhead);
    stepsInRoom_.resize(count, fewestStepsAhead);
}

bool BroadPhase::follow(std::uint32_t index, double horizon, const Course& limit) {
    const Collider& collider = colliders_[index];
    const double margin = Tolerances(collider.size).margin() + collider.deflection;
    const Vec3 velocity = collider.velocity - limit.drift;
    const Bounds path = intersection(sweptBounds(collider.boundsWhileTurning(horizon), velocity * horizon,
                                                 margin + collider.dropIn(horizon)),
                                     limit.bounds);
    const Vec3 halfway = velocity * (horizon / 2);
    paths_[index] =
        Trail({path, limit.drift, limit.start, limit.duration}, collider.frame.position + halfway,
              collider.reach + length(halfway) + collider.sway * horizon + margin + collider.dropIn(horizon));
    // A lone body is spared all this while its limit fits its room, so it is given one that does.
    const bool lone = stepsAhead_[index] > fewestStepsAhead && limit.bounds.size().x < 3 * path.size().x;
    // A flyer whose room has met another would look at each step until that ended, so it takes a smaller one.
    const bool overreached = rooms_[index].ends() && stepsInRoom_[index] > stepsAhead_[index];
    if (!overreached && rooms_[index].contains(paths_[index].glide().course()) &&
        (!lone || rooms_[index].contains(limit))) {
        return false;
    }
    stepsInRoom_[index] = stepsAhead_[index];
    rooms_[index] = Glide(roomFor(index, horizon, lone ? limit : paths_[index].glide().course()));
    return true;
}

Course BroadPhase::roomFor(std::uint32_t index, double horizon, const Course& least) const {
    const Collider& collider = colliders_[index];
    const double ahead = horizon * stepsAhead_[index];
    const bool moves = collider.convex != nullptr && (collider.movable || collider.keyframed);
    const double elbow = moves ? elbowRoom * collider.size : 0;
    Bounds room =
        grown(collider.boundsWhileTurning(ahead), Tolerances(collider.size).margin() + collider.deflection);
    room.include(least.bounds);
    const bool flies =
        least.duration < infinity &&
        (least.drift != Vec3{} || (stepsAhead_[index] > fewestStepsAhead && !collider.supported));
    if (!flies) {
        const double soon = std::min(ahead, horizon * mostStepsAheadOnSupport);
        return {sweptBounds(room, collider.velocity * soon, elbow + (moves ? collider.dropIn(soon) : 0))};
    }
    // It drifts along the chord of the fall, from which the fall strays by a quarter of its drop.
    const Vec3 drift = (collider.velocity + gravity_ * (ahead / 2)).as<float>().as<double>();
    const Vec3 lag = (least.drift - drift) * horizon;
    room = sweptBounds(sweptBounds(room, lag, 0), gravity_ * (-ahead * ahead / 8),
                       elbow + collider.dropIn(2 * horizon));
    if (stepsAhead_[index] > fewestStepsAhead) {
        // A path that stands spans a step at any speed that the body comes to, short of a swift one.
        const Vec3 travel =
            standingTravel(absEach(drift) + absEach(gravity_) * (ahead / 2), collider.size, horizon);
        room = {room.low - travel, room.high + travel};
    }
    // Half a step more, so that rounding does not cut off the last one.
    return {room, drift, least.start, ahead + horizon / 2};
}

void BroadPhase::updateTree(std::span<const std::uint32_t> searchers, double now) {
    const auto enter = [this](std::uint32_t index) {
        const Course room = rooms_[index].course();
        if (!rooms_[index].ends()) {
            treeBoxes_[index] = {room.bounds.low.as<float>(), room.bounds.high.as<float>()};
            treeDrifts_[index] = {};
            return;
        }
        // The tree works in floats, and must miss nothing.
        const double rounding =
            1e-5 * largest(absEach(room.drift)) + 1e-6 * largest(absEach(room.bounds.low));
        const double until = std::max(rooms_[index].end() - epoch_, tuning::clock.sameMoment);
        treeBoxes_[index] = Box::around(grown(room.at(epoch_), rounding));
        treeDrifts_[index] = {{room.drift.as<float>(), room.drift.as<float>()}, static_cast<float>(until)};
    };
    for (const std::uint32_t index : searchers) {
        driftsUntil_ = rooms_[index].ends() ? std::max(driftsUntil_, rooms_[index].end()) : driftsUntil_;
    }
    searchesInEpoch_ += searchers.size();
    if (driftsUntil_ <= epoch_ || now < epoch_ + epochLength ||
        searchesInEpoch_ * boxesPerSearch < rooms_.size()) {
        std::for_each(searchers.begin(), searchers.end(), enter);
        tree_.update(treeBoxes_, searchers, treeDrifts_);
        return;
    }
    epoch_ = now;
    searchesInEpoch_ = 0;
    for (std::uint32_t index = 0; index < rooms_.size(); ++index) {
        enter(index);
    }
    tree_.updateAll(treeBoxes_, treeDrifts_);
}

std::vector<PairSlot>::iterator BroadPhase::placeOf(Link link) {
    std::vector<PairSlot>& pairs = pairs_[link.first];
    return std::partition_point(pairs.begin(), pairs.end(),
                                [&](const PairSlot& slot) { return slot.a < link.second; });
}

bool BroadPhase::hasPair(Link link, std::uint32_t asker) {
    if (asker == link.second) { // Its own list is at hand, where the other's would have to be fetched.
        return std::binary_search(partners_[asker].begin(), partners_[asker].end(), link.first);
    }
    const auto place = placeOf(link);
    return place != pairs_[link.first].end() && place->a == link.second;
}

void BroadPhase::search(std::uint32_t index, double now, std::vector<Link>& found) {
    // By the size at scale 1, so that a pair has the same B whenever it is found.
    const auto rank = [this](std::uint32_t i) {
        return std::pair(colliders_[i].convex != nullptr ? colliders_[i].plainReach : infinity, i);
    };
    bool alone = true;
    const auto consider = [&](std::uint32_t other) {
        alone = alone && other == index;
        const bool foundByOther = other < index && searching_[other] != 0;
        if (!foundByOther && mayCollide(colliders_[index], colliders_[other])) {
            const Link link = rank(index) < rank(other) ? Link{index, other} : Link{other, index};
            if (!hasPair(link, index)) {
                found.push_back(link);
            }
        }
    };
    const Collider& collider = colliders_[index];
    tree_.query(treeBoxes_[index], treeDrifts_[index], static_cast<float>(now - epoch_),
                collider.collidesWith, [&](std::uint32_t other) {
                    if (other != index && roomsMeet(other, index) &&
                        (colliders_[other].collidesWith & collider.groups) != 0) {
                        consider(other);
                    }
                });
    stepsAhead_[index] = static_cast<std::uint8_t>(std::clamp<int>(
        alone ? stepsAhead_[index] * 8 : stepsAhead_[index] / 4, fewestStepsAhead, mostStepsAhead));

    // The ground stops every group.
    if (ground_ < colliders_.size() && roomsMeet(ground_, index)) {
        consider(ground_);
    }
}

std::vector<std::uint32_t> BroadPhase::findPairs(std::span<const std::uint32_t> searchers, double now) {
    std::vector<std::uint32_t> loners;
    if (searchers.empty()) {
        return loners;
    }
    updateTree(searchers, now);
    for (const std::uint32_t index : searchers) {
        searching_[index] = 1;
    }
    const std::vector<Link> links = parallelCollect<Link>(
        searchers.size(), searchesPerTask,
        [&](std::size_t i, std::vector<Link>& found) { search(searchers[i], now, found); });
    for (const std::uint32_t index : searchers) {
        searching_[index] = 0;
    }

    for (const auto& [b, a] : links) {
        pairs_[b].insert(placeOf({b, a}), {.a = a});
        if (!isGround(a)) {
            partners_[a].insert(std::lower_bound(partners_[a].begin(), partners_[a].end(), b), b);
        }
        for (const std::uint32_t index : {a, b}) {
            if (pairCounts_[index]++ == 0) {
                loners.push_back(index);
            }
        }
    }
    return loners;
}

void BroadPhase::removePair(Link link) {
    const auto [b, a] = link;
    pairs_[b].erase(placeOf(link));
    if (!isGround(a)) {
        partners_[a].erase(std::lower_bound(partners_[a].begin(), partners_[a].end(), b));
    }
    --pairCounts_[a];
    --pairCounts_[b];
}

} // namespace rv::sim
