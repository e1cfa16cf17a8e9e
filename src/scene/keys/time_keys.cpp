#include "scene/keys/time_keys.hpp"

#include "scene/keys/keys.hpp"

#include <algorithm>

namespace rv::scene {
namespace {

/// s. Keys any closer could ask for a speed that is not finite.
constexpr double leastKeySpacing = 1e-9;

std::vector<RetimeKey> toRetimeKeys(const std::vector<std::pair<double, double>>& pairs, const Value& value) {
    std::vector<RetimeKey> keys;
    for (const auto& [played, simulated] : pairs) {
        if (!keys.empty() && played - keys.back().played < leastKeySpacing) {
            value[keys.size()].refuse(concat("its played time must be later than the ", keys.back().played,
                                             " s before it; only the simulated time may run backwards"));
        }
        keys.push_back({played, simulated});
    }
    return keys;
}

FrameRange toFrameRange(std::pair<std::uint32_t, std::uint32_t> ends, const Value& value) {
    if (ends.second < ends.first) {
        value.refuse("its last frame must not come before its first; to play backwards, use retime");
    }
    return {ends.first, ends.second};
}

bool isClipName(std::string_view name) {
    const auto isControl = [](char letter) { return static_cast<unsigned char>(letter) < 0x20; };
    return !name.empty() && name.size() <= limits::clipNameBytes &&
           std::none_of(name.begin(), name.end(), isControl);
}

std::vector<NamedRange> toClips(const std::map<std::string, FrameRange>& byName, const Value& value) {
    if (byName.size() > limits::clips) {
        value.fail(concat("has ", byName.size(), " clips; the limit is ", limits::clips));
    }
    std::vector<NamedRange> clips;
    for (const auto& [name, frames] : byName) {
        if (!isClipName(name)) {
            value.fail(concat("has the name ", quote(name), "; a name has from 1 to ", limits::clipNameBytes,
                              " bytes, and no control character"));
        }
        clips.push_back({name, frames});
    }
    std::stable_sort(clips.begin(), clips.end(), [](const NamedRange& a, const NamedRange& b) {
        return a.frames.first < b.frames.first;
    });
    return clips;
}

} // namespace

Type<std::vector<RetimeKey>> retimeType() {
    const auto key = pair(number(times), number(times), "[played, simulated]");
    return convert(list(key, "a list of [played, simulated]", 2, limits::retimeKeys), toRetimeKeys);
}

Type<std::vector<NamedRange>> clipsType() {
    const auto frame = whole({0, limits::frames - 1});
    const auto range = convert(pair(frame, frame, "[first, last]"), toFrameRange);
    return convert(named(range, "an object of [first, last] by name"), toClips);
}

void checkClipsFit(const std::vector<NamedRange>& clips, std::uint32_t frames, const Value& root) {
    for (const NamedRange& clip : clips) {
        if (clip.frames.last >= frames) {
            root["output"]["clips"][clip.name].refuse(concat("the baked frames are 0 to ", frames - 1));
        }
    }
}

} // namespace rv::scene
