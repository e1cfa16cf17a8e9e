// Puts points along each edge, once for all its walls, and a shaken lattice of them on each wall.
#include "geometry/rough/facets.hpp"

#include "core/parallel.hpp"
#include "geometry/rough/delaunay.hpp"
#include "geometry/shuffle.hpp"

namespace rv {
namespace {

// In facets.
constexpr double zoneMargin = 1;     ///< Round a wall's caps, beside the depth.
constexpr double pointJitter = 0.28; ///< Each way.
constexpr double edgeMargin = 0.45;  ///< From the lattice to the border.
constexpr double rowSpacing = 0.866;

using IndexPair = std::pair<std::uint32_t, std::uint32_t>;

struct WallEdge {
    double breadth = infinity;
    double low = infinity, high = -infinity; ///< The shares of its length between which it needs points.
    std::uint32_t firstPoint = 0, count = 0;
};

struct WallPlan {
    double breadth = 0;
    Bounds zone; ///< Where it needs points.
};

class WallDivider {
public:
    WallDivider(const Walls& walls, const Mat3& squeeze, const FacetSizing& sizing, const Random& random)
        : walls_(walls), unsqueeze_(inverse(squeeze)), sizing_(sizing), random_(random) {
        for (const Vec3 corner : walls.corners) {
            facets_.points.push_back(squeeze * corner);
        }
        facets_.breadths.resize(walls.corners.size(), infinity);
    }

    WallFacets run(std::span<const WallPlan> plans) {
        for (std::size_t wall = 0; wall < plans.size(); ++wall) {
            noteEdges(walls_.list[wall].ring, plans[wall]);
        }
        evenOutBreadths();
        for (auto& [ends, edge] : edges_) {
            addPointsAlong(ends, edge);
        }
        std::vector<WallFacets> filled(plans.size());
        parallelFor(plans.size(), 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t wall = begin; wall < end; ++wall) {
                filled[wall] = fill(walls_.list[wall], plans[wall], random_.branch(wall));
            }
        });
        const auto onEdges = static_cast<std::uint32_t>(facets_.points.size());
        for (std::uint32_t wall = 0; wall < filled.size(); ++wall) {
            const auto shift = static_cast<std::uint32_t>(facets_.points.size()) - onEdges;
            for (const Triangle& triangle : filled[wall].triangles) {
                for (std::uint32_t& point : facets_.triangles.emplace_back(triangle)) {
                    point += point < onEdges ? 0 : shift;
                }
            }
            facets_.walls.resize(facets_.triangles.size(), wall);
            facets_.points.insert(facets_.points.end(), filled[wall].points.begin(),
                                  filled[wall].points.end());
            facets_.breadths.insert(facets_.breadths.end(), filled[wall].breadths.begin(),
                                    filled[wall].breadths.end());
        }
        return std::move(facets_);
    }

private:
    void noteEdges(std::span<const std::uint32_t> ring, const WallPlan& plan) {
        for (std::size_t place = 0; place < ring.size(); ++place) {
            const IndexPair ends = std::minmax(ring[place], ring[(place + 1) % ring.size()]);
            WallEdge& edge = edges_[ends];
            edge.breadth = std::min(edge.breadth, plan.breadth);
            facets_.breadths[ring[place]] = std::min(facets_.breadths[ring[place]], plan.breadth);

            const Vec3 from = facets_.points[ends.first], along = facets_.points[ends.second] - from;
            double low = 0, high = plan.zone.empty() ? -1 : 1;
            for (int axis = 0; axis < 3 && low <= high; ++axis) {
                const double speed = along[axis] == 0 ? std::numeric_limits<double>::min() : along[axis];
                const double a = (plan.zone.low[axis] - from[axis]) / speed;
                const double b = (plan.zone.high[axis] - from[axis]) / speed;
                low = std::max(low, std::min(a, b));
                high = std::min(high, std::max(a, b));
            }
            if (low <= high) {
                edge.low = std::min(edge.low, low);
                edge.high = std::max(edge.high, high);
            }
        }
    }

    /// Corners that lie close together must move alike, or the walls between them would fold.
    void evenOutBreadths() {
        constexpr int mostSweeps = 8;
        std::vector<double>& breadths = facets_.breadths;
        bool changed = true;
        for (int sweep = 0; changed && sweep < mostSweeps; ++sweep) {
            changed = false;
            for (const auto& [ends, edge] : edges_) {
                double &a = breadths[ends.first], &b = breadths[ends.second];
                const double most =
                    std::min(a, b) + length(facets_.points[ends.first] - facets_.points[ends.second]);
                changed = changed || std::max(a, b) > most;
                a = std::min(a, most);
                b = std::min(b, most);
            }
        }
    }

    double breadthBy(std::uint32_t other, Vec3 point) const {
        return facets_.breadths[other] + length(facets_.points[other] - point);
    }

    void addPointsAlong(IndexPair ends, WallEdge& edge) {
        edge.firstPoint = static_cast<std::uint32_t>(facets_.points.size());
        if (edge.low > edge.high) {
            return;
        }
        const Vec3 from = facets_.points[ends.first], along = facets_.points[ends.second] - from;
        const double steps = std::round(length(along) / sizing_.at(edge.breadth));
        Random random = random_.branch("edge").branch(edge.firstPoint);
        const double first = std::max(std::floor(edge.low * steps), 1.0);
        const double last = std::min(std::ceil(edge.high * steps), steps - 1);
        for (; first + edge.count <= last; ++edge.count) {
            const Vec3 point =
                from + along * ((first + edge.count + random.uniform(-pointJitter, pointJitter)) / steps);
            facets_.breadths.push_back(
                std::min({edge.breadth, breadthBy(ends.first, point), breadthBy(ends.second, point)}));
            facets_.points.push_back(point);
        }
    }

    std::vector<std::uint32_t> borderOf(const Wall& wall) const {
        std::vector<std::uint32_t> border;
        for (std::size_t place = 0; place < wall.ring.size(); ++place) {
            const std::uint32_t from = wall.ring[place], to = wall.ring[(place + 1) % wall.ring.size()];
            const WallEdge& edge = edges_.at(std::minmax(from, to));
            border.push_back(from);
            for (std::uint32_t step = 0; step < edge.count; ++step) {
                border.push_back(edge.firstPoint + (from < to ? step : edge.count - 1 - step));
            }
        }
        return border;
    }

    /// `axes` has the wall's normal as its third column. The points are in those axes, from the first corner.
    std::vector<Vec3> latticeOn(const Wall& wall, const WallPlan& plan, const Mat3& axes,
                                Random& random) const {
        std::vector<Vec3> points;
        if (plan.zone.empty()) {
            return points;
        }
        const Vec3 origin = facets_.points[wall.ring[0]];
        const double size = sizing_.at(plan.breadth);
        std::vector<Plane> sides;
        Bounds span;
        for (std::size_t place = 0; place < wall.ring.size(); ++place) {
            const Vec3 from = transposed(axes) * (facets_.points[wall.ring[place]] - origin);
            const Vec3 to =
                transposed(axes) * (facets_.points[wall.ring[(place + 1) % wall.ring.size()]] - origin);
            sides.push_back(Plane::through(from, normalized(cross(to - from, Vec3{0, 0, 1}))));
            span.include(from);
        }
        const Vec3 middle = transposed(axes) * (plan.zone.center() - origin);
        const Vec3 reach =
            Vec3{dot(absEach(axes.x), plan.zone.size()), dot(absEach(axes.y), plan.zone.size())} / 2.0;
        span = {maxEach(span.low, middle - reach), minEach(span.high, middle + reach)};
        // A wall with room for one point has it in the middle.
        const auto rows = static_cast<int>(span.size().y / (2 * rowSpacing * size));
        const auto columns = static_cast<int>(span.size().x / (2 * size)) + 1;
        for (int row = -rows; row <= rows; ++row) {
            for (int column = -columns; column <= columns; ++column) {
                const Vec3 shake =
                    random.uniform({-pointJitter, -pointJitter, 0}, {pointJitter, pointJitter, 0});
                const Vec3 point =
                    Vec3{span.center().x, span.center().y, 0} +
                    (Vec3{column + (row % 2 == 0 ? 0 : 0.5), row * rowSpacing, 0} + shake) * size;
                if (plan.zone.contains(origin + axes * point) &&
                    std::all_of(sides.begin(), sides.end(), [&](const Plane& side) {
                        return side.distance(point) < -edgeMargin * size;
                    })) {
                    points.push_back(point);
                }
            }
        }
        shuffle(points, random);
        return points;
    }

    /// It has only its own points, which are numbered on from those on edges.
    WallFacets fill(const Wall& wall, const WallPlan& plan, Random random) const {
        const Vec3 normal = normalized(unsqueeze_ * wall.plane.normal), origin = facets_.points[wall.ring[0]];
        const Vec3 side = normalized(cross(normal, random.direction()));
        const Mat3 axes{side, cross(normal, side), normal};
        std::vector<std::uint32_t> names = borderOf(wall);
        const auto onBorder = static_cast<std::uint32_t>(names.size());
        std::vector<Vec3> flat;
        flat.reserve(names.size());
        for (const std::uint32_t point : names) {
            flat.push_back(multiplyEach(transposed(axes) * (facets_.points[point] - origin), {1, 1, 0}));
        }
        WallFacets own;
        for (const Vec3 point : latticeOn(wall, plan, axes, random)) {
            names.push_back(static_cast<std::uint32_t>(facets_.points.size() + own.points.size()));
            flat.push_back(point);
            own.points.push_back(origin + axes * point);
            double& breadth = own.breadths.emplace_back(plan.breadth);
            for (std::uint32_t place = 0; place < onBorder; ++place) {
                if (facets_.breadths[names[place]] < breadth) {
                    breadth = std::min(breadth, breadthBy(names[place], own.points.back()));
                }
            }
        }
        own.triangles = delaunayTriangles(flat, onBorder);
        for (Triangle& triangle : own.triangles) {
            triangle = {names[triangle[0]], names[triangle[1]], names[triangle[2]]};
        }
        return own;
    }

    const Walls& walls_;
    Mat3 unsqueeze_;
    FacetSizing sizing_;
    Random random_;
    WallFacets facets_;
    std::map<IndexPair, WallEdge> edges_;
};

} // namespace

WallFacets divideWalls(const Walls& walls, const CutSurvey& survey, std::uint32_t firstCell,
                       const FacetSizing& sizing, const ReliefField& relief, const Random& random) {
    double broadest = 0;
    for (const auto& [cell, breadth] : survey.breadths) {
        broadest = std::max(broadest, breadth);
    }
    std::vector<WallPlan> plans;
    for (const Wall& wall : walls.list) {
        const std::uint32_t a = firstCell + wall.cells[0], b = firstCell + wall.cells[1];
        WallPlan& plan = plans.emplace_back(WallPlan{std::min(survey.breadthBetween(a, b), broadest)});
        if (const auto found = survey.contacts.find(std::minmax(a, b)); found != survey.contacts.end()) {
            plan.zone = grown(found->second.bounds,
                              zoneMargin * sizing.at(plan.breadth) + relief.depthAt(plan.breadth));
        }
    }
    return WallDivider(walls, survey.squeeze, sizing, random).run(plans);
}

} // namespace rv
