// A bond as a short beam: how stiff it is, and what stress a load puts on its face.
#pragma once

#include "core/model.hpp"

namespace rv::sim {

struct Section {
    Vec3 normal;                     ///< From piece `a` to piece `b`.
    Vec3 wide, thin;                 ///< The face is taken as a rectangle with sides along these ...
    double width = 0, thickness = 0; ///< ... of these lengths (m).
    double stiffness = 0;            ///< Against a shift in any direction, for an elastic modulus of 1.
    Mat3 turnStiffness;

    /// The stress (Pa) to hold against the bond's strength, when piece `b` puts `load` on `a` at the face's
    /// centre. `confinement` is the pressure on the two pieces (Pa).
    double stressUnder(const Load& load, double confinement) const;

    /// Pa with which `load` presses the face together.
    double pressureUnder(const Load& load) const { return -dot(load.force, normal) / (width * thickness); }
};

Section sectionOf(const Model& model, const Bond& bond);

} // namespace rv::sim
