#include "dynamics/bonds/bonds.hpp"

#include "core/parallel.hpp"
#include "dynamics/bonds/fragments.hpp"
#include "dynamics/bonds/load_case.hpp"
#include "dynamics/bonds/weighing.hpp"

#include <set>
#include <utility>

namespace rv::sim {
namespace {

/// Fewer pieces in all are not worth handing to other threads.
constexpr std::size_t fewestPiecesForThreads = 64;

Load scaled(const Load& load, double factor) {
    return {load.force * factor, load.torque * factor};
}

Load sumOf(const Load& a, const Load& b) {
    return {a.force + b.force, a.torque + b.torque};
}

/// Calls `work(index)` for each of the clusters.
void forEachCluster(std::span<Cluster* const> clusters, const std::function<void(std::size_t)>& work) {
    std::size_t pieces = 0;
    for (const Cluster* cluster : clusters) {
        pieces += cluster->pieces.size();
    }
    parallelFor(clusters.size(), pieces < fewestPiecesForThreads ? clusters.size() + 1 : 1,
                [&](std::size_t begin, std::size_t end) {
                    for (std::size_t index = begin; index < end; ++index) {
                        work(index);
                    }
                });
}

/// What a fragment remembers of the cluster that it was part of.
Cluster heirOf(const Cluster& whole, const Group& fragment, double time) {
    Cluster heir{.pieces = fragment,
                 .weighedAt = time,
                 .blastSpeed = whole.blastSpeed,
                 .blastAt = whole.blastAt,
                 .hasCracked = true,
                 .isShaken = true,
                 .hasYielded = whole.hasYielded || !whole.yielded.empty()};
    for (const Bearing& bearing : whole.bearings) {
        if (std::all_of(bearing.patches.begin(), bearing.patches.end(), [&](const Bearing::Patch& patch) {
                return std::binary_search(fragment.begin(), fragment.end(), patch.piece);
            })) {
            heir.bearings.push_back(bearing);
        }
    }
    return heir;
}

/// The fragment that keeps nearly all of a cluster's mass, if it has split so. A building would otherwise
/// hang in the air while it dropped one chip of glass at each weighing.
std::optional<BodyId> bulkOf(const Model& model, const Cluster& cluster) {
    const auto massOf = [&](std::span<const std::uint32_t> pieces) {
        double mass = 0;
        for (const std::uint32_t piece : pieces) {
            mass += model.pieces[piece].mass;
        }
        return mass;
    };
    const double least = cluster.fragments.empty() ? 0 : tuning::bonds.bulkShare * massOf(cluster.pieces);
    for (const Group& fragment : cluster.fragments) {
        if (fragment.size() > 1 && massOf(fragment) > least) {
            return fragment[0];
        }
    }
    return std::nullopt;
}

} // namespace

bool Breakage::hasSplit(BodyId id) const {
    const auto found = std::partition_point(splits.begin(), splits.end(),
                                            [id](const Split& split) { return split.body < id; });
    return found != splits.end() && found->body == id;
}

Bonds::Bonds(const Flight& flight, std::vector<BondLoad>& reports)
    : flight_(flight), model_(flight.model()), reports_(reports), graph_(model_) {
    for (std::size_t index = 0; index < model_.bonds.size(); ++index) {
        const Bond& bond = model_.bonds[index];
        if (!graph_.bonds[index].broken) {
            const auto [entry, added] = reportOf_.emplace(model_.pieces[bond.a].body, reports.size());
            if (added) {
                reports.push_back({.body = entry->first, .strength = bond.strength});
            }
            ++reports[entry->second].bonds;
        }
    }
    for (Group& pieces : graph_.partsOf(graph_.bondedPieces(), false)) {
        const BodyId id = pieces[0];
        clusters_[id].pieces = std::move(pieces);
    }
}

std::vector<Group> Bonds::startingClusters() const {
    std::vector<Group> groups;
    for (const auto& [id, cluster] : clusters_) {
        groups.push_back(cluster.pieces);
    }
    return groups;
}

Quat Bonds::toStart(const Bodies& bodies, std::uint32_t piece) const {
    return model_.pieces[piece].orientation * conjugate(bodies.pieceMotion(piece).orientation);
}

Vec3 Bonds::placeOfBond(const Bodies& bodies, std::uint32_t bond) const {
    const Bond& given = model_.bonds[bond];
    return bodies.pieceMotion(given.a).position +
           unrotate(toStart(bodies, given.a), given.center - model_.pieces[given.a].position);
}

Event Bonds::eventOf(const Bodies& bodies, std::uint32_t bond, double time) const {
    const Bond& given = model_.bonds[bond];
    return {Event::Kind::fracture,
            time,
            placeOfBond(bodies, bond),
            given.a,
            given.b,
            given.strength * given.area * tuning::bonds.eventTime,
            given.area,
            unrotate(toStart(bodies, given.a), given.normal)};
}

Event Bonds::part(const Bodies& bodies, std::uint32_t bond, double time) {
    graph_.bonds[bond].yielded = false;
    return eventOf(bodies, bond, time);
}

Breakage Bonds::breakByCuts(const Bodies& bodies, std::span<const Force* const> forces, double time) {
    Breakage breakage;
    std::set<BodyId> severed;
    for (std::uint32_t index = 0; index < model_.bonds.size(); ++index) {
        const BodyId id = bodies.bodyOf(model_.bonds[index].a);
        if ((graph_.bonds[index].broken && !graph_.bonds[index].yielded) ||
            bodies.activity[id] == Activity::removed || bodies.activity[id] == Activity::keyframed) {
            continue;
        }
        const Vec3 place = placeOfBond(bodies, index);
        if (std::none_of(forces.begin(), forces.end(),
                         [place](const Force* force) { return force->severs(place); })) {
            continue;
        }
        if (graph_.bonds[index].yielded) {
            breakage.events.push_back(part(bodies, index, time));
        } else {
            graph_.breakBond(index);
            clusters_.at(id).broken.push_back(index);
            severed.insert(id);
        }
    }
    for (const BodyId id : severed) {
        findFragments(graph_, clusters_.at(id));
        conclude(bodies, id, time, breakage);
    }
    return breakage;
}

Breakage Bonds::breakByKicks(const Bodies& bodies, std::span<const Vec3> kicks, double time) {
    std::vector<Cluster*> struck;
    for (auto& [id, cluster] : clusters_) {
        if (bodies.activity[id] != Activity::removed && bodies.activity[id] != Activity::keyframed) {
            struck.push_back(&cluster);
        }
    }
    forEachCluster(struck, [&](std::size_t index) {
        Cluster& cluster = *struck[index];
        if (std::exchange(cluster.blastAt, time) != time) {
            cluster.blastSpeed = 0;
            for (const std::uint32_t piece : cluster.pieces) {
                cluster.blastSpeed = std::max(cluster.blastSpeed, length(kicks[piece]));
            }
        }
        const Quat back = toStart(bodies, cluster.pieces[0]);
        const double waveSpeed = tuning::bonds.shockSpeed * cluster.blastSpeed;
        Blow blow{.isShock = true};
        for (const std::uint32_t piece : cluster.pieces) {
            blow.loads.push_back(
                {piece, {rotate(back, kicks[piece]) * (model_.pieces[piece].mass * waveSpeed), {}}});
        }
        strike(graph_, cluster, std::move(blow), time);
    });
    Breakage breakage;
    for (const Cluster* cluster : struck) {
        conclude(bodies, cluster->pieces[0], time, breakage);
    }
    return breakage;
}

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

Breakage Bonds::breakByWeight(const Bodies& bodies, double time) {
    std::vector<Cluster*> due;
    for (auto& [id, cluster] : clusters_) {
        const Activity activity = bodies.activity[id];
        const double period = graph_.pieces[id].build.loadTime(0) / tuning::bonds.weighings;
        if (activity != Activity::asleep && activity != Activity::removed &&
            activity != Activity::keyframed &&
            (time >= cluster.weighedAt + period || activity == Activity::held || cluster.isFailing)) {
            due.push_back(&cluster);
        }
    }
    const std::vector<const Force*> forces =
        due.empty() ? std::vector<const Force*>() : flight_.forcesAt(time + tuning::clock.sameMoment);
    forEachCluster(due, [&](std::size_t index) {
        Cluster& cluster = *due[index];
        forgetBearings(bodies, cluster, time);
        cluster.weighedAt = time;
        cluster.isFailing = false;
        const Motion whole = bodies.motion(cluster.pieces[0]);
        const Quat back = toStart(bodies, cluster.pieces[0]);
        std::vector<Load> loads;
        loads.reserve(cluster.pieces.size());
        for (const std::uint32_t piece : cluster.pieces) {
            const Load own =
                forces.empty()
                    ? model_.pieces[piece].load
                    : flight_.loadOnPiece(piece, motionOf(bodies.memberOf(piece), whole), forces, time, true);
            loads.push_back({rotate(back, own.force + model_.gravity * model_.pieces[piece].mass),
                             rotate(back, own.torque)});
        }
        weighCluster(graph_, cluster, std::move(loads), rotate(back, whole.angularVelocity), time);
    });
    Breakage breakage;
    for (const Cluster* cluster : due) {
        anyGaveWay_ = anyGaveWay_ || cluster->gaveWay;
        const std::optional<BodyId> bulk = bulkOf(model_, *cluster);
        conclude(bodies, cluster->pieces[0], time, breakage);
        if (bulk) {
            clusters_.at(*bulk).isFailing = true;
        }
    }
    return breakage;
}

std::optional<Load> Bonds::blowOf(const Bodies& bodies, const Touch& touch) const {
    const Build& build = graph_.pieces[touch.piece].build;
    const Footprint& footprint = touch.footprint;
    const double loadTime = build.loadTime(footprint.speed);
    // A touch that goes on through the step is a force already.
    const double duration = std::min(build.loadTime(footprint.approach), std::max(loadTime, touch.step));
    Vec3 force = touch.impulse / duration;
    if (touch.intrusion > 0) {
        const double ofItsMass = bodies.rigid[touch.other].mass * footprint.approach / loadTime;
        force = footprint.normal *
                std::max(ofItsMass, graph_.pieces[touch.piece].safeForce * touch.intrusion * touch.intrusion);
    } else if (loadTime > tuning::bonds.restingTime * build.loadTime(0) || force == Vec3{}) {
        return std::nullopt;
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
    for (const Touch& touch : touches) {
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
            sumOf(bearing->load,
                  aboutOrigin({rotate(back, touch.impulse) / window, rotate(back, touch.twist) / window},
                              placeOf(touch.footprint.point)));
        bearing->patches.push_back({touch.piece, placeOf(touch.footprint.center),
                                    rotate(back, touch.footprint.normal), touch.footprint.area});
    }
}

/// A bond that yields counts as broken, but is an event only when it parts.
void Bonds::report(const Bodies& bodies, Cluster& cluster, double time, Breakage& breakage) {
    const auto reportOf = [this](const Bond& bond) -> BondLoad& {
        return reports_[reportOf_.at(model_.pieces[bond.a].body)];
    };
    for (const std::uint32_t index : std::exchange(cluster.strained, {})) {
        const Bond& bond = model_.bonds[index];
        const double share = graph_.bonds[index].peakShare;
        if (BondLoad& report = reportOf(bond); share > report.peakStress / report.strength) {
            report.peakStress = share * bond.strength;
            report.strength = bond.strength;
        }
    }
    for (const std::uint32_t index : std::exchange(cluster.broken, {})) {
        ++reportOf(model_.bonds[index]).broken;
        if (!graph_.bonds[index].yielded) {
            breakage.events.push_back(eventOf(bodies, index, time));
        }
    }
}

/// Each goes to the heir that holds both its pieces, or has been opened.
void Bonds::handOnYielded(const Cluster& whole, Breakage& breakage) {
    if (whole.yielded.empty()) {
        return;
    }
    for (const Group& fragment : whole.fragments) {
        for (const std::uint32_t piece : fragment) {
            graph_.pieces[piece].mark = fragment[0];
        }
    }
    for (const std::uint32_t index : whole.yielded) {
        const BodyId a = graph_.pieces[model_.bonds[index].a].mark,
                     b = graph_.pieces[model_.bonds[index].b].mark;
        (a == b ? clusters_.at(a).yielded : breakage.opened).push_back(index);
    }
    for (const std::uint32_t piece : whole.pieces) {
        graph_.pieces[piece].mark = PieceState::unmarked;
    }
}

/// Reports what the last load did to a cluster, and replaces it by its fragments.
void Bonds::conclude(const Bodies& bodies, BodyId id, double time, Breakage& breakage) {
    Cluster& cluster = clusters_.at(id);
    report(bodies, cluster, time, breakage);
    if (cluster.fragments.empty()) {
        return;
    }
    Cluster whole = std::move(cluster);
    clusters_.erase(id);
    for (const Group& fragment : whole.fragments) {
        const bool pinned = std::any_of(fragment.begin(), fragment.end(), [&](std::uint32_t piece) {
            return isPinned(model_.pieces[piece], time);
        });
        if (fragment.size() > 1) {
            Cluster& heir = clusters_[fragment[0]] = heirOf(whole, fragment, time);
            heir.standingShare = pinned ? std::min(whole.standingShare, 1.0) : 0;
        }
        for (std::size_t i = 0; !pinned && i < fragment.size(); ++i) {
            graph_.pieces[fragment[i]].sag = {};
            graph_.forEachBond(
                fragment[i], [this](std::uint32_t bond, std::uint32_t) { graph_.bonds[bond].standing = {}; });
        }
    }
    handOnYielded(whole, breakage);
    breakage.splits.push_back({id, std::move(whole.fragments)});
}

} // namespace rv::sim
