// Grows each face from the largest triangle that is left, whose plane is the surest, and walks round it.
#include "geometry/hull/face_loops.hpp"

#include "geometry/triangle.hpp"

#include <algorithm>
#include <utility>

namespace rv {
namespace {

/// Edge `e` leaves corner `e % 3` of triangle `e / 3`.
class TriangleMerger {
public:
    TriangleMerger(std::span<const Vec3> points, std::span<const SmallTriangle> triangles, double tolerance)
        : points_(points), triangles_(triangles), tolerance_(tolerance), seedOf_(triangles.size(), noIndex) {
        areaVectors_.reserve(triangles.size());
        for (const auto [a, b, c] : triangles) {
            areaVectors_.push_back(TrianglePoints::of(points, {a, b, c}).areaVector());
        }
        members_.reserve(triangles.size());
    }

    FaceLoops merge() {
        if (!findMates()) {
            return {};
        }
        FaceLoops loops;
        loops.corners.reserve(mates_.size());
        loops.ends.reserve(triangles_.size());
        for (const std::uint32_t seed : largestFirst()) {
            if (seedOf_[seed] != noIndex) {
                continue;
            }
            const Vec3 normal = normalized(areaVectors_[seed]);
            growFace(seed, normal);
            if (!addOutline(loops) || !isPlainlyConvex(loops[loops.size() - 1], normal)) {
                return {};
            }
        }
        return loops;
    }

private:
    std::uint32_t originOf(std::uint32_t edge) const { return triangles_[edge / 3][edge % 3]; }
    bool isOnOutline(std::uint32_t edge) const { return seedOf_[mates_[edge] / 3] != seedOf_[edge / 3]; }

    /// False unless the edges pair up.
    bool findMates() {
        const auto count = static_cast<std::uint32_t>(3 * triangles_.size());
        // Lists of the edges that leave each point.
        std::vector<std::uint32_t> latest(points_.size(), noIndex), earlier(count);
        mates_.assign(count, noIndex);
        for (std::uint32_t edge = 0; edge < count; ++edge) {
            std::uint32_t mate = latest[originOf(nextCorner(edge))];
            while (mate != noIndex && originOf(nextCorner(mate)) != originOf(edge)) {
                mate = earlier[mate];
            }
            if (mate == noIndex) {
                earlier[edge] = std::exchange(latest[originOf(edge)], edge);
            } else if (mates_[mate] == noIndex) {
                mates_[mate] = edge;
                mates_[edge] = mate;
            }
        }
        return std::find(mates_.begin(), mates_.end(), noIndex) == mates_.end();
    }

    std::vector<std::uint32_t> largestFirst() const {
        std::vector<std::pair<double, std::uint32_t>> bySize(triangles_.size());
        for (std::uint32_t triangle = 0; triangle < bySize.size(); ++triangle) {
            bySize[triangle] = {-lengthSquared(areaVectors_[triangle]), triangle};
        }
        std::sort(bySize.begin(), bySize.end());
        std::vector<std::uint32_t> order(bySize.size());
        std::transform(bySize.begin(), bySize.end(), order.begin(),
                       [](const auto& each) { return each.second; });
        return order;
    }

    void growFace(std::uint32_t seed, Vec3 normal) {
        const Vec3 onPlane = points_[triangles_[seed][0]];
        seedOf_[seed] = seed;
        members_.assign(1, seed);
        for (std::size_t member = 0; member < members_.size(); ++member) {
            for (std::uint32_t side = 0; side < 3; ++side) {
                const std::uint32_t mate = mates_[3 * members_[member] + side], other = mate / 3;
                const Vec3 apex = points_[originOf(nextCorner(nextCorner(mate)))];
                if (seedOf_[other] == noIndex && std::abs(dot(normal, apex - onPlane)) <= tolerance_ &&
                    dot(normal, areaVectors_[other]) > 0) {
                    seedOf_[other] = seed;
                    members_.push_back(other);
                }
            }
        }
    }

    /// False unless the latest face has just one.
    bool addOutline(FaceLoops& loops) const {
        std::uint32_t start = noIndex, left = 0;
        for (const std::uint32_t member : members_) {
            for (std::uint32_t edge = 3 * member; edge < 3 * member + 3; ++edge) {
                if (isOnOutline(edge)) {
                    start = edge;
                    ++left;
                }
            }
        }
        if (start == noIndex) {
            return false;
        }
        std::uint32_t edge = start;
        do {
            loops.corners.push_back(originOf(edge));
            --left;
            edge = nextCorner(edge);
            while (!isOnOutline(edge)) {
                edge = nextCorner(mates_[edge]);
            }
        } while (edge != start);
        loops.endFace();
        return left == 0;
    }

    /// Whether each corner stands out from the line between its neighbours by more than the tolerance.
    bool isPlainlyConvex(std::span<const std::uint32_t> loop, Vec3 normal) const {
        Vec3 before = points_[loop[loop.size() - 2]], corner = points_[loop.back()];
        for (const std::uint32_t next : loop) {
            const Vec3 after = points_[next];
            if (!(dot(cross(corner - before, after - corner), normal) >
                  tolerance_ * length(after - before))) {
                return false;
            }
            before = std::exchange(corner, after);
        }
        return true;
    }

    std::span<const Vec3> points_;
    std::span<const SmallTriangle> triangles_;
    double tolerance_;
    std::vector<Vec3> areaVectors_;
    std::vector<std::uint32_t> mates_;   ///< For each edge, the one that runs the other way.
    std::vector<std::uint32_t> seedOf_;  ///< For each triangle, the one from which its face grew.
    std::vector<std::uint32_t> members_; ///< Of the latest face.
};

} // namespace

FaceLoops mergeTriangles(std::span<const Vec3> points, std::span<const SmallTriangle> triangles,
                         double tolerance) {
    return TriangleMerger(points, triangles, tolerance).merge();
}

} // namespace rv
