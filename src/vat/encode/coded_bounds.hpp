// The bounds of a VAT mesh. Each face lies a fraction of a 0.1 m cell beyond a grid line, and the fractions
// carry numbers to the shader. A face a hair to the wrong side of its line reads as nonsense, so each is
// tried in the engine's own 32-bit arithmetic and moved out until it reads back.
#pragma once

#include "core/mesh.hpp"
#include "core/output_settings.hpp"
#include "vat/encode/layout.hpp"

namespace rv::encoding {

struct TexelCoding {
    Format format = Format::exr32;
    float maxScale = 1; ///< The scale that a pos.a with no fraction stands for.
    float maxTurns = 1; ///< The revolutions that an 8-bit rot.a of 1 stands for.
};

struct CodedBounds {
    Vec3f low, high;       ///< In source axes and the target's units.
    float maxTurns = 1;    ///< As a shader reads it.
    double scaleError = 0; ///< Relative, of the largest scale as a shader reads it.
    bool readable = true;  ///< False if too far from the origin for a number that the target needs.
};

/// `contents` is in metres.
CodedBounds codeBounds(const Bounds& contents, const TexelCoding& coding, const Layout& layout,
                       const TargetTraits& traits);

/// The same box in the target's axes, as the data JSON and materials hold it.
std::array<Vec3f, 2> inTargetAxes(const CodedBounds& bounds, const TargetTraits& traits);

/// The two triangles that give a mesh these bounds, in the target's units.
Mesh boundsTriangles(const CodedBounds& bounds, const TargetTraits& traits);

} // namespace rv::encoding
