// Warnings about a simulation that ran, but probably not as its author meant.
#pragma once

#include "core/error.hpp"
#include "core/events.hpp"
#include "dynamics/collision/narrow_phase.hpp"

namespace rv {

/// `piece 3 of bodies[0], piece 4 of bodies[0] and 7 more`
std::string namesOf(const Model& model, const std::vector<std::uint32_t>& pieces);

/// Notices whether anything changes from the first poses that it is shown.
class StillnessWatch {
public:
    void see(const Poses& poses);
    bool nothingMoved() const { return frames_ > 1 && !moved_; }

private:
    std::size_t frames_ = 0;
    bool moved_ = false;
    Vec3Column position_;
    QuatColumn orientation_;
    AlignedVector<double> scale_;
};

/// Pieces that have passed below the ground and all scenery, and are still falling.
void warnOfEndlessFalls(const Model& model, const Poses& last, Warnings& warnings);

void warnOfDeepOverlaps(const Model& model, std::span<const sim::DeepOverlap> found, Warnings& warnings);

void warnOfUnbrokenBodies(const History& history, Warnings& warnings);

/// Pieces that start out turning too far in one of `solver.substeps` for RK4 to follow.
void warnOfCoarseSteps(const Model& model, Warnings& warnings);

} // namespace rv
