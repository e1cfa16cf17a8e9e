#include "check/worst.hpp"

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

#include <vector>

namespace rv {
namespace {

constexpr std::size_t piecesPerSearch = 512;

} // namespace

void trackWorst(Worst& worst, std::size_t pieces, double frame, const PieceDistance& distance) {
    std::vector<std::pair<double, std::size_t>> found((pieces + piecesPerSearch - 1) / piecesPerSearch);
    parallelFor(pieces, piecesPerSearch, [&](std::size_t begin, std::size_t end) {
        std::pair<double, std::size_t> best{worst.distance, 0};
        for (std::size_t i = begin; i < end; ++i) {
            if (const double value = distance(i, best.first); value > best.first) {
                best = {value, i};
            }
        }
        found[begin / piecesPerSearch] = best;
    });
    for (const auto& [value, piece] : found) {
        if (value > worst.distance) {
            worst = {value, static_cast<std::uint32_t>(piece), frame};
        }
    }
}

std::string pieceText(std::size_t piece, const std::string& name) {
    return concat("piece ", piece, name.empty() ? "" : ' ' + quote(name));
}

std::string placeText(const Worst& worst) {
    return concat(pieceText(worst.piece, worst.pieceName), " at frame ", worst.frame,
                  worst.clipName.empty() ? "" : " in clip " + quote(worst.clipName));
}

std::string toText(const Worst& worst) {
    if (worst.distance == 0) {
        return lengthText(0);
    }
    return concat(worst.distance < infinity ? lengthText(worst.distance) : "NaN", ", ", placeText(worst));
}

} // namespace rv
