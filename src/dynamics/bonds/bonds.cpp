#include "dynamics/bonds/bonds.hpp"

#include "dynamics/bonds/load_case.hpp"
#include "dynamics/bonds/weighing.hpp"

#include <set>
#include <utility>

namespace rv::sim {
namespace {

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
            graph_.vertices[piece].mark = fragment[0];
        }
    }
    for (const std::uint32_t index : whole.yielded) {
        const BodyId a = graph_.vertices[model_.bonds[index].a].mark,
                     b = graph_.vertices[model_.bonds[index].b].mark;
        (a == b ? clusters_.at(a).yielded : breakage.opened).push_back(index);
    }
    for (const std::uint32_t piece : whole.pieces) {
        graph_.vertices[piece].mark = Vertex::unmarked;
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
        const bool pinned = std::any_of(fragment.begin(), fragment.end(),
                                        [&](std::uint32_t piece) { return graph_.isPinned(piece, time); });
        if (fragment.size() > 1) {
            Cluster& heir = clusters_[fragment[0]] = heirOf(whole, fragment, time);
            heir.standingShare = pinned ? std::min(whole.standingShare, 1.0) : 0;
        }
        for (std::size_t i = 0; !pinned && i < fragment.size(); ++i) {
            graph_.pieces[fragment[i]].sag = {};
            for (const BondGraph::End& end : graph_.endsOf(fragment[i])) {
                graph_.bonds[end.bond].standing = {};
            }
        }
    }
    handOnYielded(whole, breakage);
    breakage.splits.push_back({id, std::move(whole.fragments)});
}

} // namespace rv::sim
