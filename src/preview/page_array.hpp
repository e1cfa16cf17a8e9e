// Puts large arrays into a page, without loss. page/unpack.js takes them out again.
#pragma once

#include "formats/files.hpp"

#include <functional>
#include <string_view>

namespace rv {

/// Records of 32-bit words, each of which resembles the one before: vertices, or the frames of a texture.
struct PageArray {
    std::string_view name;
    std::size_t records = 0;
    std::size_t recordWords = 0;
    /// Copies `count` records to `out`. It is called in order, from one thread.
    std::function<void(std::size_t first, std::size_t count, void* out)> read;
};

/// Writes a `<script data-array>` element for each few megabytes: every word less its like in the record
/// before, split into byte planes, deflated, in base64. Memory does not grow with the number of records.
void writePageArray(OutputFile& page, const PageArray& array);

} // namespace rv
