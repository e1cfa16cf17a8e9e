// The JSON that a bake's jobs read and write: manifests, Labs data files and results.
#pragma once

#include "core/math.hpp"
#include "core/text.hpp"

#include <nlohmann/json.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rv {

/// Keeps its keys in the order given.
using Json = nlohmann::ordered_json;

/// Indented, with no final line break. Bytes that are not UTF-8 become U+FFFD, and infinities null.
std::string jsonText(const Json& json);

/// JSON has no infinity, and a script that compares null with its limit may take it for small.
constexpr double finiteForJson(double value) {
    return std::min(value, std::numeric_limits<double>::max());
}

/// {"min": [x, y, z], "max": [x, y, z]}
Json boundsJson(const Bounds& bounds);

template <typename Value>
void setIfPresent(Json& object, const char* key, const std::optional<Value>& value) {
    if (value) {
        object[key] = *value;
    }
}

/// For files that programs write, whose objects are small. Scenes have a more forgiving reader of their own.
Json parseJson(std::string text, const Path& file);

/// A place in a document, which may be empty. Reading it as what it is not throws an Error that names it.
/// The document and the path must outlive it.
class JsonValue {
public:
    JsonValue(const Json& root, const Path& file) : value_(&root), file_(&file) {}

    bool present() const { return value_ != nullptr; }
    JsonValue operator[](std::string_view key) const;
    std::vector<JsonValue> items() const;
    /// Of an object, in its order.
    std::vector<std::string> keys() const;

    std::string text() const;
    std::vector<std::string> texts() const;
    /// The index of the text among `names`.
    std::size_t choice(std::span<const std::string_view> names) const;
    /// Takes 0 and 1 too, as Houdini writes them.
    bool flag() const;
    double number(double least = -infinity) const;
    double positive() const;
    std::uint64_t whole(std::uint64_t least = 0, std::uint64_t most = ~0ULL) const;

    [[noreturn]] void refuse(std::string_view wanted) const;

private:
    JsonValue(const Json* value, const Path* file, std::string place)
        : value_(value), file_(file), place_(std::move(place)) {}

    const Json* value_;
    const Path* file_;
    std::string place_;
};

} // namespace rv
