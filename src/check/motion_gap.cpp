#include "check/motion_gap.hpp"

#include "check/matched_piece.hpp"
#include "check/paired_takes.hpp"
#include "core/parallel.hpp"

namespace rv {
namespace {

constexpr double unstatedErrorBound = 5e-5; ///< m, allowed to a bake that has no manifest to give its own.
constexpr double standInRadius = 0.5;       ///< m. With no mesh, points this far from a pivot show its turn.
constexpr double sameRate = 1e-6;           ///< Relative. A data JSON holds the frame rate as a float.
constexpr double nearlyWhole = 0.95;        ///< A scale of 1, as the coarsest format may store it.
constexpr std::size_t piecesPerOverlay = 64;

double errorBoundOf(const OpenBake& bake) {
    return bake.manifest ? bake.manifest->errorBound : unstatedErrorBound;
}

/// Without a mesh, the spare texels that end a frame's last row cannot be told from pieces.
bool couldHold(const OpenBake& bake, std::size_t pieces) {
    const std::uint32_t rows = bake.animation.numbers.rowsPerFrame;
    const std::size_t spare = bake.mesh || rows == 1 ? 0 : bake.pieceCount() / rows - 1;
    return pieces <= bake.pieceCount() && pieces + spare >= bake.pieceCount();
}

bool haveSameCounts(const OpenBake& first, const OpenBake& second, std::vector<std::string>& failures) {
    const decode::Animation &a = first.animation, &b = second.animation;
    if (first.fpsKnown && second.fpsKnown && std::abs(a.fps - b.fps) > sameRate * a.fps) {
        failures.push_back(concat("the frame rates differ: ", a.fps, " and ", b.fps));
    }
    const bool samePieces = couldHold(first, second.pieceCount()) || couldHold(second, first.pieceCount());
    if (!samePieces) {
        failures.push_back(
            concat("the piece counts differ: ", first.pieceCount(), " and ", second.pieceCount()));
    }
    return samePieces;
}

std::vector<WrittenPiece> standInPieces(const std::vector<decode::PiecePose>& rest) {
    constexpr double r = standInRadius;
    std::vector<WrittenPiece> pieces;
    pieces.reserve(rest.size());
    for (const decode::PiecePose& pose : rest) {
        pieces.push_back({{{r, 0, 0}, {-r, 0, 0}, {0, r, 0}, {0, -r, 0}, {0, 0, r}, {0, 0, -r}},
                          isFinite(pose) ? pose.position.as<double>() : Vec3{}});
    }
    return pieces;
}

/// The same rest mesh, about the pivots of a bake that has none of its own.
std::vector<WrittenPiece> borrowPieces(std::vector<WrittenPiece> pieces,
                                       const std::vector<decode::PiecePose>& rest) {
    for (std::size_t i = 0; i < std::min(pieces.size(), rest.size()); ++i) {
        const Vec3 pivot = isFinite(rest[i]) ? rest[i].position.as<double>() : Vec3{};
        for (Vec3& offset : pieces[i].offsets) {
            offset = (offset + (pieces[i].pivot - pivot)).as<float>().as<double>();
        }
        pieces[i].pivot = pivot;
    }
    return pieces;
}

Bounds boxOf(const WrittenPiece& piece) {
    Bounds box;
    for (const Vec3 offset : piece.offsets) {
        box.include(offset);
    }
    return box;
}

/// Lays `b` on `a`. A piece that grows from nothing can be stored at any size, so then sizes are matched too.
Placement overlayOf(const WrittenPiece& a, const WrittenPiece& b, bool startsAtStoredSize) {
    const Bounds boxA = boxOf(a), boxB = boxOf(b);
    const double sizeB = length(boxB.size());
    const double scale = startsAtStoredSize || !(sizeB > 0) ? 1 : length(boxA.size()) / sizeB;
    return {boxA.center() - boxB.center() * scale, {}, scale};
}

/// One bake of the two.
struct DiffSide {
    explicit DiffSide(const OpenBake& opened) : bake(opened), player(opened.animation) {
        if (bake.mesh) {
            pieces = writtenPieces(bake);
        }
    }

    const OpenBake& bake;
    decode::Player player;
    std::vector<WrittenPiece> pieces;
};

std::string nameInEither(const DiffSide& a, const DiffSide& b, std::size_t piece) {
    return a.bake.pieceName(piece).empty() ? b.bake.pieceName(piece) : a.bake.pieceName(piece);
}

std::vector<MatchedPiece> overlayPieces(DiffSide& a, DiffSide& b, Warnings& warnings) {
    if (!a.bake.mesh && !b.bake.mesh) {
        a.pieces = standInPieces(a.player.at(0));
        warnings.push_back(concat("neither bake has a mesh, so each piece is taken as points ",
                                  lengthText(standInRadius), " from its pivot"));
    } else if (!a.bake.mesh || !b.bake.mesh) {
        warnings.emplace_back("one bake has no mesh, so both are played on the other's");
    }
    if (a.pieces.empty()) {
        a.pieces = borrowPieces(b.pieces, a.player.at(0));
    } else if (b.pieces.empty()) {
        b.pieces = borrowPieces(a.pieces, b.player.at(0));
    }
    std::vector<MatchedPiece> matched(std::min(a.bake.pieceCount(), b.bake.pieceCount()));
    const std::vector<decode::PiecePose>&startA = a.player.at(0), &startB = b.player.at(0);
    parallelFor(matched.size(), piecesPerOverlay, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const bool startsAtStoredSize = std::min(startA[i].scale, startB[i].scale) > nearlyWhole;
            matched[i] = MatchedPiece(a.pieces[i], b.pieces[i].offsets,
                                      overlayOf(a.pieces[i], b.pieces[i], startsAtStoredSize));
        }
    });
    return matched;
}

void compareGeometry(const DiffSide& a, const DiffSide& b, const std::vector<MatchedPiece>& matched,
                     BakeDifference& result) {
    std::size_t differing = 0;
    std::string example;
    for (std::size_t i = 0; i < matched.size(); ++i) {
        const bool sameCount = a.pieces[i].triangles == b.pieces[i].triangles;
        if ((!sameCount || matched[i].misfit() > result.tolerance) && differing++ == 0) {
            example = pieceText(i, nameInEither(a, b, i)) +
                      (sameCount ? concat(" differs by ", lengthText(matched[i].misfit()),
                                          " in its shape, or in how it is turned at frame 0")
                                 : concat(" has ", a.pieces[i].triangles, " and ", b.pieces[i].triangles,
                                          " triangles"));
        }
    }
    if (differing > 0) {
        result.failures.push_back(
            concat("the geometry differs in ", countText(differing, "piece"), ": ", example));
    }
}

/// Frames are numbered as in `a`.
Gap measureGap(DiffSide& a, DiffSide& b, const std::vector<MatchedPiece>& matched,
               const std::vector<TakePair>& takes, double tolerance) {
    const auto compareAt = [&](double frame, double partner, Worst& worst) {
        const std::vector<decode::PiecePose>&first = a.player.at(frame), &second = b.player.at(partner);
        trackWorst(worst, matched.size(), frame, [&](std::size_t i, double toBeat) {
            return matched[i].widestGap(first[i], second[i], toBeat);
        });
        worst.pieceName = nameInEither(a, b, worst.piece);
        worst.clipName = a.bake.clipName(worst.frame);
    };
    Gap gap;
    for (const auto& [inA, inB] : takes) {
        for (std::uint32_t frame = inA.first, partner = inB.first; frame <= inA.last; ++frame, ++partner) {
            compareAt(frame, partner, gap.onFrames);
            if (!gap.firstBeyond && gap.onFrames.distance > tolerance) {
                gap.firstBeyond = gap.onFrames;
            }
            if (a.bake.animation.leadsOn(frame) && b.bake.animation.leadsOn(partner)) {
                for (const double part : {0.25, 0.5, 0.75}) {
                    compareAt(frame + part, partner + part, gap.betweenFrames);
                }
            }
        }
    }
    return gap;
}

} // namespace

void compareMotion(const OpenBake& first, const OpenBake& second, const DiffOptions& options,
                   BakeDifference& result) {
    result.tolerance = options.tolerance.value_or(errorBoundOf(first) + errorBoundOf(second));
    const std::vector<TakePair> takes = pairTakes(first, second, result);
    if (!haveSameCounts(first, second, result.failures) || takes.empty()) {
        return;
    }
    DiffSide a(first), b(second);
    const std::vector<MatchedPiece> matched = overlayPieces(a, b, result.warnings);
    compareGeometry(a, b, matched, result);
    const Gap& gap = result.gap.emplace(measureGap(a, b, matched, takes, result.tolerance));
    if (gap.firstBeyond) {
        result.failures.push_back(concat("the motion first differs by more than ",
                                         lengthText(result.tolerance), " at frame ", gap.firstBeyond->frame,
                                         ": ", toText(*gap.firstBeyond)));
    }
    if (gap.betweenFrames.distance > options.toleranceBetweenFrames.value_or(infinity)) {
        result.failures.push_back(concat("between frames the motion differs by ", toText(gap.betweenFrames),
                                         "; the tolerance is ", lengthText(*options.toleranceBetweenFrames)));
    }
}

} // namespace rv
