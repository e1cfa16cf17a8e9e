#include "dynamics/bonds/fragments.hpp"

#include "core/trig.hpp"
#include "dynamics/bonds/load_case.hpp"

namespace rv::sim {
namespace {

/// Whether a fragment has come off the cluster, as opposed to being what is left of it.
bool isChip(const Model& model, const Cluster& cluster, const Group& fragment) {
    return 2 * fragment.size() <= cluster.pieces.size() &&
           std::none_of(fragment.begin(), fragment.end(),
                        [&](std::uint32_t piece) { return model.pieces[piece].anchored; });
}

} // namespace

void throwFragments(const BondGraph& graph, const Cluster& cluster, const Bodies& bodies, const Touch& hit,
                    std::span<const PieceLoad> jolts, Quat toWorld, Breakage& breakage) {
    const Model& model = graph.model;
    const Vec3 direction = hit.footprint.normal;
    const double loadTime = graph.pieces[hit.piece].build.loadTime(hit.footprint.speed);
    std::map<std::uint32_t, double> taken;
    for (const auto& [piece, jolt] : jolts) {
        taken[piece] = dot(rotate(toWorld, jolt.force), direction) * loadTime;
    }

    // No fragment gains over half of what the striker has on it, nor the striker loses that, so no energy is
    // made.
    const double strikerSpeed = dot(bodies.motions.velocity(hit.other), direction);
    double paid = 0;
    for (const Group& fragment : cluster.fragments) {
        if (!isChip(model, cluster, fragment)) {
            continue;
        }
        double impulse = 0, mass = 0, momentum = 0;
        for (const std::uint32_t piece : fragment) {
            const auto found = taken.find(piece);
            impulse += found != taken.end() ? found->second : 0;
            mass += model.pieces[piece].mass;
            momentum += dot(bodies.pieceMotion(piece).velocity, direction) * model.pieces[piece].mass;
        }
        const double lead = std::min(hit.footprint.approach, strikerSpeed - momentum / mass);
        impulse = std::min({impulse, mass * lead / 2, bodies.rigid[hit.other].mass * lead / 2 - paid});
        if (impulse > 0) {
            breakage.throws.push_back({fragment[0], direction * impulse});
            paid += impulse;
        }
    }
    if (paid > 0) {
        breakage.throws.push_back({hit.other, direction * -paid});
    }
}

void crumbleFragments(const BondGraph& graph, const Cluster& cluster, const Touch& hit, double time,
                      Breakage& breakage) {
    const Model& model = graph.model;
    const Build& build = graph.pieces[hit.piece].build;
    const double until = time + build.loadTime(hit.footprint.speed) * tuning::bonds.crumblingTime;
    for (const Group& fragment : cluster.fragments) {
        if (!isChip(model, cluster, fragment)) {
            continue;
        }
        double mass = 0;
        for (const std::uint32_t piece : fragment) {
            mass += model.pieces[piece].mass;
        }
        for (const std::uint32_t piece : fragment) {
            breakage.crumblings.push_back(
                {piece, mass * tuning::bonds.gravity * tuning::bonds.crumblingLoad, until});
        }
    }
}

} // namespace rv::sim
