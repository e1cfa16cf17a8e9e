// The yielded bonds between two bodies, as one plastic hinge.
//
// A crack is jagged, but its reinforcement bends about a line. Welds where the bonds are would lock it, so
// they are put on that line, and share the limits of the section that the bonds make up together.
#pragma once

#include "dynamics/bonds/graph.hpp"

namespace rv::sim {

/// In the pose of time 0.
struct HingeShape {
    Vec3 center;
    Vec3 halfWidth;           ///< From the centre, along the line, to each of two points that stand for it.
    double greatestForce = 0; ///< N: the strength times the area, or more for a section that is pressed.
    double limitMoment = 0;   ///< N m: the strength, times the area, times a quarter of the depth.
    double partingAngle = 0;  ///< rad
    double partingSlip = 0;   ///< m: as far as that angle stretches its outer side.
};

/// Sorts the bonds between two bodies into the cracks that they make up: those that are linked by shared
/// pieces.
std::vector<std::vector<std::uint32_t>> cracksAmong(const Model& model, std::span<const std::uint32_t> bonds);

/// `isFirst(piece)` says on which side a piece is.
HingeShape shapeOfHinge(const BondGraph& graph, std::span<const std::uint32_t> bonds,
                        const std::function<bool(std::uint32_t)>& isFirst);

} // namespace rv::sim
