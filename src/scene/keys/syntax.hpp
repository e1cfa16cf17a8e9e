// What a key may hold, as plain data. The reader checks against it, and the JSON Schema and the reference
// are printed from it.
#pragma once

#include "scene/keys/value.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace rv::scene {

/// The numbers allowed, ends included.
struct Span {
    double low = 0, high = 0;
    std::string_view unit;
    std::string_view hint; ///< Helps someone who was refused: "concrete is about 2400".
};

struct Syntax;
using SyntaxPtr = std::shared_ptr<const Syntax>;

struct Key {
    std::string name;
    SyntaxPtr syntax;
    std::string help;
    std::string fallback; ///< The default as JSON, where one value says it.
    bool required = false;
    bool listedElsewhere = false; ///< The reference has its rows in another place.
    std::optional<std::size_t> rivalSet;
    std::function<void(const Value&, void* owner)> read;
};

struct Syntax {
    enum class Kind : std::uint8_t {
        number,
        whole,
        flag,
        text,
        choice,
        list,    ///< Of `parts[0]`.
        pair,    ///< A list of `parts[0]` and `parts[1]`.
        record,  ///< An object with `keys`.
        map,     ///< An object with any keys, each a `parts[0]`.
        either,  ///< One of `parts`.
        ranged,  ///< `parts[0]`, or the record `parts[1]` of two of them.
        anything ///< Checked where it is used.
    };

    Kind kind = Kind::anything;
    std::string words; ///< Completes "it must be ...".
    Span span;
    std::vector<std::string_view> choices;
    std::size_t fewest = 0, most = SIZE_MAX; ///< Items of a list, or members of a record.
    std::vector<SyntaxPtr> parts;
    std::vector<Key> keys;
};

// Each of these refuses a value that does not fit.
double readNumber(const Value& value, const Syntax& syntax);
bool readFlag(const Value& value, const Syntax& syntax);
std::string_view readText(const Value& value, const Syntax& syntax);
/// The index of the choice, in any letter case and with or without its separators.
std::size_t readChoice(const Value& value, const Syntax& syntax);
/// The number of children of a list, pair or map.
std::size_t readLength(const Value& value, const Syntax& syntax);
void readRecord(const Value& value, const Syntax& syntax, void* owner);
/// The index of the part that the value looks most like.
std::size_t readAlternative(const Value& value, const Syntax& syntax);

} // namespace rv::scene
