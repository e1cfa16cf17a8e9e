#include "check/paired_takes.hpp"

namespace rv {
namespace {

/// Counted from the start of its take.
FrameRange withinTake(const OpenBake& bake, FrameRange frames) {
    const std::uint32_t start = bake.animation.takeAt(frames.first).first;
    return {frames.first - start, frames.last - start};
}

void compareClips(const OpenBake& first, const OpenBake& second, BakeDifference& result) {
    for (const NamedRange& clip : first.clips) {
        const NamedRange* partner = findClip(second.clips, clip.name);
        if (partner == nullptr) {
            result.failures.push_back(concat("clip ", quote(clip.name), " is only in the first bake"));
        } else if (clip.frames != partner->frames) {
            const bool moved = withinTake(first, clip.frames) == withinTake(second, partner->frames);
            (moved ? result.warnings : result.failures)
                .push_back(concat("clip ", quote(clip.name), moved ? " has moved" : " differs", ": frames ",
                                  clip.frames.first, " to ", clip.frames.last, ", and ",
                                  partner->frames.first, " to ", partner->frames.last));
        }
    }
    for (const NamedRange& clip : second.clips) {
        if (findClip(first.clips, clip.name) == nullptr) {
            result.failures.push_back(concat("clip ", quote(clip.name), " is only in the second bake"));
        }
    }
}

/// Another tool's bake has no way to name any.
bool canNameClips(const OpenBake& bake) {
    return bake.manifest || !bake.clips.empty();
}

} // namespace

std::vector<TakePair> pairTakes(const OpenBake& first, const OpenBake& second, BakeDifference& result) {
    const decode::Animation &a = first.animation, &b = second.animation;
    if (a.frames != b.frames) {
        result.failures.push_back(concat("the frame counts differ: ", a.frames, " and ", b.frames));
    }
    if (canNameClips(first) && canNameClips(second)) {
        compareClips(first, second, result);
    }
    std::vector<TakePair> pairs;
    if (a.takes.empty() || b.takes.empty() || first.clips.empty() || second.clips.empty()) {
        if (a.frames == b.frames) {
            pairs.push_back({FrameRange{0, a.frames - 1}, FrameRange{0, b.frames - 1}});
        }
        return pairs;
    }
    for (const FrameRange take : a.takes) {
        const NamedRange* partner = findClip(second.clips, first.clipName(take.first));
        if (partner != nullptr && partner->frames.count() == take.count()) {
            pairs.push_back({take, partner->frames});
        }
    }
    return pairs;
}

} // namespace rv
