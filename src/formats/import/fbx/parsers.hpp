// The two forms of an FBX file, behind records.hpp.
#pragma once

#include "formats/import/fbx/records.hpp"

namespace rv {

// The records point into `contents`, and into what is added to `arrays`.
FbxRecord parseBinaryFbx(std::string_view contents, const Path& file, std::deque<std::string>& arrays);
FbxRecord parseTextFbx(std::string_view contents, const Path& file, std::deque<std::string>& arrays);

/// The others are stepped over unread, so that nothing odd in them can stop a model from loading.
bool isNeededFbxRecord(const FbxRecord& parent, std::size_t depth, std::string_view name);

/// Refuses too deep a record, or too many records and values.
void checkFbxGrowth(std::size_t depth, std::size_t items, const Path& file);

template <typename T>
FbxValue fbxNumber(T number) {
    return {'D', std::is_integral_v<T> ? static_cast<std::int64_t>(number) : 0, static_cast<double>(number)};
}

} // namespace rv
