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
    Lattice& lattice = whole.lattice;
    const auto node = static_cast<std::uint32_t>(lattice.loads.size());
    lattice.loads.push_back(bearing.load);
    lattice.shifts.push_back(bearing.sag);
    SpringSum patches;
    Vec3 normal;
    for (const Bearing::Patch& patch : bearing.patches) {
        const double side = portable::cbrt(model.pieces[patch.piece].volume);
        const double area = std::max(patch.area, tuning::bonds.leastPatch * side * side);
        const auto springWith = [&](double stiffness) {
            return Spring::at(patch.center, stiffness, Mat3::identity() * (stiffness * area / 12));
        };
        const double depth = std::max(length(patch.center - whole.placeOf(patch.piece)), side / 4);
        lattice.links.push_back({whole.nodeOf(patch.piece), node, springWith(area / depth)});
        patches += SpringSum(springWith(area));
        normal += patch.normal * area;
    }
    if (isFree) {
        constexpr double slack = 1e-4;
        const double scale = slack / portable::cbrt(model.pieces[bearing.patches[0].piece].volume);
        const Spring all = patches.whole();
        const Vec3 center = all.center.as<double>();
        normal = normalized(normal);
        if (bearing.hinge == 0) {
            lattice.loads[node] = aboutOrigin({normal * dot(normal, bearing.load.force), {}}, center);
        }
        lattice.links.push_back(
            {Lattice::world, node, Spring::at(center, all.stiffness * scale, all.turnStiffness() * scale)});
    }
}

} // namespace

void weighCluster(BondGraph& graph, Cluster& cluster, std::vector<Load> loads, Vec3 spin, double time) {
    const Model& model = graph.model;
    Group loose;
    std::copy_if(cluster.pieces.begin(), cluster.pieces.end(), std::back_inserter(loose),
                 [&](std::uint32_t piece) { return !graph.isPinned(piece, time); });
    const bool isFree = loose.size() == cluster.pieces.size();
    if (isFree) {
        cancelAcceleration(graph, cluster, loads, spin);
    }
    std::vector<Load> weighed;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        if (!graph.isPinned(cluster.pieces[i], time)) {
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

    const bool sudden = std::exchange(cluster.isShaken, false) && !isFree && cluster.standingShare > 0;
    const LoadCase::Kind kind = sudden ? LoadCase::Kind::sudden : LoadCase::Kind::lasting;
    LoadCase whole(graph, cluster, std::move(loose), kind, time);
    for (std::size_t node = 0; node < weighed.size(); ++node) {
        whole.lattice.loads[node] = aboutOrigin(weighed[node], whole.placeOf(whole.pieces()[node]));
        whole.lattice.shifts[node] = graph.pieces[whole.pieces()[node]].sag;
    }
    for (const Bearing& bearing : cluster.bearings) {
        addBearing(model, bearing, isFree, whole);
    }
    if (isFree && cluster.bearings.empty()) {
        // The loads cancel, so this carries nothing. It only keeps the whole from drifting.
        const double side = portable::cbrt(model.pieces[whole.pieces()[0]].volume);
        whole.lattice.links.push_back(
            {Lattice::world, 0,
             Spring::at(whole.placeOf(whole.pieces()[0]), side, Mat3::identity() * (side * side * side))});
    }
    cluster.standingShare = whole.balance();
    // Bonds that must hold for now are overloaded still, and are to be looked at again.
    cluster.weighed = cluster.standingShare > 1 ? std::vector<Load>() : std::move(gauge);
    const bool wasWhole = !cluster.hasCracked;
    whole.crack();
    cluster.isShaken = !cluster.fragments.empty();
    cluster.gaveWay = wasWhole && cluster.hasCracked;

    for (std::size_t node = 0; node < weighed.size(); ++node) {
        graph.pieces[whole.pieces()[node]].sag = whole.lattice.shifts[node];
    }
    for (std::size_t index = 0; index < cluster.bearings.size(); ++index) {
        cluster.bearings[index].sag = whole.lattice.shifts[weighed.size() + index];
    }
}

} // namespace rv::sim
