#include "dynamics/collision/broad_phase.hpp"

#include "core/parallel.hpp"

#include <algorithm>

namespace rv::sim {
namespace {

// These change the speed, never the motion.
constexpr double elbowRoom = 0.15; ///< Round a moving collider, as a share of its size.
constexpr std::uint8_t fewestStepsAhead = 2;
constexpr std::uint8_t mostStepsAhead = 16;
constexpr std::size_t searchesPerTask = 64;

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

BroadPhase::BroadPhase(std::span<const Collider> colliders)
    : colliders_(colliders), pairs_(colliders.size()), partners_(colliders.size()),
      pairCounts_(colliders.size()), tree_(groupsOf(colliders)) {
    const bool hasGround = !colliders.empty() && colliders.back().reach == infinity;
    groundHeight_ = hasGround ? colliders.back().frame.position.y : 0;
    const std::size_t count = colliders.size() - (hasGround ? 1 : 0);
    paths_.resize(count);
    rooms_.resize(count, {{1, 1, 1}, {}});
    searching_.resize(colliders.size());
    stepsAhead_.resize(count, fewestStepsAhead);
}

bool BroadPhase::follow(std::uint32_t index, double horizon, const Bounds& limit) {
    const Collider& collider = colliders_[index];
    const double margin = Tolerances(collider.size).margin() + collider.deflection;
    const Vec3 shift = collider.velocity * horizon;
    const Bounds path = intersection(
        sweptBounds(collider.boundsWhileTurning(horizon), shift, margin + collider.dropIn(horizon)), limit);
    paths_[index] = Box::around(path);
    // A lone body is spared all this while its limit fits its room, so it is given one that does.
    const bool lone = stepsAhead_[index] > fewestStepsAhead && limit.size().x < 3 * path.size().x;
    if (rooms_[index].contains(paths_[index]) && (!lone || rooms_[index].contains(limit))) {
        return false;
    }
    const double ahead = horizon * stepsAhead_[index];
    const bool moves = collider.convex != nullptr && (collider.movable || collider.keyframed);
    Bounds room = grown(collider.boundsWhileTurning(ahead), margin);
    room.include(lone ? limit : path);
    rooms_[index] = Box::around(sweptBounds(room, collider.velocity * ahead,
                                            moves ? elbowRoom * collider.size + collider.dropIn(ahead) : 0));
    return true;
}

std::vector<Pair>::iterator BroadPhase::placeOf(Link link) {
    std::vector<Pair>& pairs = pairs_[link.first];
    return std::partition_point(pairs.begin(), pairs.end(),
                                [&](const Pair& pair) { return pair.a < link.second; });
}

bool BroadPhase::hasPair(Link link) {
    const auto place = placeOf(link);
    return place != pairs_[link.first].end() && place->a == link.second;
}

void BroadPhase::search(std::uint32_t index, std::vector<Link>& found) {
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
            if (!hasPair(link)) {
                found.push_back(link);
            }
        }
    };
    const Collider& collider = colliders_[index];
    tree_.query(rooms_[index], collider.collidesWith, [&](std::uint32_t other) {
        if (other != index && (colliders_[other].collidesWith & collider.groups) != 0) {
            consider(other);
        }
    });
    stepsAhead_[index] = static_cast<std::uint8_t>(std::clamp<int>(
        alone ? stepsAhead_[index] * 2 : stepsAhead_[index] / 2, fewestStepsAhead, mostStepsAhead));

    // The ground stops every group.
    const auto ground = static_cast<std::uint32_t>(rooms_.size());
    if (ground < colliders_.size() && roomsMeet(ground, index)) {
        consider(ground);
    }
}

std::vector<std::uint32_t> BroadPhase::findPairs(std::span<const std::uint32_t> searchers) {
    std::vector<std::uint32_t> loners;
    if (searchers.empty()) {
        return loners;
    }
    tree_.update(rooms_, searchers);
    for (const std::uint32_t index : searchers) {
        searching_[index] = 1;
    }
    std::vector<std::vector<Link>> found((searchers.size() + searchesPerTask - 1) / searchesPerTask);
    parallelFor(searchers.size(), searchesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            search(searchers[i], found[begin / searchesPerTask]);
        }
    });
    for (const std::uint32_t index : searchers) {
        searching_[index] = 0;
    }
    for (const std::vector<Link>& links : found) {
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
