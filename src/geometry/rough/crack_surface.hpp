// The uneven surface along which some bodies of a solid are cut: walls, divided into facets and moved.
#pragma once

#include "geometry/ray_caster.hpp"
#include "geometry/rough/facets.hpp"

namespace rv {

/// It never crosses itself. It may stop short of the walls' borders, but not within reach of the solid.
class CrackSurface {
public:
    struct Source {
        const Walls& walls;
        const CutSurvey& survey;
        std::uint32_t firstCell = 0;
        const RayCaster& solid;
        const ReliefField& relief;
        std::optional<Vec3> grain;
    };

    CrackSurface(const Source& source, const FacetSizing& sizing, const Random& random);

    std::span<const Vec3> points() const { return points_; }
    /// They face from the first cell of their wall to the second.
    std::span<const Triangle> facets() const { return facets_; }
    const Wall& wallOf(std::uint32_t facet) const { return walls_->list[wallOfFacet_[facet]]; }
    /// Of the facets, with room to spare.
    const BoxTree& tree() const { return *tree_; }
    /// m. No point is further from where it lay on its flat wall.
    double depth() const { return depth_; }

    /// Moves the facets some of the way back to their walls.
    void calm(std::span<const std::uint32_t> facets);

    /// Moves the whole surface by a hair, to another place for each `attempt`, so that no point of it lies
    /// exactly on a face or an edge of the solid.
    void nudge(int attempt);

    /// For each corner of each facet, smooth across the walls of one crack.
    std::vector<std::array<Vec3f, 3>> normals() const;

private:
    void move(const WallFacets& flat, const Source& source, const FacetSizing& sizing, const Random& random);
    void keepFacetsNearSolid(const WallFacets& flat, const Source& source);
    void place(std::uint32_t point);
    bool isFolded(std::uint32_t facet) const;
    bool crosses(std::uint32_t facet, std::uint32_t other) const;
    /// Calms facets until none of those listed, nor any that has moved, folds or crosses another.
    void untangle(std::vector<std::uint32_t> suspects);
    /// Calms each group alike. Returns the facets that moved.
    std::vector<std::uint32_t> calmTogether(std::span<const std::array<std::uint32_t, 2>> groups);

    const Walls* walls_;
    std::vector<Vec3> flat_, points_;
    std::vector<ReliefField::Offset> offsets_;
    std::vector<std::uint8_t> calmness_; ///< For each point, in steps from 0 to flat.
    std::vector<Triangle> facets_;
    std::vector<std::uint32_t> wallOfFacet_;
    std::vector<Vec3> rises_; ///< For each wall, the way from which none of its facets may hide another.
    std::optional<BoxTree> tree_;
    double depth_ = 0, hair_ = 0;
    Vec3 nudge_;
};

} // namespace rv
