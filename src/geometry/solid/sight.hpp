// What can be seen of a mesh from outside, so that closing it changes nothing that was meant to be seen.
#pragma once

#include "geometry/ray_caster.hpp"
#include "geometry/solid/caps.hpp"

namespace rv {

/// All the surfaces of a mesh, with the caps that are proposed for them.
class CapInspector {
public:
    /// `sheets` are the surfaces that get no caps.
    CapInspector(std::span<const CappedShell> shells, const Soup& sheets);
    CapInspector(const CapInspector&) = delete;
    CapInspector& operator=(const CapInspector&) = delete;

    /// Whether the holes of a shell show the backs of faces, rather than fronts or what lies beyond. The
    /// fronts of parts that are sunk into the shell count as backs: nobody was meant to see those either.
    bool holesShowBacks(std::uint32_t shell) const;

    /// Dents each cap that lies flush with another shell's face, so that the face is what is drawn.
    void recessFlushCaps(std::uint32_t index, CappedShell& shell) const;

    /// How far behind the middle of a triangle the surface is left again through a face, if within `reach`.
    std::optional<double> roomBehind(const TrianglePoints& triangle, double reach) const;

private:
    static Soup gather(std::span<const CappedShell> shells, const Soup& sheets);

    bool isCap(std::uint32_t triangle) const { return all_.origins[triangle].triangle == noIndex; }
    std::vector<std::uint32_t> ownersSunkInto(std::uint32_t shell) const;

    Soup all_;
    RayCaster caster_;
    std::vector<std::uint32_t> starts_; ///< Of each shell's triangles, and then of the sheets'.
    std::vector<std::uint32_t> owners_; ///< For each triangle: a shell, or a higher number for each sheet.
    double flush_ = 0;                  ///< m. Faces this near lie on each other.
};

/// Of the sight lines that meet the front of `source`, the share that do not find that front in `solid`,
/// within `tolerance` metres or behind a cap.
double changedShareOfView(const Mesh& source, const Soup& solid, double tolerance);

} // namespace rv
