#include "stored/timeline_json.hpp"

#include "core/limits.hpp"

namespace rv {
namespace {

Json rangeJson(FrameRange range) {
    return Json::array({range.first, range.last});
}

FrameRange readRange(const JsonValue& value, std::uint32_t frames) {
    const std::vector<JsonValue> ends = value.items();
    if (ends.size() != 2) {
        value.refuse("a list of its first and last frame");
    }
    const std::uint64_t first = ends[0].whole(0, frames - 1);
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(ends[1].whole(first, frames - 1))};
}

} // namespace

Json clipsJson(const std::vector<NamedRange>& clips) {
    Json object = Json::object();
    for (const NamedRange& clip : clips) {
        object[clip.name] = rangeJson(clip.frames);
    }
    return object;
}

Json trimmingJson(const Trimming& trimming) {
    return {
        {"applied", trimming.applied}, {"frames", trimming.frames}, {"texture_bytes", trimming.textureBytes}};
}

void writeTimeline(Json& object, const std::vector<NamedRange>& clips, const std::vector<FrameRange>& takes) {
    if (!clips.empty()) {
        object["clips"] = clipsJson(clips);
    }
    if (takes.size() > 1) {
        for (const FrameRange take : takes) {
            object["takes"].push_back(rangeJson(take));
        }
    }
}

std::vector<FrameRange> readTakes(const JsonValue& object, std::uint32_t frames) {
    const JsonValue list = object["takes"];
    std::vector<FrameRange> takes;
    if (!list.present()) {
        return takes;
    }
    std::uint32_t next = 0;
    for (const JsonValue& item : list.items()) {
        takes.push_back(readRange(item, frames));
        if (takes.back().first != next || takes.size() > limits::clips) {
            item.refuse(concat("one of at most ", limits::clips, " takes, and start at frame ", next));
        }
        next = takes.back().last + 1;
    }
    if (next != frames) {
        list.refuse(concat("takes that fill the ", countText(frames, "frame")));
    }
    return takes;
}

std::vector<NamedRange> readClips(const JsonValue& object, const std::vector<FrameRange>& takes,
                                  std::uint32_t frames) {
    const JsonValue named = object["clips"];
    std::vector<NamedRange> clips;
    for (const std::string& name : named.present() ? named.keys() : std::vector<std::string>{}) {
        const FrameRange range = readRange(named[name], frames);
        if (range.last > takeAt(takes, frames, range.first).last) {
            named[name].refuse("a range of frames within one take");
        }
        clips.push_back({name, range});
    }
    return clips;
}

} // namespace rv
