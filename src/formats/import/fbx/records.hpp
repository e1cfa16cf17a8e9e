// The tree of records in an FBX 7 file, binary or text, with every length checked.
#pragma once

#include "core/text.hpp"

#include <deque>
#include <vector>

namespace rv {

/// A number, a text or an array of numbers.
struct FbxValue {
    char type = 0; ///< 'D' for any number and 'S' for any text; for an array, its type in a binary file.
    std::int64_t integer = 0;
    double number = 0;
    std::string_view bytes; ///< Of a text or an array.

    /// The length of an array, and 0 for anything else.
    std::size_t size() const;
    double operator[](std::size_t index) const;
};

/// The bytes in one element of an array of `type`, or 0 if that is not an array's.
std::size_t fbxElementBytes(char type);

struct FbxRecord {
    std::string_view name;
    std::vector<FbxValue> values;
    std::vector<FbxRecord> children;

    // These give an empty record or value for one that is missing.
    const FbxRecord& operator[](std::string_view child) const;
    const FbxValue& value(std::size_t index = 0) const;
    /// The entry for `property` in Properties70. Its numbers start at value 4.
    const FbxRecord& property(std::string_view property) const;

    bool exists() const { return !name.empty(); }
};

class FbxFile {
public:
    FbxFile(std::string contents, const Path& file);
    FbxFile(const FbxFile&) = delete;
    FbxFile& operator=(const FbxFile&) = delete;

    const Path& path() const { return path_; }
    const FbxRecord& root() const { return root_; }
    bool isBinary() const;
    /// The program that wrote the file.
    std::string_view creator() const { return root_["FBXHeaderExtension"]["Creator"].value().bytes; }

    /// The name of an entry of Objects, without its class.
    std::string nameOf(const FbxRecord& object) const;
    /// The same in the file's own encoding.
    std::string_view rawNameOf(const FbxRecord& object) const;

private:
    const Path& path_;
    std::string contents_;
    std::deque<std::string> arrays_; ///< Those that had to be inflated or parsed.
    FbxRecord root_;
};

} // namespace rv
