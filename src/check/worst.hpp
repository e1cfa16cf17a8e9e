// The search for the piece and frame that are furthest out, and how messages name them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace rv {

/// The largest of some distance, and where it was first met.
struct Worst {
    double distance = 0; ///< m. Infinite where a shader would give NaN.
    std::uint32_t piece = 0;
    double frame = 0;
    std::string pieceName; ///< May be empty.
    std::string clipName;  ///< Likewise.
};

/// "0.04 mm, piece 12 at frame 3.5".
std::string toText(const Worst& worst);

/// Gives a piece's distance if that is above `toBeat`, and otherwise anything that is not.
using PieceDistance = std::function<double(std::size_t piece, double toBeat)>;

/// Raises `worst` to the largest distance among `pieces` at `frame`. The outcome does not depend on threads.
void trackWorst(Worst& worst, std::size_t pieces, double frame, const PieceDistance& distance);

/// `piece 12`, or `piece 12 "lid"`.
std::string pieceText(std::size_t piece, const std::string& name);

/// `piece 12 at frame 3.5`, and then ` in clip "north"` if it is in one.
std::string placeText(const Worst& worst);

} // namespace rv
