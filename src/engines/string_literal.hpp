// Puts a user's text into the files that engines read as code or settings.
#pragma once

#include <string>
#include <string_view>

namespace rv {

/// `text` in double quotes, as JSON, YAML and Python all read it back. Bytes that are not UTF-8 become
/// U+FFFD.
std::string stringLiteral(std::string_view text);

/// For where an engine takes no quoted text: "_" stands for each byte but ASCII letters and digits.
std::string identifierOf(std::string_view text);

} // namespace rv
