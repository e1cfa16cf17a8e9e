// Cuts a solid a second time, along uneven cracks, into the shards that are drawn in place of the flat ones.
#pragma once

#include "geometry/rough/owners.hpp"
#include "geometry/shatter/blocks.hpp"

namespace rv {

/// A solid and its flat shards.
struct FlatCut {
    const ClosedSolid& solid;
    const RayCaster& caster;
    std::span<const Block> blocks;
    const LumpGraph& graph;
    std::span<const std::uint32_t> shardOf; ///< For each lump.
    std::size_t shardCount = 0;
};

/// Gets each shard's index and surface. It is called in parallel.
using RoughShardVisitor = std::function<void(std::uint32_t, Lump)>;

class Roughener {
public:
    /// All that `flat` refers to must outlive this.
    Roughener(const FlatCut& flat, const FractureSettings& settings);

    /// The facets that the settings ask for, or else the finest that are worth having. Their size is 0 if
    /// there is nothing to roughen.
    FacetSizing finestFacets() const;

    /// Roughly how many triangles they add to the flat shards.
    double addedTriangles(const FacetSizing& sizing) const;

    /// False, with no shard visited, if the solid is too degenerate for it.
    bool cut(const FacetSizing& sizing, const RoughShardVisitor& visit) const;

private:
    /// Bodies that one crack surface cuts.
    struct Region {
        const Block* block = nullptr;
        std::optional<Vec3> grain;
        CutSurvey survey;
        ReliefField relief;
        Walls walls;
        BoxTree sites;
    };

    struct Body {
        std::uint32_t region = 0;
        std::vector<std::uint32_t> triangles, lumps;
        Mesh mesh;
        Vec3 shift; ///< Of its cracks, so that the caps of bodies that overlap do not lie on each other.
    };

    struct Attempt {
        std::vector<std::optional<CrackSurface>> surfaces; ///< For each region.
        std::vector<Carving> carvings;                     ///< For each body.
        std::vector<FaceOwners> owners;                    ///< Likewise.
    };

    void addRegion(const Block& block, std::span<const std::uint32_t> triangles, std::optional<Vec3> grain,
                   std::span<const std::vector<std::uint32_t>> lumpsOfBodies);
    void carveAll(Attempt& attempt) const;
    /// For each region, the facets to calm. None if all is well.
    std::optional<std::vector<std::vector<std::uint32_t>>> findTrouble(const Attempt& attempt) const;
    void visitShards(const Attempt& attempt, const RoughShardVisitor& visit) const;

    FlatCut flat_;
    Roughness roughness_;
    Random random_;
    std::vector<Region> regions_;
    std::vector<Body> bodies_;
};

} // namespace rv
