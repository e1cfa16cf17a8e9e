// How the frames of a bake are divided: into takes, which never blend into each other, and into named clips.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rv {

/// Both ends are included.
struct FrameRange {
    std::uint32_t first = 0, last = 0;

    std::uint32_t count() const { return last - first + 1; }
    bool operator==(const FrameRange&) const = default;
};

/// A clip of a bake.
struct NamedRange {
    std::string name;
    FrameRange frames;

    bool operator==(const NamedRange&) const = default;
};

/// The take that `frame` lies in, or follows the last frame of. No `takes` stands for one, of all `frames`.
FrameRange takeAt(const std::vector<FrameRange>& takes, std::uint32_t frames, double frame);

/// The first of that name, or null.
const NamedRange* findClip(const std::vector<NamedRange>& clips, std::string_view name);

/// `"damage" 0 to 89, "destroy" 89 to 179`, or `none`.
std::string clipsText(const std::vector<NamedRange>& clips);

struct Timeline {
    /// End to end from frame 0: one for each variant that is merged, or else one alone.
    std::vector<FrameRange> takes;
    /// Each lies within one take.
    std::vector<NamedRange> clips;

    std::uint32_t frames() const { return takes.empty() ? 0 : takes.back().last + 1; }
    /// The index of the take that holds `frame`.
    std::size_t takeOf(std::uint32_t frame) const;

    /// Adds a take at the end. Its `ownClips` count their frames from its own first one.
    void addTake(std::uint32_t count, const std::vector<NamedRange>& ownClips = {});

    /// With each take cut down to as many frames as `counts` gives it, and its clips ending there too.
    Timeline trimmedTo(const std::vector<std::uint32_t>& counts) const;
};

} // namespace rv
