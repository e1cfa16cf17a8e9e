// A bond as a short beam: how stiff it is, and what stress a load puts on its face.
#pragma once

#include "core/model.hpp"
#include "dynamics/bonds/lattice/spring.hpp"
#include "dynamics/tuning.hpp"

namespace rv::sim {

/// On a bond's face, in Pa.
struct Stress {
    float parting = 0;  ///< By pulling, bending or sliding.
    float crushing = 0; ///< As the tension that would do as much harm.
    float pressure = 0; ///< With which the face is pressed together.

    /// What is held against the bond's strength, under this pressure on its two pieces.
    double confinedBy(double confinement) const {
        return std::max<double>(parting - tuning::bonds.confinedShare * confinement, crushing);
    }
};

struct Section {
    Vec3 normal; ///< From piece `a` to piece `b`.
    Vec3 wide;   ///< The face is taken as a rectangle with sides along this and thin() ...
    double width = 0, thickness = 0; ///< ... of these lengths (m).

    Vec3 thin() const { return cross(normal, wide); }

    /// When piece `b` puts `load` on `a` at the face's centre.
    Stress stressUnder(const Load& load) const;
};

Section sectionOf(const Model& model, const Bond& bond);

/// For an elastic modulus of 1, with its centre taken from `origin`.
Spring springOf(const Model& model, const Bond& bond, const Section& section, Vec3 origin);

inline Stress Section::stressUnder(const Load& load) const {
    const double perArea = 1 / (width * thickness);
    const double pull = dot(load.force, normal);
    // Each of these is a stress times the area.
    const double aboutWide = dot(load.torque, wide) * width * perArea;
    const double aboutThin = dot(load.torque, thin()) * thickness * perArea;
    const double bending = 6 * std::sqrt(aboutWide * aboutWide + aboutThin * aboutThin);
    const double shear =
        length(load.force - normal * pull) + 3 * std::abs(dot(load.torque, normal)) * width * perArea;
    // Mohr and Coulomb's line through both strengths, so that a load counts the same across a face at any
    // angle.
    constexpr double weakness = 1 / tuning::bonds.crushingRatio;
    const double sliding = 2 * std::sqrt(weakness) * shear + (1 - weakness) * pull;
    const auto stress = [perArea](double force) {
        return static_cast<float>(std::clamp(force * perArea, -1e30, 1e30));
    };
    return {stress(std::max(pull + bending, sliding)), stress((bending - pull) * weakness), stress(-pull)};
}

} // namespace rv::sim
