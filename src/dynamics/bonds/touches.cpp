// The part of Bonds that turns contacts and ties into loads: blows, and what bears on a cluster.
#include "core/parallel.hpp"
#include "dynamics/bonds/bonds.hpp"
#include "dynamics/bonds/fragments.hpp"
#include "dynamics/bonds/load_case.hpp"

#include <utility>

namespace rv::sim {
namespace {

Load scaled(const Load& load, double factor) {
    return {load.force * factor, load.torque * factor};
}

Load sumOf(const Load& a, const Load& b) {
    return {a.force + b.force, a.torque + b.torque};
}

} // namespace

/// A body that has left no longer bears on it. One that has fallen asleep does.
void Bonds::forgetBearings(const Bodies& bodies, Cluster& cluster, double time) const {
    const double window = graph_.pieces[cluster.pieces[0]].build.loadTime(0);
    std::erase_if(cluster.bearings, [&](Bearing& bearing) {
        const double absence = time - std::max(bearing.until, cluster.weighedAt);
        if (bodies.activity[bearing.other] == Activity::asleep) {
            bearing.until = time;
        } else if (absence > 0) {
            bearing.load = scaled(bearing.load, 1 / (1 + absence / window));
        }
        return time - bearing.until > window;
    });
}

std::optional<Load> Bonds::blowOf(const Bodies& bodies, const Touch& touch) const {
    const Build& build = graph_.pieces[touch.piece].build;
    const Footprint& footprint = touch.footprint;
    const double loadTime = build.loadTime(footprint.speed);
    if (touch.intrusion <= 0 &&
        (loadTime > tuning::bonds.restingTime * build.loadTime(0) || touch.impulse == Vec3{})) {
        return std::nullopt;
    }
    // A touch that goes on through the step is a force already.
    const double duration = std::min(build.loadTime(footprint.approach), std::max(loadTime, touch.step));
    Vec3 force = touch.impulse / duration;
    if (touch.intrusion > 0) {
        const double ofItsMass = bodies.rigid[touch.other].mass * footprint.approach / loadTime;
        force = footprint.normal *
                std::max(ofItsMass, graph_.pieces[touch.piece].safeForce * touch.intrusion * touch.intrusion);
    }
    const Motion piece = bodies.pieceMotion(touch.piece);
    const Quat back = model_.pieces[touch.piece].orientation * conjugate(piece.orientation);
    return Load{rotate(back, force),
                rotate(back, cross(footprint.point - piece.position, force) + touch.twist / duration)};
}

/// A blow may be spread over several steps.
Load Bonds::recentOn(const Touch& touch, double time) const {
    const PieceState& state = graph_.pieces[touch.piece];
    const double elapsed = time + touch.step - state.recentAt;
    return scaled(state.recent,
                  std::clamp(1 - elapsed / state.build.loadTime(touch.footprint.speed), 0.0, 1.0));
}

Breakage Bonds::breakByBlows(const Bodies& bodies, std::span<const Touch> touches, double time) {
    struct Impact {
        std::map<std::uint32_t, Load> loads;
        const Touch* hardest = nullptr;
        double hardestForce = 0;
        std::vector<PieceLoad> jolts;
    };
    std::map<BodyId, Impact> byBody;
    for (const Touch& touch : touches) {
        const BodyId id = bodies.bodyOf(touch.piece);
        const std::optional<Load> load =
            bodies.activity[id] == Activity::keyframed ? std::nullopt : blowOf(bodies, touch);
        if (load) {
            Impact& impact = byBody[id];
            Load& sum = impact.loads.try_emplace(touch.piece, recentOn(touch, time)).first->second;
            sum = sumOf(sum, *load);
            impact.hardest = length(load->force) >= impact.hardestForce ? &touch : impact.hardest;
            impact.hardestForce = std::max(impact.hardestForce, length(load->force));
        }
    }
    std::vector<Cluster*> struck;
    std::vector<Impact*> impacts;
    for (auto& [id, impact] : byBody) {
        struck.push_back(&clusters_.at(id));
        impacts.push_back(&impact);
    }
    forEachCluster(struck, [&](std::size_t index) {
        Blow blow;
        for (const auto& [piece, load] : impacts[index]->loads) {
            blow.loads.push_back({piece, load});
        }
        impacts[index]->jolts = strike(graph_, *struck[index], std::move(blow), time);
    });

    Breakage breakage;
    const auto breaks = [this](BodyId id) {
        return clusters_.contains(id) && !clusters_.at(id).fragments.empty();
    };
    for (const auto& [id, impact] : byBody) {
        const Touch& hit = *impact.hardest;
        if (breaks(id)) {
            crumbleFragments(graph_, clusters_.at(id), hit, time, breakage);
        }
        if (breaks(id) && bodies.isAwake(hit.other) && hit.otherIsFree && !breaks(hit.other)) {
            throwFragments(graph_, clusters_.at(id), bodies, hit, impact.jolts,
                           conjugate(toStart(bodies, id)), breakage);
        }
    }
    for (const auto& entry : byBody) {
        conclude(bodies, entry.first, time, breakage);
    }
    return breakage;
}

void Bonds::bear(const Bodies& bodies, std::span<const Touch> touches, double time) {
    // A cluster's touches must be taken in their order, so each task picks out those of its own clusters.
    constexpr std::size_t touchesPerTask = 200;
    const auto tasks = std::clamp<std::size_t>(touches.size() / touchesPerTask, 1, threadCount());
    parallelForEach(tasks, [&](std::size_t task) {
        for (const Touch& touch : touches) {
            if (bodies.bodyOf(touch.piece) % tasks == task) {
                bear(bodies, touch, time);
            }
        }
    });
}

void Bonds::bear(const Bodies& bodies, const Touch& touch, double time) {
    const BodyId id = bodies.bodyOf(touch.piece);
    PieceState& state = graph_.pieces[touch.piece];
    const double end = time + touch.step;
    if (const std::optional<Load> load = blowOf(bodies, touch)) {
        state.recent = sumOf(recentOn(touch, time), *load);
        state.recentAt = end;
    }

    std::vector<Bearing>& bearings = clusters_.at(id).bearings;
    auto bearing = std::partition_point(bearings.begin(), bearings.end(), [&](const Bearing& each) {
        return std::pair(each.other, each.hinge) < std::pair(touch.other, touch.hinge);
    });
    if (bearing == bearings.end() || bearing->other != touch.other || bearing->hinge != touch.hinge) {
        bearing = bearings.insert(bearing, {.other = touch.other, .hinge = touch.hinge});
    }
    const double window = graph_.pieces[id].build.loadTime(0) + touch.step;
    if (std::exchange(bearing->until, end) != end) {
        bearing->load = scaled(bearing->load, 1 - touch.step / window);
        bearing->patches.clear();
    }
    const Motion piece = bodies.pieceMotion(touch.piece);
    const Quat back = model_.pieces[touch.piece].orientation * conjugate(piece.orientation);
    const auto placeOf = [&](Vec3 point) {
        return model_.pieces[touch.piece].position - state.origin + rotate(back, point - piece.position);
    };
    bearing->load =
        sumOf(bearing->load, aboutOrigin({rotate(back, touch.impulse) * (touch.lastingShare / window),
                                          rotate(back, touch.twist) / window},
                                         placeOf(touch.footprint.point)));
    bearing->patches.push_back({touch.piece, placeOf(touch.footprint.center),
                                rotate(back, touch.footprint.normal), touch.footprint.area});
}

} // namespace rv::sim
