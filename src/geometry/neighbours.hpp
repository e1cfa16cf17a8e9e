// Finds the faces over which pieces touch, so that they can be bonded.
#pragma once

#include "core/mesh.hpp"

#include <span>
#include <vector>

namespace rv {

/// All that two pieces share, summed into one flat face.
struct SharedFace {
    std::uint32_t a = 0, b = 0; ///< a < b
    Vec3 center;
    Vec3 normal; ///< From `a` to `b`.
    double area = 0;
};

/// One face for each pair of different pieces, sorted by (a, b). Those given may have `a` above `b`.
std::vector<SharedFace> sumByPair(std::vector<SharedFace> faces);

struct PlacedMesh {
    const Mesh* mesh = nullptr;
    Vec3 position;
    Quat orientation;
    Vec3 stretch{1, 1, 1};

    Vec3 toWorld(Vec3 point) const { return position + rotate(orientation, multiplyEach(stretch, point)); }
    Vec3 toMesh(Vec3 point) const { return divideEach(unrotate(orientation, point - position), stretch); }
};

/// The pairs of pieces whose surfaces face each other across at most `gap` metres, sorted by (a, b).
/// A gap of 0 stands for 3% of the smaller piece's diagonal, which spans mortar joints and the margins that
/// fracture tools leave.
std::vector<SharedFace> findNeighbours(std::span<const PlacedMesh> pieces, double gap = 0);

} // namespace rv
