// The walls between the flat cells are divided into facets and moved, and the solid is cut by that surface
// exactly. So the skin stays where it was, and no cap can stand out of it however thin the solid is.
#include "geometry/rough/roughener.hpp"

#include "core/parallel.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/shatter/planks.hpp"

namespace rv {
namespace {

constexpr int mostCarvings = 6;
/// A shard that is drawn this many times too large or too small has its cracks calmed.
constexpr double worstVolumeRatio = 2.5;
constexpr double bodyShiftShare = 1e-4; ///< Of the solid's diagonal.
constexpr double wallMargin = 0.01;     ///< Likewise, round the solid, beside the depth.

// Each point costs two triangles in each shard that has it.
constexpr double trianglesPerFacetArea = 5.4;
constexpr double trianglesPerCrackFacet = 7.6;

} // namespace

Roughener::Roughener(const FlatCut& flat, const FractureSettings& settings)
    : flat_(flat), roughness_(settings.rough.value_or(Roughness{})),
      random_(Random(settings.seed).branch("rough")) {
    std::vector<std::vector<std::uint32_t>> lumpsOfBodies(flat.solid.bodyCount);
    for (std::uint32_t lump = 0; lump < flat.graph.lumps.size(); ++lump) {
        lumpsOfBodies[flat.graph.lumps[lump].body].push_back(lump);
    }
    const bool torn = roughness_.relief == Relief::torn;
    for (const Block& block : flat.blocks) {
        if (torn && !block.grain && !settings.direction) {
            for (const Plank& plank : findPlanks(flat.solid)) {
                addRegion(block, plank.triangles, plank.grain, lumpsOfBodies);
            }
        } else {
            const auto grain = block.grain ? block.grain : settings.direction;
            addRegion(block, block.triangles, torn ? std::optional(normalized(*grain)) : std::nullopt,
                      lumpsOfBodies);
        }
    }
}

void Roughener::addRegion(const Block& block, std::span<const std::uint32_t> triangles,
                          std::optional<Vec3> grain,
                          std::span<const std::vector<std::uint32_t>> lumpsOfBodies) {
    const double diagonal = length(flat_.caster.tree().nodes()[0].bounds.size());
    std::map<std::uint32_t, std::vector<std::uint32_t>> trianglesOfBodies;
    for (const std::uint32_t triangle : triangles) {
        trianglesOfBodies[flat_.solid.bodies[triangle]].push_back(triangle);
    }
    Bounds box;
    std::vector<std::uint32_t> lumps;
    for (auto& [name, own] : trianglesOfBodies) {
        if (!lumpsOfBodies[name].empty()) {
            Body& body = bodies_.emplace_back(
                Body{static_cast<std::uint32_t>(regions_.size()), std::move(own), lumpsOfBodies[name]});
            body.mesh = flat_.solid.partOf(body.triangles);
            body.shift = random_.branch(name).inUnitBall() *
                         (flat_.solid.defects.overlaps ? bodyShiftShare * diagonal : 0);
            box.include(boundsOf(body.mesh.positions));
            lumps.insert(lumps.end(), body.lumps.begin(), body.lumps.end());
        }
    }
    if (lumps.empty()) {
        return;
    }
    std::sort(lumps.begin(), lumps.end());
    const ReliefStyle& style = styleOf(roughness_.relief);
    const Mat3 squeeze = grain ? squeezeAlong(*grain, style.fibre) : Mat3::identity();
    Region& region = regions_.emplace_back(
        Region{&block,
               grain,
               surveyCuts(flat_.graph, flat_.shardOf, lumps, squeeze, style.slenderness),
               ReliefField(roughness_.relief, roughness_.depth, grain.value_or(Vec3{}),
                           random_.branch("relief").branch(regions_.size())),
               {},
               block.layout.siteTree()});
    double depth = 0;
    for (const auto& [cell, breadth] : region.survey.breadths) {
        depth = std::max(depth, region.relief.depthAt(breadth));
    }
    if (depth > 0) {
        const Vec3 reach = absEach(grain.value_or(Vec3{})) * (depth * (style.fibre - 1));
        region.walls = wallsWithin(grown({box.low - reach, box.high + reach}, depth + wallMargin * diagonal),
                                   block.layout);
    }
}

FacetSizing Roughener::finestFacets() const {
    double area = 0, sum = 0;
    for (const Region& region : regions_) {
        for (const auto& [cells, contact] : region.survey.contacts) {
            if (const double breadth = region.survey.breadthBetween(cells.first, cells.second);
                breadth < infinity) {
                area += contact.area;
                sum += contact.area * breadth;
            }
        }
    }
    if (!(area > 0)) {
        return {};
    }
    return roughness_.size > 0 ? FacetSizing{roughness_.size / 2}
                               : FacetSizing{sum / area / styleOf(roughness_.relief).detail, sum / area};
}

double Roughener::addedTriangles(const FacetSizing& sizing) const {
    double count = 0;
    for (const Region& region : regions_) {
        for (const auto& [cells, contact] : region.survey.contacts) {
            const double size = sizing.at(region.survey.breadthBetween(cells.first, cells.second));
            count +=
                (trianglesPerFacetArea * contact.area / size + trianglesPerCrackFacet * contact.crackLength) /
                size;
        }
    }
    return count;
}

void Roughener::carveAll(Attempt& attempt) const {
    parallelForEach(bodies_.size(), [&](std::size_t index) {
        const Body& body = bodies_[index];
        const Region& region = regions_[body.region];
        const Carving& carving = attempt.carvings[index] =
            carve(body.mesh, *attempt.surfaces[body.region], body.shift,
                  [&](Vec3 point) { return region.block->layout.cellAt(point, region.sites); });
        if (carving.sound) {
            attempt.owners[index] =
                findOwners(carving, flat_.graph, flat_.shardOf, body.lumps, region.block->firstCell);
        }
    });
}

std::optional<std::vector<std::vector<std::uint32_t>>> Roughener::findTrouble(const Attempt& attempt) const {
    std::vector<std::vector<std::uint32_t>> suspects(regions_.size());
    bool sound = true;
    std::vector<double> drawn(flat_.shardCount), weighed(flat_.shardCount);
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
        const Carving& carving = attempt.carvings[index];
        std::vector<std::uint32_t>& own = suspects[bodies_[index].region];
        own.insert(own.end(), carving.suspects.begin(), carving.suspects.end());
        sound = sound && carving.sound;
        for (const auto& [shard, volume] : attempt.owners[index].volumes) {
            drawn[shard] += std::abs(volume);
        }
    }
    if (!sound) {
        return suspects;
    }
    for (std::size_t lump = 0; lump < flat_.shardOf.size(); ++lump) {
        weighed[flat_.shardOf[lump]] += std::abs(flat_.graph.lumps[lump].mass.volume);
    }
    std::vector<bool> misshapen(flat_.graph.cellStarts.size());
    for (std::uint32_t lump = 0; lump < flat_.shardOf.size(); ++lump) {
        if (const double ratio = drawn[flat_.shardOf[lump]] / weighed[flat_.shardOf[lump]];
            !(ratio < worstVolumeRatio && ratio * worstVolumeRatio > 1)) {
            misshapen[flat_.graph.cellOf(lump)] = true;
            sound = false;
        }
    }
    if (sound) {
        return std::nullopt;
    }
    for (std::size_t region = 0; region < regions_.size(); ++region) {
        const CrackSurface& surface = *attempt.surfaces[region];
        const std::uint32_t first = regions_[region].block->firstCell;
        for (std::uint32_t facet = 0; facet < surface.facets().size(); ++facet) {
            if (const auto [a, b] = surface.wallOf(facet).cells;
                misshapen[first + a] || misshapen[first + b]) {
                suspects[region].push_back(facet);
            }
        }
    }
    return suspects;
}

void Roughener::visitShards(const Attempt& attempt, const RoughShardVisitor& visit) const {
    struct Side {
        std::uint32_t body = 0, face = 0, side = 0;
    };
    std::vector<std::vector<Side>> sides(flat_.shardCount);
    std::vector<Vec3> points;
    std::vector<std::uint32_t> firstPoints;
    for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
        firstPoints.push_back(static_cast<std::uint32_t>(points.size()));
        points.insert(points.end(), attempt.carvings[body].points.begin(),
                      attempt.carvings[body].points.end());
        for (std::uint32_t face = 0; face < attempt.owners[body].shards.size(); ++face) {
            const std::array<std::uint32_t, 2>& shards = attempt.owners[body].shards[face];
            for (std::uint32_t side = 0; side < 2; ++side) {
                if (shards[side] != noIndex && shards[0] != shards[1]) {
                    sides[shards[side]].push_back({body, face, side});
                }
            }
        }
    }
    std::vector<std::vector<std::array<Vec3f, 3>>> normals(regions_.size());
    parallelForEach(normals.size(),
                    [&](std::size_t region) { normals[region] = attempt.surfaces[region]->normals(); });

    const double crease = styleOf(roughness_.relief).crease;
    parallelForEach(sides.size(), [&](std::size_t shard) {
        Lump lump;
        for (const auto [body, index, side] : sides[shard]) {
            const Carving::Face& face = attempt.carvings[body].faces[index];
            const auto [a, b, c] = face.corners;
            const std::uint32_t first = firstPoints[body];
            lump.triangles.push_back({first + a, first + (side == 0 ? b : c), first + (side == 0 ? c : b)});
            std::array<Vec3f, 3>& shading = lump.normals.emplace_back();
            if (face.cells[1] == noIndex) {
                lump.sources.push_back({bodies_[body].triangles[face.source]});
                continue;
            }
            const CrackSurface& surface = *attempt.surfaces[bodies_[body].region];
            const double facing = side == 0 ? 1 : -1;
            const CapPatch patch{.cut = {{surface.wallOf(face.source).plane.normal * facing}},
                                 .shard = attempt.owners[body].shards[index][1 - side]};
            if (lump.patches.empty() || lump.patches.back().shard != patch.shard ||
                lump.patches.back().cut.plane.normal != patch.cut.plane.normal) {
                lump.patches.push_back(patch);
            }
            lump.sources.push_back({noIndex, static_cast<std::uint32_t>(lump.patches.size() - 1)});
            const TrianglePoints facet = TrianglePoints::of(surface.points(), surface.facets()[face.source]);
            const auto& [atA, atB, atC] = normals[bodies_[body].region][face.source];
            const TrianglePoints smooth{atA.as<double>(), atB.as<double>(), atC.as<double>()};
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const Vec3 place = points[lump.triangles.back()[corner]] - bodies_[body].shift;
                shading[corner] = normalized((smooth.blend(facet.weightsAt(place)) * (1 - crease) +
                                              facet.normal() * crease) *
                                             facing)
                                      .as<float>();
            }
        }
        for (const std::uint32_t point : renumberPoints(lump.triangles)) {
            lump.points.push_back(points[point]);
        }
        visit(static_cast<std::uint32_t>(shard), std::move(lump));
    });
}

bool Roughener::cut(const FacetSizing& sizing, const RoughShardVisitor& visit) const {
    Attempt attempt{std::vector<std::optional<CrackSurface>>(regions_.size()),
                    std::vector<Carving>(bodies_.size()), std::vector<FaceOwners>(bodies_.size())};
    parallelForEach(regions_.size(), [&](std::size_t index) {
        const Region& region = regions_[index];
        attempt.surfaces[index].emplace(CrackSurface::Source{region.walls, region.survey,
                                                             region.block->firstCell, flat_.caster,
                                                             region.relief, region.grain},
                                        sizing, random_.branch("surface").branch(index));
    });
    for (int tried = 1; tried <= mostCarvings; ++tried) {
        carveAll(attempt);
        const auto suspects = findTrouble(attempt);
        if (!suspects) {
            visitShards(attempt, visit);
            return true;
        }
        parallelForEach(regions_.size(), [&](std::size_t region) {
            attempt.surfaces[region]->nudge(tried);
            attempt.surfaces[region]->calm((*suspects)[region]);
        });
    }
    return false;
}

} // namespace rv
