// Scan-converts the triangles onto the lattice, sorts each line's crossings, and counts in and out along it.
// The pitch follows the triangles' area and not their bounds, so a lattice girder is measured as well as a
// block.
#include "geometry/winding.hpp"

#include "geometry/primitives.hpp"
#include "geometry/triangle.hpp"

#include <tuple>

namespace rv {
namespace {

constexpr double coincidentShare = 1e-7; ///< Of the diagonal; crossings this near have nothing between them.
constexpr double overlapNoise = 1e-6;    ///< Of the volume; less is the rounding of faces that touch.
constexpr std::size_t fewestSurveyLines = 128, mostSurveyLines = 2048, surveyLinesPerTriangle = 4;
constexpr double mostLatticeRows = 1e5; ///< Bounds the work on a needle.

struct LineCrossing {
    std::int32_t row = 0, column = 0;
    double depth = 0;
    std::uint32_t triangle = 0;
    std::int32_t step = 0; ///< 1 into the solid, -1 out of it.
};

class LineLattice {
public:
    LineLattice(std::span<const Vec3> points, std::span<const Triangle> triangles, Vec3 direction,
                std::size_t lineCount) {
        // The rows run askew, so that they keep in step with no edge that a modeller would draw.
        const Vec3 side = perpendicular(direction), across = side * 0.8 + cross(direction, side) * 0.6;
        axes_ = {across, cross(direction, across), direction};
        origin_ = triangles.empty() ? Vec3{} : points[triangles[0][0]];
        std::vector<Vec3> local;
        local.reserve(points.size());
        for (const Vec3 point : points) {
            local.push_back(transposed(axes_) * (point - origin_));
        }
        Bounds bounds;
        double area = 0;
        for (const Triangle& triangle : triangles) {
            const TrianglePoints corners = TrianglePoints::of(local, triangle);
            bounds.include(corners.bounds());
            area += std::abs(corners.areaVector().z);
        }
        if (!(area > 0)) {
            return;
        }
        coincident_ = coincidentShare * length(bounds.size());
        pitch_ = std::max(std::sqrt(area / static_cast<double>(2 * lineCount)),
                          length(bounds.size()) / mostLatticeRows);
        for (Vec3& point : local) {
            point = {point.x / pitch_ + shift.x, point.y / pitch_ + shift.y, point.z};
        }
        crossings_.reserve(2 * lineCount + lineCount / 4);
        for (std::uint32_t index = 0; index < triangles.size(); ++index) {
            scan(TrianglePoints::of(local, triangles[index]), index);
        }
        std::sort(crossings_.begin(), crossings_.end(), [](const LineCrossing& a, const LineCrossing& b) {
            return std::tie(a.row, a.column, a.depth, a.triangle) <
                   std::tie(b.row, b.column, b.depth, b.triangle);
        });
    }

    double pitch() const { return pitch_; }
    const Mat3& axes() const { return axes_; }
    std::span<const LineCrossing> crossings() const { return crossings_; }

    Vec3 pointOf(const LineCrossing& at) const {
        return origin_ + axes_ * Vec3{(at.column - shift.x) * pitch_, (at.row - shift.y) * pitch_, at.depth};
    }

    /// Calls `visit(crossings, before, after, gap)` for each place on each line at which there are crossings,
    /// with the winding numbers on either side and the distance from the place before.
    template <typename Visit>
    void forEachPlace(Visit visit) const {
        int winding = 0;
        for (std::size_t first = 0, end = 0; first < crossings_.size(); first = end) {
            const bool continues = first > 0 && onOneLine(first - 1, first);
            const int before = winding = continues ? winding : 0;
            do {
                winding += crossings_[end++].step;
            } while (end < crossings_.size() && onOneLine(first, end) &&
                     crossings_[end].depth - crossings_[end - 1].depth <= coincident_);
            visit(crossings().subspan(first, end - first), before, winding,
                  continues ? crossings_[first].depth - crossings_[first - 1].depth : 0);
        }
    }

    bool overlaps() const {
        double inside = 0, excess = 0;
        forEachPlace([&](auto, int before, int, double gap) {
            inside += before > 0 ? gap : 0;
            excess += before > 1 || before < 0 ? gap : 0;
        });
        return excess > overlapNoise * inside;
    }

    bool onOneLine(std::size_t a, std::size_t b) const {
        return crossings_[a].row == crossings_[b].row && crossings_[a].column == crossings_[b].column;
    }

private:
    static constexpr Vec3 shift{0.3819660, 0.7548777, 0}; ///< Keeps the lines off the first corner.

    /// Each edge is followed from its lower end, so its two triangles agree exactly on where it is.
    void scan(TrianglePoints corners, std::uint32_t index) {
        auto& [low, middle, high] = corners;
        const double bottom = std::ceil(std::min({low.y, middle.y, high.y}));
        if (bottom >= std::max({low.y, middle.y, high.y})) {
            return;
        }
        std::int32_t turn = 1;
        for (const auto& [a, b] : {std::pair(&low, &middle), {&middle, &high}, {&low, &middle}}) {
            if (b->y < a->y) {
                std::swap(*a, *b);
                turn = -turn;
            }
        }
        for (auto row = static_cast<std::int32_t>(bottom); row < high.y; ++row) {
            const auto along = [row](Vec3 from, Vec3 to) {
                return from + (to - from) * ((row - from.y) / (to.y - from.y));
            };
            const Vec3 longer = along(low, high),
                       shorter = row < middle.y ? along(low, middle) : along(middle, high);
            const auto [left, right] =
                longer.x < shorter.x ? std::pair(longer, shorter) : std::pair(shorter, longer);
            const std::int32_t step = longer.x < shorter.x ? -turn : turn;
            for (auto column = static_cast<std::int32_t>(std::ceil(left.x)); column < right.x; ++column) {
                const double share = (column - left.x) / (right.x - left.x);
                crossings_.push_back({row, column, left.z + (right.z - left.z) * share, index, step});
            }
        }
    }

    Mat3 axes_; ///< Along a row, from row to row, and along the lines.
    Vec3 origin_;
    double pitch_ = 0, coincident_ = 0;
    std::vector<LineCrossing> crossings_;
};

/// Each stretch of a line stands for a square rod.
MassProperties massOfRods(const LineLattice& lattice) {
    const double section = lattice.pitch() * lattice.pitch();
    const Vec3 along = lattice.axes().z;
    const Mat3 lengthwise = outer(along, along), crosswise = Mat3::identity() - lengthwise;
    MassProperties sum;
    lattice.forEachPlace([&](std::span<const LineCrossing> here, int before, int, double gap) {
        if (before > 0) {
            const double volume = section * gap;
            const Mat3 inertia =
                (crosswise * (gap * gap + section) + lengthwise * (2 * section)) * (volume / 12);
            sum = combined(sum, {volume, lattice.pointOf(here[0]) - along * (gap / 2), inertia});
        }
    });
    return sum;
}

} // namespace

WindingSurvey surveyWinding(std::span<const Vec3> points, std::span<const Triangle> triangles,
                            std::size_t faceCount) {
    const LineLattice lattice(
        points, triangles, skewDirection,
        std::clamp(surveyLinesPerTriangle * triangles.size(), fewestSurveyLines, mostSurveyLines));
    double faces = 0, bare = 0;
    lattice.forEachPlace([&](std::span<const LineCrossing> here, int before, int after, double) {
        for (const LineCrossing& crossing : here) {
            const double weight = crossing.triangle < faceCount ? 1 : 0;
            faces += weight;
            bare += (crossing.step > 0 ? after : before) <= 0 ? weight : 0;
        }
    });
    return {faces > 0 ? bare / faces : 1, lattice.overlaps()};
}

MassProperties unitedMass(std::span<const Vec3> points, std::span<const Triangle> triangles,
                          std::size_t lineCount) {
    const LineLattice first(points, triangles, skewDirection, std::min(lineCount, mostSurveyLines));
    if (const MassProperties exact = enclosedMass(points, triangles);
        !first.overlaps() && isPossible(exact, points)) {
        return exact;
    }
    const MassProperties rods = lineCount > mostSurveyLines
                                    ? massOfRods({points, triangles, skewDirection, lineCount})
                                    : massOfRods(first);
    if (isPossible(rods, points)) {
        return rods;
    }
    return makeHull(points).mass;
}

double uncoveredShare(std::span<const Vec3> points, std::span<const Triangle> triangles, Vec3 normal) {
    const LineLattice lattice(points, triangles, normal, fewestSurveyLines);
    double lines = 0;
    for (std::size_t index = 0; index < lattice.crossings().size(); ++index) {
        lines += index == 0 || !lattice.onOneLine(index - 1, index) ? 1 : 0;
    }
    return lines > 0 ? lines / static_cast<double>(lattice.crossings().size()) : 1;
}

} // namespace rv
