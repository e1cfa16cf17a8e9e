// Picks names by patterns, in which `*` stands for any run of characters and `?` for one.
#pragma once

#include "scene/keys/value.hpp"

namespace rv::scene {

/// The whole name must match, in the same letter case. Both are UTF-8.
bool matchesPattern(std::string_view pattern, std::string_view name);

/// The places in `names` of those that match the text `pattern`, in order. If none does, the pattern is
/// refused with the nearest names. `kind` says what they are: "node of crate.obj".
std::vector<std::uint32_t> matchingNames(const Value& pattern, std::span<const std::string_view> names,
                                         const std::string& kind);

/// The same for each pattern of `stated`, which is one pattern or a list of them.
std::vector<std::vector<std::uint32_t>>
matchesOfEach(const Value& stated, std::span<const std::string_view> names, const std::string& kind);

/// `"a", "b", "c" and 4 more`.
std::string someNamesText(std::span<const std::string_view> names);

} // namespace rv::scene
