// File names as Make and Ninja both read them in a depfile. Make has escapes for more, but Ninja would take
// those for part of the name, and nothing tells us which of the two will read the file.
#pragma once

#include "core/text.hpp"

#include <cstdint>
#include <string>

namespace rv {

enum class RulePlace : std::uint8_t { output, firstInput, laterInput };

/// Refuses a path that Make would take for anything but that one file.
std::string depfileWord(const Path& path, RulePlace place);

/// Whether Make reads "`word`:" as a rule for that file.
bool canStartRule(const std::string& word);

} // namespace rv
