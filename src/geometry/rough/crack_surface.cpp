// Moves the points, then takes back as much of each move as it must to keep the facets apart. Flat walls
// never cross, so that always ends.
#include "geometry/rough/crack_surface.hpp"

#include "core/parallel.hpp"

#include <numeric>

namespace rv {
namespace {

/// For each step of calmness, how much of the broad and the fine offset is left.
constexpr std::array<std::pair<double, double>, 9> calmSteps{
    {{1, 1}, {1, 0.6}, {1, 0.3}, {1, 0}, {0.75, 0}, {0.5, 0}, {0.3, 0}, {0.12, 0}, {0, 0}}};

constexpr double hairShare = 3e-7;    ///< Of the solid's diagonal.
constexpr double steepestFacet = 0.2; ///< The least share of its flat area that a facet shows to its wall.
constexpr double endGrainCosine =
    0.35; ///< A squeezed wall that faces the grain more than this is torn along it.
constexpr std::size_t pointsPerTask = 512;

/// Whether the triangle, grown by `margin`, may meet any triangle of the solid.
bool isNearSkin(const TrianglePoints& facet, double margin, const RayCaster& solid) {
    const Vec3 normal = facet.normal();
    const auto side = [&](Vec3 from, Vec3 to) {
        return Plane::through(from, normalized(cross(to - from, normal)));
    };
    const std::array sides{Plane::through(facet.a, normal), Plane::through(facet.a, -normal),
                           side(facet.a, facet.b), side(facet.b, facet.c), side(facet.c, facet.a)};
    const Bounds reach = grown(facet.bounds(), margin);
    bool near = false;
    const auto mayMeet = [&](const Bounds& box) {
        return !near && overlap(box, reach) &&
               std::all_of(sides.begin(), sides.end(), [&](const Plane& plane) {
                   return plane.distance(box.center()) - dot(absEach(plane.normal), box.size()) / 2 <= margin;
               });
    };
    solid.tree().search(facet.a, mayMeet, [&](std::uint32_t) { near = true; });
    return near;
}

} // namespace

CrackSurface::CrackSurface(const Source& source, const FacetSizing& sizing, const Random& random)
    : walls_(&source.walls), hair_(hairShare * length(source.solid.tree().nodes()[0].bounds.size())) {
    const WallFacets flat = divideWalls(source.walls, source.survey, source.firstCell, sizing, source.relief,
                                        random.branch("facets"));
    const Mat3 unsqueeze = inverse(source.survey.squeeze);
    for (const Wall& wall : source.walls.list) {
        const Vec3 normal = normalized(unsqueeze * wall.plane.normal);
        const double facing = source.grain ? dot(normal, *source.grain) : 0;
        rises_.push_back(std::abs(facing) > endGrainCosine ? *source.grain * (facing > 0 ? 1 : -1) : normal);
    }
    move(flat, source, sizing, random.branch("grit"));
    for (Vec3& rise : rises_) {
        rise = unsqueeze * rise;
    }
    keepFacetsNearSolid(flat, source);

    std::vector<Bounds> boxes(facets_.size());
    for (std::size_t facet = 0; facet < facets_.size(); ++facet) {
        for (const std::uint32_t point : facets_[facet]) {
            const auto& [broad, fine] = offsets_[point];
            for (const Vec3 offset : {Vec3{}, broad, broad + fine}) {
                boxes[facet].include(flat_[point] + offset);
            }
        }
        boxes[facet] = grown(boxes[facet], hair_);
    }
    tree_.emplace(boxes);
    calmness_.resize(flat_.size());
    points_.resize(flat_.size());
    nudge(0);
    std::vector<std::uint32_t> all(facets_.size());
    std::iota(all.begin(), all.end(), 0U);
    untangle(std::move(all));
}

void CrackSurface::move(const WallFacets& flat, const Source& source, const FacetSizing& sizing,
                        const Random& random) {
    // A point within a wall stands straight out of it, and one between walls goes any way.
    constexpr std::uint32_t several = noIndex - 1;
    std::vector<std::uint32_t> homes(flat.points.size(), noIndex);
    std::vector<double> rooms(flat.points.size(), infinity);
    for (std::size_t facet = 0; facet < flat.triangles.size(); ++facet) {
        const TrianglePoints corners = TrianglePoints::of(flat.points, flat.triangles[facet]);
        const double longest =
            std::max({lengthSquared(corners.a - corners.b), lengthSquared(corners.b - corners.c),
                      lengthSquared(corners.c - corners.a)});
        const double width = 2 * corners.area() / std::sqrt(longest);
        for (const std::uint32_t point : flat.triangles[facet]) {
            homes[point] =
                homes[point] == noIndex || homes[point] == flat.walls[facet] ? flat.walls[facet] : several;
            rooms[point] = std::min(rooms[point], 2 * width);
        }
    }
    const Mat3 unsqueeze = inverse(source.survey.squeeze);
    flat_.resize(flat.points.size());
    offsets_.resize(flat.points.size());
    parallelFor(flat_.size(), pointsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t point = begin; point < end; ++point) {
            flat_[point] = unsqueeze * flat.points[point];
            if (homes[point] == noIndex) {
                continue;
            }
            Random own = random.branch(point);
            const double facet = sizing.at(flat.breadths[point]);
            const Vec3 anyWay = source.grain ? *source.grain * own.uniform(-1, 1) : own.inUnitBall();
            const Vec3 grit = homes[point] == several ? anyWay : rises_[homes[point]] * own.uniform(-1, 1);
            const auto [broad, fine] = source.relief.at(flat.points[point], flat.breadths[point], facet,
                                                        grit * std::min(facet, rooms[point]));
            offsets_[point] = {unsqueeze * broad, unsqueeze * fine};
        }
    });
    for (const auto& [broad, fine] : offsets_) {
        depth_ = std::max({depth_, length(broad) + hair_, length(broad + fine) + hair_});
    }
}

/// A facet that overlaps no cap and is not near the skin lies outside, and cannot get in.
void CrackSurface::keepFacetsNearSolid(const WallFacets& flat, const Source& source) {
    std::vector<Bounds> caps;
    for (const Wall& wall : source.walls.list) {
        const auto found = source.survey.contacts.find(
            std::minmax(source.firstCell + wall.cells[0], source.firstCell + wall.cells[1]));
        caps.push_back(found == source.survey.contacts.end() ? Bounds{} : grown(found->second.bounds, hair_));
    }
    std::vector<std::uint8_t> kept(flat.triangles.size());
    parallelFor(kept.size(), pointsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t facet = begin; facet < end; ++facet) {
            const Triangle& corners = flat.triangles[facet];
            double margin = 0;
            for (const std::uint32_t point : corners) {
                const auto& [broad, fine] = offsets_[point];
                margin = std::max({margin, length(broad), length(broad + fine)});
            }
            kept[facet] =
                overlap(TrianglePoints::of(flat.points, corners).bounds(), caps[flat.walls[facet]]) ||
                        isNearSkin(TrianglePoints::of(flat_, corners), 2 * (margin + hair_), source.solid)
                    ? 1
                    : 0;
        }
    });
    for (std::size_t facet = 0; facet < kept.size(); ++facet) {
        if (kept[facet] != 0) {
            facets_.push_back(flat.triangles[facet]);
            wallOfFacet_.push_back(flat.walls[facet]);
        }
    }
}

void CrackSurface::place(std::uint32_t point) {
    const auto [broad, fine] = calmSteps[calmness_[point]];
    points_[point] = flat_[point] + offsets_[point].broad * broad + offsets_[point].fine * fine + nudge_;
}

void CrackSurface::nudge(int attempt) {
    nudge_ = Random(attempt).direction() * hair_;
    for (std::uint32_t point = 0; point < points_.size(); ++point) {
        place(point);
    }
}

bool CrackSurface::isFolded(std::uint32_t facet) const {
    const Vec3 rise = rises_[wallOfFacet_[facet]];
    return dot(TrianglePoints::of(points_, facets_[facet]).areaVector(), rise) <
           steepestFacet * dot(TrianglePoints::of(flat_, facets_[facet]).areaVector(), rise);
}

/// Whether an edge of the first passes through the second, away from any point that they share.
bool CrackSurface::crosses(std::uint32_t facet, std::uint32_t other) const {
    const Triangle &own = facets_[facet], &theirs = facets_[other];
    const TrianglePoints target = TrianglePoints::of(points_, theirs);
    const Vec3 normal = target.areaVector();
    const double rounding = 1e-6 * hair_ * largest(absEach(normal));
    std::array<double, 3> heights{};
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const double height = dot(normal, points_[own[corner]] - target.a);
        const bool shared = std::find(theirs.begin(), theirs.end(), own[corner]) != theirs.end();
        heights[corner] = shared || std::abs(height) < rounding ? 0 : height;
    }
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
        const Vec3 from = points_[own[corner]];
        if (heights[corner] * heights[nextCorner(corner)] < 0 &&
            target.crossing(from, points_[own[nextCorner(corner)]] - from)) {
            return true;
        }
    }
    return false;
}

void CrackSurface::untangle(std::vector<std::uint32_t> suspects) {
    std::vector<Bounds> boxes(facets_.size());
    for (std::size_t facet = 0; facet < facets_.size(); ++facet) {
        boxes[facet] = TrianglePoints::of(points_, facets_[facet]).bounds();
    }
    while (!suspects.empty()) {
        const bool all = suspects.size() == facets_.size();
        using Tangle = std::array<std::uint32_t, 2>;
        const auto addTangles = [&](std::size_t index, std::vector<Tangle>& found) {
            const std::uint32_t facet = suspects[index];
            if (isFolded(facet)) {
                found.push_back({facet, facet});
            }
            // The facets of one wall cannot cross unless one of them is folded.
            tree_->forEachOverlap(boxes[facet], [&](std::uint32_t other) {
                if ((other > facet || !all) && wallOfFacet_[other] != wallOfFacet_[facet] &&
                    overlap(boxes[facet], boxes[other]) && (crosses(facet, other) || crosses(other, facet))) {
                    found.push_back({facet, other});
                }
            });
        };
        suspects = calmTogether(parallelCollect<Tangle>(suspects.size(), pointsPerTask, addTangles));
        for (const std::uint32_t facet : suspects) {
            boxes[facet] = TrianglePoints::of(points_, facets_[facet]).bounds();
        }
    }
}

std::vector<std::uint32_t> CrackSurface::calmTogether(std::span<const std::array<std::uint32_t, 2>> groups) {
    const std::vector<std::uint8_t> before = calmness_;
    for (const auto [first, second] : groups) {
        const Triangle &a = facets_[first], &b = facets_[second];
        const std::array points{a[0], a[1], a[2], b[0], b[1], b[2]};
        std::size_t least = calmSteps.size(), most = 0;
        for (const std::uint32_t point : points) {
            least = std::min<std::size_t>(least, before[point]);
            most = std::max<std::size_t>(most, before[point]);
        }
        // Points that are calmed unequally may be at odds for that very reason.
        const auto step =
            static_cast<std::uint8_t>(std::min(std::max(least + 1, most), calmSteps.size() - 1));
        for (const std::uint32_t point : points) {
            calmness_[point] = std::max(calmness_[point], step);
            place(point);
        }
    }
    std::vector<std::uint32_t> moved;
    for (std::uint32_t facet = 0; facet < facets_.size() && !groups.empty(); ++facet) {
        if (std::any_of(facets_[facet].begin(), facets_[facet].end(),
                        [&](std::uint32_t point) { return calmness_[point] != before[point]; })) {
            moved.push_back(facet);
        }
    }
    return moved;
}

void CrackSurface::calm(std::span<const std::uint32_t> facets) {
    constexpr int steps = 4;
    std::vector<std::array<std::uint32_t, 2>> groups;
    for (const std::uint32_t facet : facets) {
        groups.push_back({facet, facet});
    }
    std::vector<std::uint32_t> moved;
    for (int step = 0; step < steps; ++step) {
        const std::vector<std::uint32_t> more = calmTogether(groups);
        moved.insert(moved.end(), more.begin(), more.end());
    }
    std::sort(moved.begin(), moved.end());
    moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
    untangle(std::move(moved));
}

std::vector<std::array<Vec3f, 3>> CrackSurface::normals() const {
    struct Sum {
        Vec3 crack, normal;
        std::uint32_t earlier = noIndex; ///< At the same point.
    };
    std::vector<Sum> sums;
    std::vector<std::uint32_t> latest(points_.size(), noIndex), ofCorner;
    for (std::uint32_t facet = 0; facet < facets_.size(); ++facet) {
        const Vec3 crack = wallOf(facet).plane.normal;
        const Vec3 normal = TrianglePoints::of(points_, facets_[facet]).normal();
        for (const std::uint32_t point : facets_[facet]) {
            std::uint32_t sum = latest[point];
            while (sum != noIndex && sums[sum].crack != crack) {
                sum = sums[sum].earlier;
            }
            if (sum == noIndex) {
                sums.push_back({crack, {}, latest[point]});
                sum = latest[point] = static_cast<std::uint32_t>(sums.size() - 1);
            }
            sums[sum].normal += normal;
            ofCorner.push_back(sum);
        }
    }
    std::vector<std::array<Vec3f, 3>> normals(facets_.size());
    for (std::size_t corner = 0; corner < ofCorner.size(); ++corner) {
        normals[corner / 3][corner % 3] = normalized(sums[ofCorner[corner]].normal).as<float>();
    }
    return normals;
}

} // namespace rv
