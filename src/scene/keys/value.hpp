// A JSON value that knows its place in the scene, so that it can say what is wrong with it.
#pragma once

#include "core/error.hpp"
#include "core/text.hpp"
#include "scene/json/json.hpp"

namespace rv::scene {

/// A file or an override that states values.
struct Origin {
    std::string label; ///< Empty for the scene's own file.
    Path folder;       ///< Its paths are relative to this.
};

/// It refers to its parent, which must outlive it. The path is only put together for a message.
class Value {
public:
    Value(const Json& root, std::span<const Origin> origins) : json_(root), origins_(origins) {}

    const Json& json() const { return json_; }
    const Path& folder() const { return origins_[json_.origin].folder; }
    bool has(std::string_view key) const { return json_.find(key) != nullptr; }

    /// An item of a list or a member of an object, by position.
    Value operator[](std::size_t index) const { return {json_.children()[index], *this}; }
    /// A member that is there.
    Value operator[](std::string_view key) const { return {*json_.find(key), *this}; }

    /// `bodies[3].density`, and where it was stated if not in the scene's own file.
    std::string place() const;

    /// Throws "PLACE is VALUE; REMEDY".
    [[noreturn]] void refuse(const std::string& remedy) const;
    /// Throws "PLACE COMPLAINT".
    [[noreturn]] void fail(const std::string& complaint) const;

private:
    Value(const Json& json, const Value& parent) : json_(json), origins_(parent.origins_), parent_(&parent) {}

    std::string path() const;

    const Json& json_;
    std::span<const Origin> origins_;
    const Value* parent_ = nullptr;
};

/// `"a", "b" or "c"`.
std::string alternativesText(std::span<const std::string_view> names);

/// From 0 for the same word, in any letter case, to 1 for nothing in common. A word within the other counts
/// as fairly near.
double wordDistance(std::string_view first, std::string_view second);

/// `did you mean "mass"?` if one of `known` is near to `word`, and otherwise a list of them all.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// Runs `work`, and puts `prefix: ` before the message of any Error. `prefix` is called only then.
template <typename Prefix, typename Work>
auto withPlace(Prefix prefix, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.fault(), concat(prefix(), ": ", error.what()));
    }
}

} // namespace rv::scene
