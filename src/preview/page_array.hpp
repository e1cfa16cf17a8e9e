// Puts large arrays, files and JSON into a page, without loss. page/unpack.js takes them out again.
#pragma once

#include "formats/files.hpp"
#include "stored/json.hpp"

#include <cstring>
#include <functional>
#include <string_view>
#include <vector>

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

template <typename Record>
void writePageRecords(OutputFile& page, std::string_view name, const std::vector<Record>& records) {
    writePageArray(page, {name, records.size(), sizeof(Record) / 4,
                          [&](std::size_t first, std::size_t count, void* out) {
                              std::memcpy(out, &records[first], count * sizeof(Record));
                          }});
}

/// Writes a file that is packed already, in base64, as the element `id`.
void writePageBytes(OutputFile& page, std::string_view id, std::string_view bytes);

/// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string tightJson(const Json& json);

/// How the element that writePageJson writes begins.
std::string pageJsonTag(std::string_view id);

/// A user's text enters a page only here. With no `<` left, it cannot end its element or open another.
void writePageJson(OutputFile& page, std::string_view id, std::string_view json);

} // namespace rv
