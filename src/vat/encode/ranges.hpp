// The ranges that texels are relative to, and the box around every vertex at every moment.
#pragma once

#include "vat/encode/packer.hpp"

namespace rv::encoding {

/// Settles all that must be known before the first texel: the coding and the pivots of `encoding`, and for
/// an 8-bit format its bounds.
Packing planPacking(const Subject& subject, Format format, Encoding& encoding);

/// The bounds of a floating-point format, once the frames have run. `overshoot` is how far, in metres, a
/// smooth trajectory may stray from the straight line between two frames.
CodedBounds finalBounds(const Subject& subject, const Packing& packing, const TexelCoding& coding,
                        double overshoot);

/// m. What the 32-bit arithmetic of the mesh, the encoder and a shader may add to any error.
double arithmeticError(const Subject& subject, const Encoding& encoding);

/// The box that all pieces stay within, each taken as a sphere.
Bounds reachOfAll(const Subject& subject);

} // namespace rv::encoding
