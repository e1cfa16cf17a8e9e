// Judges the state of a simulation with no code of the solver's, nor of the hulls that it uses.
#pragma once

#include "core/model.hpp"

#include <span>

namespace rv::test {

/// The shortest move that parts the hulls of two sets of points, by trying every separating axis; 0 if they
/// are apart.
double overlapDepth(std::span<const Vec3> a, std::span<const Vec3> b);

struct Penetration {
    double worst = 0;  ///< m
    double median = 0; ///< m, over the pairs that overlap.
    double lowest = 0; ///< m. The height of the lowest corner above the ground.
};

/// A convex solid, with its faces and edges found by trying every three of its points.
struct Polytope {
    std::vector<Vec3> points;
    Bounds bounds;
    std::vector<Vec3> normals;
    std::vector<std::pair<std::size_t, std::size_t>> edges;
};

/// Of the polyhedra with each other and with the ground. Round pieces are left out.
class PenetrationGauge {
public:
    explicit PenetrationGauge(const Model& model);

    /// Overlaps of up to `ignored` m are left out, which is much quicker.
    Penetration measure(const Poses& poses, double ignored = 0) const;

private:
    const Model& model_;
    std::vector<std::vector<Polytope>> shapes_;
};

inline Penetration measurePenetration(const Model& model, const Poses& poses) {
    return PenetrationGauge(model).measure(poses);
}

/// Of one piece, above the ground.
double lowestPoint(const Model& model, const Poses& poses, std::size_t piece);

/// Kinetic and gravitational, in J.
double totalEnergy(const Model& model, const Poses& poses);
Vec3 totalMomentum(const Model& model, const Poses& poses);
/// About the origin.
Vec3 totalAngularMomentum(const Model& model, const Poses& poses);

std::size_t countMoving(const Poses& poses);

} // namespace rv::test
