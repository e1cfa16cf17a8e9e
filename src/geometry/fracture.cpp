// The stages of a fracture: repair, seeds, cells, slivers, each shard's mesh and collision parts, and
// last what is drawn in its place.
#include "geometry/fracture.hpp"

#include "core/chore.hpp"
#include "core/parallel.hpp"
#include "geometry/dressing.hpp"
#include "geometry/hull/decompose.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/shatter/buried_caps.hpp"
#include "geometry/shatter/grouping.hpp"
#include "geometry/shatter/shared_faces.hpp"
#include "geometry/winding.hpp"

namespace rv {
namespace {

// Shards are many and lie in heaps, so they get fewer and looser parts than a whole mesh does.
constexpr DecomposeEffort shardEffort{
    .concavity = 0.1, .maxParts = 4, .maxCutsForHoles = 24, .maxLumps = 16, .fullEnough = 0.8, .quick = true};

constexpr std::size_t holeSamplesPerShard = 8, fewestHoleSamples = 512, mostHoleSamples = 4096;
constexpr std::size_t shardMassLines = 1024;
constexpr double sewingShare = 10 * onPlaneShare; ///< Of the diagonal; points this near are one across a cut.
constexpr double touchingShare = 1e-4;            ///< Of the diagonal; shells this near are bonded.
constexpr double buriedCapShare = 2e-4;           ///< Of the diagonal.

struct ShardPlan {
    std::vector<std::uint32_t> lumps;
    std::vector<LumpLink> innerLinks;
};

/// Precision is best near the origin.
Vec3 moveToOrigin(ClosedSolid& solid) {
    const Vec3 center = boundsOf(solid.points).center();
    for (Vec3& point : solid.points) {
        point -= center;
    }
    return center;
}

std::vector<ShardPlan> planShards(const LumpGraph& graph, const DisjointSets::Numbering& groups) {
    std::vector<ShardPlan> plans(groups.count);
    for (std::uint32_t lump = 0; lump < graph.lumps.size(); ++lump) {
        plans[groups.setOf[lump]].lumps.push_back(lump);
    }
    for (const LumpLink& link : graph.links) {
        if (const std::uint32_t shard = groups.setOf[link.lumps[0]]; shard == groups.setOf[link.lumps[1]]) {
            plans[shard].innerLinks.push_back(link);
        }
    }
    return plans;
}

/// Each lump is wrapped by itself, since a hull round two would leave their cells.
std::vector<ConvexPart> shardParts(const LumpGraph& graph, const ShardPlan& plan, const SolidHoles& holes) {
    std::vector<Lump> lumps;
    lumps.reserve(plan.lumps.size());
    for (const std::uint32_t index : plan.lumps) {
        lumps.push_back(graph.lumps[index]);
    }
    return decompose(std::move(lumps), shardEffort, holes);
}

/// Later shards take their memory, so that lumps and meshes are never all held at once.
void dropLumps(LumpGraph& graph, const ShardPlan& plan) {
    for (const std::uint32_t index : plan.lumps) {
        graph.lumps[index] = {};
    }
}

/// Lumps that lie well apart in a cell are no risk to each other.
void markShardsThatMayOverlap(const LumpGraph& graph, std::span<const ShardPlan> plans,
                              std::span<const std::uint32_t> shardOf, std::span<Shard> shards) {
    for (std::size_t index = 0; index < plans.size(); ++index) {
        shards[index].mayOverlap = plans[index].lumps.size() > shardEffort.maxLumps;
    }
    for (std::size_t cell = 0; cell + 1 < graph.cellStarts.size(); ++cell) {
        const std::uint32_t first = graph.cellStarts[cell], count = graph.cellStarts[cell + 1] - first;
        const auto owners = shardOf.subspan(first, count);
        if (std::adjacent_find(owners.begin(), owners.end(), std::not_equal_to()) == owners.end()) {
            continue;
        }
        std::vector<Bounds> boxes;
        for (const Lump& lump : std::span(graph.lumps).subspan(first, count)) {
            boxes.push_back(boundsOf(lump.points));
        }
        const BoxTree tree(boxes);
        for (std::uint32_t own = 0; own < count; ++own) {
            bool& marked = shards[owners[own]].mayOverlap;
            tree.forEachOverlap(
                boxes[own], [&](std::uint32_t other) { marked = marked || owners[other] != owners[own]; });
        }
    }
}

/// Only a surface that passes through itself leaves such a cap.
bool hasTangledCap(const Lump& lump, double leastArea) {
    return std::any_of(lump.patches.begin(), lump.patches.end(),
                       [&](const CapPatch& patch) { return patch.tangled && patch.area > leastArea; });
}

double lostShareOfSkin(const ClosedSolid& solid, const LumpGraph& graph) {
    double after = 0;
    for (const Lump& lump : graph.lumps) {
        after += skinArea(lump);
    }
    return std::max(0.0, 1 - after / solid.area());
}

void moveBack(Fracture& result, Vec3 origin) {
    parallelForEach(result.shards.size(), [&](std::size_t index) {
        Shard& shard = result.shards[index];
        translate(shard.mesh, origin);
        for (Mesh& level : shard.dressed) {
            translate(level, origin);
        }
        shard.mass.center += origin;
        for (ConvexPart& part : shard.parts) {
            for (Vec3& point : part.points) {
                point += origin;
            }
        }
    });
    for (SharedFace& face : result.faces) {
        face.center += origin;
    }
}

} // namespace

std::size_t chipsAmong(std::size_t shards, const FractureSettings& settings) {
    return static_cast<std::size_t>(std::round(settings.chips * static_cast<double>(shards)));
}

std::size_t shardsAskedFor(const FractureSettings& settings) {
    const std::size_t cells =
        settings.pattern == SeedPattern::listed ? settings.points.size() : std::max(settings.pieces, 1U);
    return cells + chipsAmong(cells, settings);
}

Fracture fracture(const Mesh& mesh, const FractureSettings& settings) {
    const Chore chore("cutting shards");
    ClosedSolid solid = closeMesh(mesh, settings.thickness);
    Fracture result{{}, {}, solid.defects};
    if (solid.triangles.empty()) {
        return result;
    }
    const Vec3 origin = moveToOrigin(solid);
    const double diagonal = length(boundsOf(solid.points).size());
    const double touching = touchingShare * diagonal;
    const RayCaster caster(solid.points, solid.triangles);
    const bool sound = solid.defects.isSound();

    const std::vector<Block> blocks = planBlocks(solid, caster, origin, settings);
    LumpGraph graph = linkLumps(cutBlocks(solid, blocks));
    const std::size_t wanted = settings.pattern == SeedPattern::listed ? 0 : shardsAskedFor(settings);
    const auto groups = groupLumps(
        graph, {sound, wanted, diagonal, settings.spread > 0 || settings.chips > 0 || settings.planks});
    nameShardsAcross(graph, groups.setOf);
    const std::vector<ShardPlan> plans = planShards(graph, groups);

    const ShardDresser dresser(mesh, solid, origin, settings);
    std::optional<SolidHoles> holes;
    if (settings.collisionParts) {
        holes.emplace(caster,
                      std::clamp(holeSamplesPerShard * plans.size(), fewestHoleSamples, mostHoleSamples));
    }
    const auto flatLumpOf = [&](std::size_t index) {
        Lump whole = fuseLumps(graph, plans[index].lumps, plans[index].innerLinks, sewingShare * diagonal);
        if (!sound || hasTangledCap(whole, touching * touching) || !isPossible(whole.mass, whole.points)) {
            whole.mass = unitedMass(whole.points, whole.triangles, shardMassLines);
            sinkBuriedCaps(whole, buriedCapShare * diagonal);
        }
        return whole;
    };
    result.shards.resize(plans.size());
    markShardsThatMayOverlap(graph, plans, groups.setOf, result.shards);
    result.faces = findSharedFaces(graph, groups.setOf, sound, touching);
    result.defects.lostArea = lostShareOfSkin(solid, graph);

    const bool dressed = settings.rough || settings.insideDepth || settings.insideOpening;
    parallelForEach(plans.size(), [&](std::size_t index) {
        const Lump whole = flatLumpOf(index);
        Shard& shard = result.shards[index];
        shard.mesh = dresser.dress(whole);
        shard.mass = whole.mass;
        if (holes) {
            shard.parts = shardParts(graph, plans[index], *holes);
        }
        if (!dressed) {
            dropLumps(graph, plans[index]);
        }
    });
    if (dressed) {
        dressShards({solid, caster, blocks, graph, groups.setOf, plans.size()}, flatLumpOf, dresser, settings,
                    result);
    }
    moveBack(result, origin);
    return result;
}

} // namespace rv
