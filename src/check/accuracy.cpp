#include "check/accuracy.hpp"

#include "check/cracks.hpp"
#include "core/parallel.hpp"
#include "engines/engine.hpp"

namespace rv {
namespace {

constexpr std::size_t piecesPerMatch = 64;
constexpr float unseenScale = 0.01F; ///< No format rounds a scale of 0 to so much.

[[noreturn]] void failAgainstSource(const std::string& written, const std::string& wanted) {
    throw Error(Fault::check, concat(written, " where the source has ", wanted));
}

void requireSameCounts(const OpenBake& bake, const Model& model) {
    if (bake.pieceCount() != model.bakedCount) {
        failAgainstSource("the bake has " + countText(bake.pieceCount(), "piece"), concat(model.bakedCount));
    }
    if (bake.fpsKnown && bake.animation.fps != model.timing.fps) {
        failAgainstSource(concat("the bake has ", bake.animation.fps, " frames a second"),
                          concat(model.timing.fps));
    }
}

/// The bake's own timeline, which must be the planned one, trimmed if the manifest says so.
Timeline matchTimeline(const OpenBake& bake, const Timeline& planned) {
    const decode::Animation& animation = bake.animation;
    const std::size_t takes = std::max<std::size_t>(animation.takes.size(), 1);
    if (takes != planned.takes.size()) {
        failAgainstSource("the bake has " + countText(takes, "take"), concat(planned.takes.size()));
    }
    const bool trimmed = bake.manifest && bake.manifest->trimming && bake.manifest->trimming->applied;
    std::vector<std::uint32_t> counts;
    for (std::uint32_t first = 0; first < animation.frames; first += counts.back()) {
        const std::uint32_t wanted = planned.takes[counts.size()].count();
        counts.push_back(animation.takeAt(first).count());
        if (trimmed ? counts.back() > wanted : counts.back() != wanted) {
            failAgainstSource(concat(takes > 1 ? "clip " + quote(bake.clipName(first)) : "the bake", " has ",
                                     countText(counts.back(), "frame")),
                              concat(wanted));
        }
    }
    Timeline timeline = planned.trimmedTo(counts);
    if (bake.clips != timeline.clips) {
        failAgainstSource("the bake's clips are " + clipsText(bake.clips), clipsText(timeline.clips));
    }
    return timeline;
}

Placement truePlacement(const Poses& poses, std::size_t piece) {
    return {poses.position[piece], poses.orientation[piece], poses.scale[piece]};
}

std::vector<std::vector<Vec3>> cornersOfShapes(const Model& model) {
    std::vector<std::vector<Vec3>> corners(model.shapes.size());
    parallelFor(corners.size(), piecesPerMatch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Mesh& mesh = model.shapes[i].drawn();
            std::vector<bool> used(mesh.positions.size());
            for (const Triangle& triangle : mesh.triangles) {
                used[triangle[0]] = used[triangle[1]] = used[triangle[2]] = true;
            }
            for (std::size_t vertex = 0; vertex < used.size(); ++vertex) {
                if (used[vertex]) {
                    corners[i].push_back(mesh.positions[vertex]);
                }
            }
            keepDistinct(corners[i]);
        }
    });
    return corners;
}

std::vector<MatchedPiece> matchWithModel(const OpenBake& bake, bool halfUvs, const Model& model,
                                         const std::vector<Placement>& rest) {
    const std::vector<WrittenPiece> written = writtenPieces(bake, halfUvs);
    const std::vector<std::vector<Vec3>> corners = cornersOfShapes(model);
    std::vector<MatchedPiece> matched(written.size());
    parallelFor(matched.size(), piecesPerMatch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Piece& piece = model.pieces[i];
            const std::size_t triangles = model.shapes[piece.shape].drawn().triangles.size();
            if (written[i].triangles != triangles) {
                failAgainstSource(
                    concat(pieceText(i, piece.name), " has ", countText(written[i].triangles, "triangle")),
                    concat(triangles));
            }
            std::vector<Vec3> points = corners[piece.shape];
            for (Vec3& point : points) {
                point = multiplyEach(point, piece.stretch);
            }
            // A piece that starts at no size at all is written at full size, as is every bit of debris.
            const Placement overlay{rest[i].position - written[i].pivot, rest[i].orientation,
                                    rest[i].scale > 0 && piece.drive != Drive::debris ? rest[i].scale : 1};
            matched[i] = MatchedPiece(written[i], points, overlay);
        }
    });
    return matched;
}

void compareWithTruth(const std::vector<MatchedPiece>& pieces, const std::vector<decode::PiecePose>& played,
                      const Poses& truth, double frame, Worst& worst) {
    trackWorst(worst, pieces.size(), frame, [&](std::size_t i, double toBeat) {
        // A bit of debris jumps to its place of birth between two frames, neither of which shows it.
        const bool isUnseen =
            frame != std::floor(frame) && truth.scale[i] == 0 && played[i].scale < unseenScale;
        return isUnseen ? 0.0 : pieces[i].widestGap(played[i], truePlacement(truth, i), toBeat);
    });
}

bool importsTexturesAsHalf(const OpenBake& bake) {
    return !bake.manifest || traitsOf(bake.manifest->playback.target).importsTexturesAsHalf;
}

bool importsUvsAsHalf(const OpenBake& bake) {
    if (!bake.manifest) {
        return bake.animation.axes == decode::Axes::unreal;
    }
    const Playback& playback = bake.manifest->playback;
    return traitsOf(playback.target).importsUvsAsHalf() && !playback.fullPrecisionUvs;
}

/// The bake as an engine holds it once imported.
struct ImportedBake {
    ImportedBake(const OpenBake& bake, const Model& model, const std::vector<Placement>& rest)
        : animation(bake.animation), player(animation, {decode::Dialect::official, animation.numbers.hdr}) {
        animation.textures = openTextures(bake.files);
        if (importsUvsAsHalf(bake)) {
            for (Uv& lookup : animation.lookups) {
                lookup = {decode::roundToHalf(lookup.u), 1 - decode::roundToHalf(1 - lookup.v)};
            }
            pieces = matchWithModel(bake, true, model, rest);
        }
    }

    decode::Animation animation;
    decode::Player player;
    std::vector<MatchedPiece> pieces; ///< Empty if the import leaves the mesh as it is.
};

} // namespace

Accuracy measureAccuracy(const OpenBake& bake, const Takes& takes, PoseSource& motion) {
    const Model& model = takes.first();
    requireSameCounts(bake, model);
    const Timeline baked = matchTimeline(bake, takes.timeline);
    const Poses* truth = &motion.next();
    std::vector<Placement> rest;
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        rest.push_back(truePlacement(*truth, i));
    }
    const std::vector<MatchedPiece> pieces = matchWithModel(bake, false, model, rest);
    decode::Player player(bake.animation);

    Accuracy accuracy;
    std::optional<ImportedBake> imported;
    if (importsTexturesAsHalf(bake)) {
        imported.emplace(bake, model, rest);
        accuracy.afterImport.emplace();
    }
    const std::vector<MatchedPiece>& shownPieces =
        imported && !imported->pieces.empty() ? imported->pieces : pieces;
    CrackGauge cracks(shownPieces, std::move(rest));

    for (std::size_t take = 0; take < baked.takes.size(); ++take) {
        const FrameRange planned = takes.timeline.takes[take], kept = baked.takes[take];
        const double end = kept.last + (bake.animation.loop ? 1.0 : 0);
        const auto shownAt = [&](double frame) {
            return std::min(kept.first + (frame - planned.first), end);
        };
        const PoseObserver between = [&](const Poses& moment) {
            const double frame = shownAt(moment.frame);
            compareWithTruth(pieces, player.at(frame), moment, frame, accuracy.betweenFrames);
        };
        truth = take == 0 ? truth : &motion.next();
        cracks.startTake();
        for (std::uint32_t drawn = planned.first; drawn <= planned.last; ++drawn) {
            const double frame = shownAt(drawn);
            const std::vector<decode::PiecePose>* shown = &player.at(frame);
            compareWithTruth(pieces, *shown, *truth, frame, accuracy.onFrames);
            if (imported) {
                shown = &imported->player.at(frame);
                compareWithTruth(shownPieces, *shown, *truth, frame, *accuracy.afterImport);
            }
            cracks.measure(*shown, *truth, frame, accuracy.crack);
            if (drawn < planned.last || bake.animation.loop) {
                truth = &motion.next(between);
            }
        }
    }

    for (Worst* worst : {&accuracy.onFrames, &accuracy.betweenFrames, &accuracy.crack,
                         accuracy.afterImport ? &*accuracy.afterImport : &accuracy.onFrames}) {
        *worst = namedIn(bake, *worst);
    }
    return accuracy;
}

} // namespace rv
