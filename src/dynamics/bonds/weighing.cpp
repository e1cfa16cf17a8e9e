#include "dynamics/bonds/weighing.hpp"

#include "core/trig.hpp"
#include "dynamics/bonds/load_case.hpp"

#include <utility>

namespace rv::sim {
namespace {

/// A free cluster accelerates as a whole, and only what is left of the loads strains it.
void cancelAcceleration(const BondGraph& graph, const Cluster& cluster, std::vector<Load>& loads, Vec3 spin) {
    const Model& model = graph.model;
    const Vec3 origin = graph.pieces[cluster.pieces[0]].origin;
    double mass = 0;
    Vec3 center;
    for (const std::uint32_t index : cluster.pieces) {
        mass += model.pieces[index].mass;
        center += (model.pieces[index].position - origin) * model.pieces[index].mass;
    }
    center = center / mass;

    Load total;
    for (const Bearing& bearing : cluster.bearings) {
        total.force += bearing.load.force;
        total.torque += aboutOrigin(bearing.load, -center).torque;
    }
    const auto gyrationOf = [](const Piece& piece) {
        return (piece.inertia.x.x + piece.inertia.y.y + piece.inertia.z.z) / 3;
    };
    Mat3 inertia;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        const Piece& piece = model.pieces[cluster.pieces[i]];
        const Vec3 arm = piece.position - origin - center;
        loads[i].force -= cross(spin, cross(spin, arm)) * piece.mass;
        total.force += loads[i].force;
        total.torque += aboutOrigin(loads[i], arm).torque;
        inertia = inertia + Mat3::identity() * (lengthSquared(arm) * piece.mass + gyrationOf(piece)) -
                  outer(arm, arm) * piece.mass;
    }
    const Vec3 spinUp = inverse(inertia) * total.torque;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        const Piece& piece = model.pieces[cluster.pieces[i]];
        loads[i].force -= (total.force / mass + cross(spinUp, piece.position - origin - center)) * piece.mass;
        loads[i].torque -= spinUp * gyrationOf(piece);
    }
}

/// A cracked cluster's peak load is of no more use, so one that is far from breaking may let much change.
bool hasChanged(const Cluster& cluster, std::span<const Load> loads) {
    if (cluster.weighed.size() != loads.size()) {
        return true;
    }
    double change = 0, size = 0;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        change += length(loads[i].force - cluster.weighed[i].force);
        size += length(cluster.weighed[i].force);
    }
    const double share = cluster.hasCracked ? std::min(1.0, cluster.standingShare) : 1;
    return change * share > tuning::bonds.noticedChange * size;
}

/// The contact solver shares a load among the feet of a rigid body in no physical way. So the other body is
/// one more node, with all of its load, and springs over the patches that it touches share that out.
///
/// Nor is there any reason to the friction and the moments with which several bodies strain a free cluster
/// against each other. So of those it takes only what it needs to stay in balance, from slack springs.
void addBearing(const Model& model, const Bearing& bearing, bool isFree, LoadCase& whole) {
    const auto node = static_cast<std::uint32_t>(whole.loads.size());
    whole.loads.push_back(bearing.load);
    whole.shifts.push_back(bearing.sag);
    whole.surroundings.grounds.emplace_back();
    Spring all;
    Vec3 normal;
    for (const Bearing::Patch& patch : bearing.patches) {
        const double side = portable::cbrt(model.pieces[patch.piece].volume);
        const double area = std::max(patch.area, tuning::bonds.leastPatch * side * side);
        const double stiffness = area / std::max(length(patch.center - whole.placeOf(patch.piece)), side / 4);
        const Spring spring{patch.center, stiffness, Mat3::identity() * (stiffness * area / 12)};
        all.add({patch.center, area, Mat3::identity() * (area * area / 12)});
        normal += patch.normal * area;
        if (whole.nodeOf(patch.piece) == LoadCase::noNode) {
            whole.surroundings.grounds[node].add(spring);
        } else {
            whole.surroundings.links.push_back({whole.nodeOf(patch.piece), node, spring});
        }
    }
    if (isFree) {
        constexpr double slack = 1e-4;
        const double scale = slack / portable::cbrt(model.pieces[bearing.patches[0].piece].volume);
        normal = normalized(normal);
        if (bearing.hinge == 0) {
            whole.loads[node] = aboutOrigin({normal * dot(normal, bearing.load.force), {}}, all.center);
        }
        whole.surroundings.grounds[node] = {all.center, all.stiffness * scale, all.turnStiffness * scale};
    }
}

} // namespace

void weighCluster(BondGraph& graph, Cluster& cluster, std::vector<Load> loads, Vec3 spin, double time) {
    const Model& model = graph.model;
    Group loose;
    std::copy_if(cluster.pieces.begin(), cluster.pieces.end(), std::back_inserter(loose),
                 [&](std::uint32_t piece) { return !isPinned(model.pieces[piece], time); });
    const bool isFree = loose.size() == cluster.pieces.size();
    if (isFree) {
        cancelAcceleration(graph, cluster, loads, spin);
    }
    std::vector<Load> weighed;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        if (!isPinned(model.pieces[cluster.pieces[i]], time)) {
            weighed.push_back(loads[i]);
        }
    }
    // Bodies come and go, so what they bear is compared piece by piece.
    std::vector<Load> gauge = weighed;
    for (const Bearing& bearing : cluster.bearings) {
        const auto place = std::lower_bound(loose.begin(), loose.end(), bearing.patches[0].piece);
        if (place != loose.end() && (*place == bearing.patches[0].piece || bearing.patches.size() > 1)) {
            gauge[static_cast<std::size_t>(place - loose.begin())].force += bearing.load.force;
        }
    }
    if (loose.empty() || !hasChanged(cluster, gauge)) {
        return;
    }

    LoadCase whole(graph, cluster, std::move(loose), time);
    for (std::size_t node = 0; node < weighed.size(); ++node) {
        whole.loads[node] = aboutOrigin(weighed[node], whole.placeOf(whole.pieces()[node]));
        whole.shifts[node] = graph.pieces[whole.pieces()[node]].sag;
    }
    for (const Bearing& bearing : cluster.bearings) {
        addBearing(model, bearing, isFree, whole);
    }
    if (isFree && cluster.bearings.empty()) {
        // The loads cancel, so this carries nothing. It only keeps the whole from drifting.
        const double side = portable::cbrt(model.pieces[whole.pieces()[0]].volume);
        whole.surroundings.grounds[0] = {whole.placeOf(whole.pieces()[0]), side,
                                         Mat3::identity() * (side * side * side)};
    }
    const bool sudden = std::exchange(cluster.isShaken, false) && !isFree && cluster.standingShare > 0;
    const LoadCase::Kind kind = sudden ? LoadCase::Kind::sudden : LoadCase::Kind::lasting;
    cluster.standingShare = whole.balance(kind);
    // Bonds that must hold for now are overloaded still, and are to be looked at again.
    cluster.weighed = cluster.standingShare > 1 ? std::vector<Load>() : std::move(gauge);
    const bool wasWhole = !cluster.hasCracked;
    whole.crack(kind);
    cluster.isShaken = !cluster.fragments.empty();
    cluster.gaveWay = wasWhole && cluster.hasCracked;

    for (std::size_t node = 0; node < weighed.size(); ++node) {
        graph.pieces[whole.pieces()[node]].sag = whole.shifts[node];
    }
    for (std::size_t index = 0; index < cluster.bearings.size(); ++index) {
        cluster.bearings[index].sag = whole.shifts[weighed.size() + index];
    }
}

} // namespace rv::sim
