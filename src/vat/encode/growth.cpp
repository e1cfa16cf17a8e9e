#include "vat/encode/growth.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace rv::encoding {
namespace {

std::string cannotGrowText(const TargetTraits& traits) {
    return concat(", but the ", traits.name,
                  " shader cannot show a piece larger than in the first frame; start it at its "
                  "largest, grow it from scale 0 to at most 1, or use another output.target");
}

} // namespace

void checkPlannedGrowth(const Model& model, const TargetTraits& traits) {
    if (traits.readsBounds || model.timing.startFrame > 0 || !model.timing.retime.empty()) {
        return;
    }
    const double end = model.timing.timeOf(model.timing.frames - 1);
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        const Piece& piece = model.pieces[i];
        if (!piece.life || piece.life->clock != Life::Clock::scene || piece.life->scale.empty() ||
            piece.track || piece.life->scale.front().first + piece.lifeDelay < 0) {
            continue;
        }
        const double first = sizeInMesh(piece.life->scale.front().second);
        for (const auto& [time, scale] : piece.life->scale) {
            if (time + piece.lifeDelay <= end && scale > first * unscaledLimit) {
                throw Error(Fault::input, concat("bodies[", piece.body, "].life.scale grows to ", scale,
                                                 cannotGrowText(traits)));
            }
        }
    }
}

void checkGrowth(const Subject& subject, double most) {
    const Peak& growth = subject.extremes.scale;
    const bool canGrow = subject.traits.readsBounds;
    if (growth.value > (canGrow ? most : 1) * unscaledLimit) {
        throw Error(Fault::input, concat(describePiece(subject.model, growth.piece), " grows to ",
                                         growth.value, " times its first size at frame ", growth.frame,
                                         !canGrow ? cannotGrowText(subject.traits)
                                                  : concat("; the limit is ", most,
                                                           ", so start it larger, or at scale 0")));
    }
}

} // namespace rv::encoding
