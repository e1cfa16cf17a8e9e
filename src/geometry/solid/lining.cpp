// Gives a surface a thickness, which closes it.
#include "geometry/solid/lining.hpp"

#include "geometry/axes.hpp"

namespace rv {
namespace {

constexpr double mitreDamping = 0.01; ///< Keeps nearly flat corners from sliding along the surface.
constexpr int mitreSteps = 5;
constexpr double mitreLimit = 3; ///< Thicknesses that the lining may stand back from a sharp corner.

/// For each point, the step that takes it one unit out from all its faces, as nearly as can be.
std::vector<Vec3> mitredNormals(const MeshShell& shell) {
    std::vector<Mat3> spreads(shell.points.size());
    std::vector<Vec3> sums(shell.points.size());
    for (const Triangle& corners : shell.triangles) {
        const TrianglePoints triangle = TrianglePoints::of(shell.points, corners);
        const Vec3 normal = triangle.normal();
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const Vec3 weighted = normal * triangle.angle(corner);
            spreads[corners[corner]] = spreads[corners[corner]] + outer(weighted, normal);
            sums[corners[corner]] += weighted;
        }
    }
    std::vector<Vec3> steps(sums.size());
    for (std::size_t point = 0; point < steps.size(); ++point) {
        const Mat3& spread = spreads[point];
        const double weight = traceOf(spread);
        if (weight == 0) {
            continue;
        }
        const Mat3 damped = inverse(spread * (1 / weight) + Mat3::identity() * mitreDamping);
        Vec3 step = normalized(sums[point]);
        for (int pass = 0; pass < mitreSteps; ++pass) {
            step += damped * ((sums[point] - spread * step) / weight);
        }
        steps[point] = step / std::max(1.0, length(step) / mitreLimit);
    }
    return steps;
}

/// Whether the sides of a closed shell, moved to `lining`, have not yet passed each other.
bool leavesRoom(const MeshShell& shell, std::span<const Vec3> lining) {
    double agreement = 0;
    for (const Triangle& triangle : shell.triangles) {
        agreement += dot(TrianglePoints::of(shell.points, triangle).normal(),
                         TrianglePoints::of(lining, triangle).areaVector());
    }
    const double volume = enclosedMass(lining, shell.triangles).volume;
    return agreement > 0 && volume > 0 && volume < shell.volume();
}

} // namespace

void addLining(MeshShell& shell, std::span<const double> depths) {
    std::vector<Vec3> lining = mitredNormals(shell);
    for (std::size_t point = 0; point < lining.size(); ++point) {
        lining[point] = shell.points[point] - lining[point] * depths[point];
    }
    if (shell.border.empty() && !leavesRoom(shell, lining)) {
        return;
    }
    const auto back = static_cast<std::uint32_t>(shell.points.size());
    shell.points.insert(shell.points.end(), lining.begin(), lining.end());
    for (std::size_t index = 0, count = shell.triangles.size(); index < count; ++index) {
        const Triangle front = shell.triangles[index];
        shell.triangles.push_back({back + front[0], back + front[2], back + front[1]});
        shell.origins.push_back(shell.origins[index]);
        shell.origins.back().toFront = static_cast<std::uint32_t>(count);
    }
    for (const DirectedEdge& edge : shell.border) {
        shell.triangles.push_back({edge.to, edge.from, back + edge.from});
        shell.triangles.push_back({edge.to, back + edge.from, back + edge.to});
    }
    shell.origins.resize(shell.triangles.size());
    shell.border.clear();
}

} // namespace rv
