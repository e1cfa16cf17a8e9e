// What the forces in forces/ share: when they act, where they are centred and how they fade with distance.
#pragma once

#include "core/force.hpp"

namespace rv::forces {

class Field : public Force {
public:
    explicit Field(const ForceArguments& arguments);

    Vec3 center() const { return center_; }
    /// m; 0 reaches everywhere.
    double radius() const { return radius_; }

protected:
    /// m. A force aimed at a point or a line eases off this near it, where its direction swings round.
    static constexpr double coreRadius = 0.05;

    /// From 1 at `distance` 0 down to 0 at the radius.
    double weightAt(double distance) const;
    double weightAt(Vec3 point) const { return weightAt(length(point - center_)); }

private:
    Vec3 center_;
    double radius_;
    double falloff_;
};

ForceKey timeKey();

/// `own`, followed by those of `time`, `position`, `radius` and `falloff` that it does not define itself.
std::vector<ForceKey> suddenKeys(std::vector<ForceKey> own);

/// The same and `duration`, for a force that goes on acting.
std::vector<ForceKey> lastingKeys(std::vector<ForceKey> own);

template <typename Kind>
std::shared_ptr<const Force> make(const ForceArguments& arguments) {
    return std::make_shared<const Kind>(arguments);
}

} // namespace rv::forces
