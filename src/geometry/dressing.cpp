// Every level of detail is a whole cut of its own, with larger facets on the same bumps, so its shards fit
// each other as exactly as the finest do. Below the flat shards' count, only their outer surface is
// simplified.
#include "geometry/dressing.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "geometry/shatter/depths.hpp"
#include "geometry/simplify.hpp"

#include <numeric>

namespace rv {
namespace {

constexpr double budgetAim = 0.93; ///< Of the triangles that may be added, so that one cut mostly does.
constexpr int mostBudgetCuts = 4;
/// A rough level with fewer than this many times the flat triangles is not worth telling from flat.
constexpr double leastRoughGain = 1.3;

struct Level {
    std::vector<Mesh> meshes; ///< For each shard.
    /// Before faces are divided for their depths, so that asking for those changes no shape.
    std::vector<std::size_t> counts;

    explicit Level(std::size_t shards = 0) : meshes(shards), counts(shards) {}
    bool empty() const { return meshes.empty(); }
};

double trianglesIn(const Level& level) {
    return static_cast<double>(std::accumulate(level.counts.begin(), level.counts.end(), std::size_t{0}));
}

class LevelMaker {
public:
    LevelMaker(const FlatCut& flat, const ShardDresser& dresser, const FractureSettings& settings)
        : flat_(flat), dresser_(dresser), settings_(settings) {}

    Level flatLevel(const std::function<Lump(std::uint32_t)>& flatLumpOf) const {
        Level level(flat_.shardCount);
        parallelForEach(flat_.shardCount, [&](std::size_t index) {
            const auto shard = static_cast<std::uint32_t>(index);
            dress(shard, flatLumpOf(shard), level);
        });
        return level;
    }

    /// Empty if the solid cannot be cut so.
    Level roughLevel(const Roughener& roughener, const FacetSizing& sizing) const {
        Level level(flat_.shardCount);
        const bool made = roughener.cut(
            sizing, [&](std::uint32_t shard, Lump lump) { dress(shard, std::move(lump), level); });
        return made ? std::move(level) : Level();
    }

    /// With facets no finer than `sizing` has them. Empty if that finds none within the budget.
    Level roughLevelWithin(const Roughener& roughener, FacetSizing sizing, double flatCount,
                           double budget) const {
        double aim = budgetAim * (budget - flatCount);
        for (int cut = 0; cut < mostBudgetCuts && aim > 0; ++cut) {
            while (roughener.addedTriangles(sizing) > aim) {
                sizing.size *= std::max(std::sqrt(roughener.addedTriangles(sizing) / aim), 1.01);
            }
            Level level = roughLevel(roughener, sizing);
            if (trianglesIn(level) <= budget) {
                return level;
            }
            const double share = budgetAim * (budget - flatCount) / (trianglesIn(level) - flatCount);
            aim = roughener.addedTriangles(sizing) * share * (cut == 0 ? 1 : share);
        }
        return Level();
    }

private:
    void dress(std::uint32_t shard, Lump lump, Level& level) const {
        level.counts[shard] = lump.triangles.size();
        InsideData data;
        if (settings_.insideDepth) {
            data.depths = measureDepths(lump, flat_.caster);
        }
        if (settings_.insideOpening) {
            data.shard = shard;
        }
        level.meshes[shard] = dresser_.dress(lump, data);
    }

    const FlatCut& flat_;
    const ShardDresser& dresser_;
    const FractureSettings& settings_;
};

void refuseTooFine(const Roughener& roughener, const FacetSizing& sizing, double size) {
    if (const double count = roughener.addedTriangles(sizing); count > limits::triangles) {
        throw Error(Fault::input, concat("fracture.rough.size is ", size, " m, which would make about ",
                                         std::round(count / 1e6), " million triangles; the limit is ",
                                         limits::triangles, ", so make it larger"));
    }
}

void addLevel(Level level, Fracture& result) {
    for (std::size_t shard = 0; shard < level.meshes.size(); ++shard) {
        result.shards[shard].dressed.push_back(std::move(level.meshes[shard]));
    }
}

Level simplifiedLevel(Level level, double share) {
    parallelForEach(level.meshes.size(), [&](std::size_t shard) {
        level.meshes[shard] = simplified(level.meshes[shard], share, Seams::fixed);
    });
    return level;
}

} // namespace

void dressShards(const FlatCut& flat, const std::function<Lump(std::uint32_t)>& flatLumpOf,
                 const ShardDresser& dresser, const FractureSettings& settings, Fracture& result) {
    const LevelMaker maker(flat, dresser, settings);
    const bool hasData = settings.insideDepth || settings.insideOpening;
    std::optional<Roughener> roughener;
    const FacetSizing finest =
        settings.rough ? roughener.emplace(flat, settings).finestFacets() : FacetSizing{};
    Level top;
    double flatCount = 0;
    for (const Shard& shard : result.shards) {
        flatCount += static_cast<double>(shard.mesh.triangles.size());
    }
    if (finest.size > 0) {
        if (settings.rough->size > 0) {
            refuseTooFine(*roughener, finest, settings.rough->size);
            top = maker.roughLevel(*roughener, finest);
        } else {
            top = maker.roughLevelWithin(*roughener, finest, flatCount, roughTriangleFactor * flatCount);
        }
        result.remark = top.empty() ? "is too tangled for rough faces, so its cuts are flat" : "";
    }
    if (top.empty()) {
        addLevel(hasData ? maker.flatLevel(flatLumpOf) : Level(), result);
        return;
    }
    const double topCount = trianglesIn(top);
    addLevel(std::move(top), result);
    for (const double share : settings.rough->lods) {
        const double budget = share * topCount;
        Level level = budget > leastRoughGain * flatCount
                          ? maker.roughLevelWithin(*roughener, finest, flatCount, budget)
                          : Level();
        if (level.empty()) {
            level = maker.flatLevel(flatLumpOf);
            const double count = trianglesIn(level);
            level = simplifiedLevel(std::move(level), budget / count);
        }
        addLevel(std::move(level), result);
    }
}

} // namespace rv
