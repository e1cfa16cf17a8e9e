#include "core/timeline.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace rv {
namespace {

std::size_t indexOfTake(const std::vector<FrameRange>& takes, double frame) {
    const auto later = std::partition_point(takes.begin() + 1, takes.end(),
                                            [frame](FrameRange take) { return take.first <= frame; });
    return static_cast<std::size_t>(later - takes.begin()) - 1;
}

} // namespace

FrameRange takeAt(const std::vector<FrameRange>& takes, std::uint32_t frames, double frame) {
    return takes.empty() ? FrameRange{0, frames - 1} : takes[indexOfTake(takes, frame)];
}

const NamedRange* findClip(const std::vector<NamedRange>& clips, std::string_view name) {
    const auto found = std::find_if(clips.begin(), clips.end(),
                                    [name](const NamedRange& clip) { return clip.name == name; });
    return found == clips.end() ? nullptr : &*found;
}

std::string clipsText(const std::vector<NamedRange>& clips) {
    std::string text;
    for (const NamedRange& clip : clips) {
        text += concat(text.empty() ? "" : ", ", quote(clip.name), ' ', clip.frames.first, " to ",
                       clip.frames.last);
    }
    return text.empty() ? "none" : text;
}

std::size_t Timeline::takeOf(std::uint32_t frame) const {
    return indexOfTake(takes, frame);
}

void Timeline::addTake(std::uint32_t count, const std::vector<NamedRange>& ownClips) {
    const std::uint32_t first = frames();
    takes.push_back({first, first + count - 1});
    for (const NamedRange& clip : ownClips) {
        clips.push_back({clip.name, {first + clip.frames.first, first + clip.frames.last}});
    }
}

Timeline Timeline::trimmedTo(const std::vector<std::uint32_t>& counts) const {
    Timeline trimmed;
    for (const std::uint32_t count : counts) {
        trimmed.addTake(count);
    }
    for (const NamedRange& clip : clips) {
        const std::size_t take = takeOf(clip.frames.first);
        const auto moved = [&](std::uint32_t frame) {
            return std::min(trimmed.takes[take].first + (frame - takes[take].first),
                            trimmed.takes[take].last);
        };
        trimmed.clips.push_back({clip.name, {moved(clip.frames.first), moved(clip.frames.last)}});
    }
    return trimmed;
}

} // namespace rv
