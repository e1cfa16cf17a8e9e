// Seeds give the first cracks, in the whole solid or in each plank, and cracks.cpp adds the later ones.
#include "geometry/shatter/blocks.hpp"

#include "core/parallel.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/shatter/cells.hpp"
#include "geometry/shatter/cracks.hpp"
#include "geometry/shatter/planks.hpp"
#include "geometry/shuffle.hpp"

#include <numeric>

namespace rv {
namespace {

constexpr double roundingVolume = 1e-13; ///< Of the solid's; lumps that hold less are left by rounding,
constexpr double roundingArea = 1e-7;    ///< unless their skin passes this share of its diagonal squared.
constexpr double laterShardsPerSeed = 5; ///< At a spread of 1.

std::size_t seedsFor(std::size_t pieces, double spread) {
    return static_cast<std::size_t>(
        std::ceil(static_cast<double>(pieces) / (1 + laterShardsPerSeed * spread)));
}

Polyhedron polyhedronOf(const ClosedSolid& solid, const Block& block) {
    if (block.triangles.size() == solid.triangles.size()) {
        return Polyhedron::of(solid.points, solid.triangles, solid.bodies);
    }
    const Mesh part = solid.partOf(block.triangles);
    Polyhedron result = Polyhedron::of(part.positions, part.triangles);
    for (Polyhedron::Face& face : result.faces) {
        face.triangle = block.triangles[face.triangle];
        face.body = solid.bodies[face.triangle];
    }
    return result;
}

/// Each plank gets the seeds that lie in it, and at least one.
std::vector<Block> blocksOfPlanks(const ClosedSolid& solid, const RayCaster& caster, std::vector<Vec3> seeds,
                                  const FractureSettings& settings) {
    std::vector<Plank> planks = findPlanks(solid);
    std::vector<std::uint32_t> plankOf(solid.triangles.size());
    std::vector<Block> blocks(planks.size());
    for (std::uint32_t index = 0; index < planks.size(); ++index) {
        for (const std::uint32_t triangle : planks[index].triangles) {
            plankOf[triangle] = index;
        }
        Block& block = blocks[index];
        block.triangles = std::move(planks[index].triangles);
        block.grain = normalized(settings.direction.value_or(planks[index].grain));
        block.layout.seeds.squeeze = squeezeAlong(*block.grain, settings.stretch);
    }
    Random random = Random(settings.seed).branch("planks");
    shuffle(seeds, random);
    std::size_t spare = seeds.size() - std::min(seeds.size(), planks.size());
    for (const Vec3 seed : seeds) {
        if (std::vector<Vec3>& own = blocks[plankOf[caster.nearestTo(seed)]].layout.seeds.points;
            own.empty() || spare > 0) {
            spare -= own.empty() ? 0 : 1;
            own.push_back(seed);
        }
    }
    for (std::size_t index = 0; index < planks.size(); ++index) {
        if (std::vector<Vec3>& own = blocks[index].layout.seeds.points; own.empty()) {
            own.push_back(planks[index].center);
        }
    }
    return blocks;
}

} // namespace

std::vector<Block> planBlocks(const ClosedSolid& solid, const RayCaster& caster, Vec3 origin,
                              const FractureSettings& settings) {
    const InteriorSampler sampler(caster);
    const bool listed = settings.pattern == SeedPattern::listed,
               radial = settings.pattern == SeedPattern::radial;
    const std::size_t pieces = std::max(settings.pieces, 1U);
    const CrackSettings common{pieces, listed ? 0 : settings.spread, settings.chips};

    std::vector<Block> blocks;
    std::vector<CrackSettings> cracks;
    if (settings.planks && !listed && !radial) {
        blocks = blocksOfPlanks(solid, caster, placeSeeds(solid, sampler, origin, settings, pieces).points,
                                settings);
        for (Block& block : blocks) {
            std::vector<Vec3>& seeds = block.layout.seeds.points;
            cracks.emplace_back(common).pieces = seeds.size();
            seeds.resize(seedsFor(seeds.size(), common.spread));
        }
    } else {
        Block& block = blocks.emplace_back(Block{std::vector<std::uint32_t>(solid.triangles.size())});
        std::iota(block.triangles.begin(), block.triangles.end(), 0U);
        CrackSettings& own = cracks.emplace_back(common);
        if (radial && common.spread > 0) {
            own.webs = placeWebs(solid, caster, origin, settings);
            block.layout.seeds.points = spokeSeeds(sampler, own.webs, pieces, Random(settings.seed));
        } else {
            block.layout.seeds =
                placeSeeds(solid, sampler, origin, settings, seedsFor(pieces, common.spread));
        }
    }

    parallelForEach(blocks.size(), [&](std::size_t index) {
        CellLayout& layout = blocks[index].layout;
        layout.splits.resize(layout.seeds.points.size());
        if (common.spread > 0 || common.chips > 0) {
            addCracks(polyhedronOf(solid, blocks[index]), cracks[index],
                      Random(settings.seed).branch("cracks").branch(index), layout);
        }
    });
    for (std::size_t index = 1; index < blocks.size(); ++index) {
        const Block& before = blocks[index - 1];
        blocks[index].firstCell = before.firstCell + static_cast<std::uint32_t>(before.layout.splits.size());
    }
    return blocks;
}

std::vector<std::vector<Lump>> cutBlocks(const ClosedSolid& solid, std::span<const Block> blocks) {
    const double diagonal = length(boundsOf(solid.points).size());
    const Dust dust{roundingVolume * enclosedMass(solid.points, solid.triangles).volume,
                    roundingArea * diagonal * diagonal};
    std::vector<std::vector<Lump>> lumps(blocks.back().firstCell + blocks.back().layout.splits.size());
    parallelForEach(blocks.size(), [&](std::size_t index) {
        const Block& block = blocks[index];
        forEachCell(polyhedronOf(solid, block), block.layout,
                    [&](std::uint32_t cell, const Polyhedron& part) {
                        for (Lump& lump : lumps[block.firstCell + cell] = findLumps(part, dust)) {
                            for (CapPatch& patch : lump.patches) {
                                patch.cut.label += patch.cut.label == noIndex ? 0 : block.firstCell;
                            }
                        }
                    });
    });
    return lumps;
}

} // namespace rv
