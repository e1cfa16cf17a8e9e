// How far each point of a crack strays from its flat wall. All lengths are squeezed, as in CutSurvey.
#pragma once

#include "core/random.hpp"
#include "geometry/fracture.hpp"

namespace rv {

/// The look of a kind of break. A shard's breadth is how far it is from crack to crack.
struct ReliefStyle {
    double depth = 0;       ///< The most that a point strays, as a share of the breadth.
    double wavelength = 0;  ///< Of the broadest bumps, likewise.
    double falloff = 0;     ///< How high bumps of half the width are.
    double grit = 0;        ///< How far single points stand out, as a share of the way to their neighbours.
    double detail = 0;      ///< Facets to a breadth, where there are triangles to spare.
    double slenderness = 0; ///< As for surveyCuts.
    double crease = 0;      ///< The share of a facet's own normal in its shading.
    double fibre = 1;       ///< How many times longer than wide the bumps are, along a grain.
};

const ReliefStyle& styleOf(Relief relief);

/// The size of the facets at each breadth.
struct FacetSizing {
    double size = 0;
    double breadth =
        0; ///< At which they have that size, and from which they go by the root. 0 for all alike.

    double at(double own) const { return breadth > 0 ? size * std::sqrt(own / breadth) : size; }
};

class ReliefField {
public:
    /// The broad part of a point's way, and the fine one that is added to it.
    struct Offset {
        Vec3 broad, fine;
    };

    /// `depth` is 0 or the user's. `grain` is of unit length, for a torn relief.
    ReliefField(Relief relief, double depth, Vec3 grain, const Random& random);

    /// The most that a point strays.
    double depthAt(double breadth) const;

    /// `grit` is a move of this point alone, to be scaled to the relief. Bumps under two facets wide are left
    /// out.
    Offset at(Vec3 point, double breadth, double facet, Vec3 grit) const;

private:
    Vec3 noise(Vec3 point, int octave) const;

    Relief relief_;
    const ReliefStyle& style_;
    double depth_;
    Vec3 grain_;
    std::array<Mat3, 4> turns_; ///< Of the lattices, so that their axes do not show.
    Random random_;
};

} // namespace rv
