// Two pieces share whatever parts of their triangles face each other across the gap.
#include "geometry/neighbours.hpp"

#include "core/parallel.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/facing.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double leastContactShare =
    1e-6; ///< Of the smaller diagonal squared; less is a touch along an edge.

std::vector<TrianglePoints> trianglesWithin(const PlacedMesh& piece, const Bounds& region) {
    std::vector<Vec3> points = piece.mesh->positions;
    for (Vec3& point : points) {
        point = piece.toWorld(point);
    }
    std::vector<TrianglePoints> found;
    for (const Triangle& corners : piece.mesh->triangles) {
        if (const auto triangle = TrianglePoints::of(points, corners); overlap(triangle.bounds(), region)) {
            found.push_back(triangle);
        }
    }
    return found;
}

} // namespace

std::vector<SharedFace> sumByPair(std::vector<SharedFace> faces) {
    std::erase_if(faces, [](const SharedFace& face) { return face.a == face.b || !(face.area > 0); });
    for (SharedFace& face : faces) {
        if (face.a > face.b) {
            face = {face.b, face.a, face.center, -face.normal, face.area};
        }
    }
    std::stable_sort(faces.begin(), faces.end(), [](const SharedFace& first, const SharedFace& second) {
        return std::pair(first.a, first.b) < std::pair(second.a, second.b);
    });
    std::vector<SharedFace> sums;
    sums.reserve(faces.size());
    Vec3 areaVector;
    for (const SharedFace& face : faces) {
        if (sums.empty() || sums.back().a != face.a || sums.back().b != face.b) {
            sums.push_back(face);
            areaVector = face.normal * face.area;
            continue;
        }
        SharedFace& sum = sums.back();
        sum.area += face.area;
        sum.center += (face.center - sum.center) * (face.area / sum.area);
        areaVector += face.normal * face.area;
        sum.normal = lengthSquared(areaVector) > 0 ? normalized(areaVector) : sum.normal;
    }
    return sums;
}

std::vector<SharedFace> findNeighbours(std::span<const PlacedMesh> pieces, double gap) {
    std::vector<Bounds> boxes(pieces.size());
    std::vector<double> diagonals;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const PlacedMesh& piece = pieces[index];
        for (const Vec3 point : piece.mesh->positions) {
            boxes[index].include(piece.toWorld(point));
        }
        boxes[index] = boxes[index].empty() ? Bounds{piece.position, piece.position} : boxes[index];
        diagonals.push_back(length(multiplyEach(piece.stretch, boundsOf(piece.mesh->positions).size())));
    }
    const auto gapFor = [gap](double diagonal) { return gap > 0 ? gap : defaultGapShare * diagonal; };

    const BoxTree tree(boxes);
    std::vector<std::vector<SharedFace>> found(pieces.size());
    parallelForEach(pieces.size(), [&](std::size_t own) {
        tree.forEachOverlap(grown(boxes[own], gapFor(diagonals[own])), [&](std::uint32_t other) {
            if (other <= own) {
                return;
            }
            const double diagonal = std::min(diagonals[own], diagonals[other]);
            const double reach = gapFor(diagonal);
            for (const SharedFace& face :
                 faceBetween(trianglesWithin(pieces[own], grown(boxes[other], reach)),
                             trianglesWithin(pieces[other], grown(boxes[own], reach)),
                             {reach, sunkShare * reach}, {static_cast<std::uint32_t>(own), other})) {
                if (face.area > leastContactShare * diagonal * diagonal) {
                    found[own].push_back(face);
                }
            }
        });
    });
    std::vector<SharedFace> faces;
    for (const std::vector<SharedFace>& some : found) {
        faces.insert(faces.end(), some.begin(), some.end());
    }
    return sumByPair(std::move(faces));
}

} // namespace rv
