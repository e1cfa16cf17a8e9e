#include "scene/keys/types.hpp"

#include "scene/json/layers.hpp"

namespace rv::scene {
namespace {

std::shared_ptr<Syntax> newSyntax(Syntax::Kind kind, std::string words, Span span = {}) {
    auto syntax = std::make_shared<Syntax>();
    syntax->kind = kind;
    syntax->words = std::move(words);
    syntax->span = span;
    return syntax;
}

/// JSON reads the `\t` of a Windows path such as "models\table.obj" as a tab, which no file name holds.
std::string withForwardSlashes(std::string_view path) {
    constexpr std::string_view controls = "\b\f\n\r\t", letters = "bfnrt";
    std::string result;
    for (const char letter : path) {
        if (const std::size_t control = controls.find(letter); control != controls.npos) {
            result += {'/', letters[control]};
        } else {
            result += letter == '\\' ? '/' : letter;
        }
    }
    return result;
}

void requireOrder(bool ordered, const Value& range) {
    if (!ordered) {
        range.refuse("min must not be above max");
    }
}

} // namespace

SyntaxPtr wholeSyntax(Span span) {
    return newSyntax(Syntax::Kind::whole, "a whole number", span);
}

SyntaxPtr choiceSyntax(std::span<const std::string_view> names) {
    const auto syntax = newSyntax(Syntax::Kind::choice, alternativesText(names));
    syntax->choices.assign(names.begin(), names.end());
    return syntax;
}

SyntaxPtr groupSyntax(Syntax::Kind kind, std::vector<SyntaxPtr> parts, std::string words, std::size_t fewest,
                      std::size_t most) {
    const auto syntax =
        newSyntax(kind, std::move(words), kind == Syntax::Kind::pair ? Span{} : parts.front()->span);
    syntax->parts = std::move(parts);
    syntax->fewest = fewest;
    syntax->most = most;
    return syntax;
}

SyntaxPtr recordSyntax(std::vector<Key> keys, std::size_t fewest, std::size_t most) {
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string_view> names;
    names.reserve(keys.size());
    for (const Key& key : keys) {
        names.emplace_back(key.name);
    }
    const char* opening = most == 1 ? "an object with one key: " : "an object with keys such as ";
    names.resize(most == 1 ? names.size() : std::min(names.size(), mostNamed));
    const auto syntax = newSyntax(Syntax::Kind::record, opening + alternativesText(names));
    syntax->keys = std::move(keys);
    syntax->fewest = fewest;
    syntax->most = most;
    return syntax;
}

SyntaxPtr alternativesSyntax(Syntax::Kind kind, std::vector<SyntaxPtr> parts) {
    const std::string second = kind == Syntax::Kind::ranged ? R"(a {"min", "max"} range)" : parts[1]->words;
    const std::string words = concat(parts[0]->words, ", or ", second);
    return groupSyntax(kind, std::move(parts), words);
}

Key makeKey(std::string name, SyntaxPtr syntax, std::string help,
            std::function<void(const Value&, void*)> read) {
    Key key;
    key.rivalSet = rivalSetOf(name);
    key.name = std::move(name);
    key.syntax = std::move(syntax);
    key.help = std::move(help);
    key.read = std::move(read);
    return key;
}

std::string defaultText(Vec3 value) {
    return concat('[', numberText(value.x), ", ", numberText(value.y), ", ", numberText(value.z), ']');
}

Type<double> number(Span span) {
    const SyntaxPtr syntax = newSyntax(Syntax::Kind::number, "a number", span);
    return {syntax, [syntax](const Value& value) { return readNumber(value, *syntax); }};
}

Type<Vec3> vector(Span span) {
    const SyntaxPtr syntax =
        groupSyntax(Syntax::Kind::list, {number(span).syntax}, "three numbers, [x, y, z]", 3, 3);
    return {
        syntax, [syntax](const Value& value) {
            readLength(value, *syntax);
            const Syntax& part = *syntax->parts[0];
            return Vec3{readNumber(value[0], part), readNumber(value[1], part), readNumber(value[2], part)};
        }};
}

Type<bool> flag() {
    const SyntaxPtr syntax = newSyntax(Syntax::Kind::flag, "true or false");
    return {syntax, [syntax](const Value& value) { return readFlag(value, *syntax); }};
}

Type<std::string> text(std::string words) {
    const auto syntax = newSyntax(Syntax::Kind::text, std::move(words));
    syntax->fewest = 1;
    return {syntax, [syntax](const Value& value) { return std::string(readText(value, *syntax)); }};
}

Type<Path> filePath() {
    return convert(text("the path of a file"), [](const std::string& name, const Value& value) {
        constexpr std::size_t longestPath = 4096;
        if (name.size() > longestPath || name.find('\0') != std::string::npos) {
            value.refuse("no file can have that name");
        }
        const Path path = value.folder() / toPath(withForwardSlashes(name));
        return path == "-" ? "." / path : path; // A lone dash would stand for standard input.
    });
}

Type<Vec3> direction() {
    return convert(vector({-limits::coordinate, limits::coordinate}), [](Vec3 along, const Value& value) {
        if (!std::isnormal(lengthSquared(along))) {
            value.refuse("a direction must not be zero");
        }
        return normalized(along);
    });
}

Type<Json> anything() {
    return {newSyntax(Syntax::Kind::anything, "any value"), [](const Value& value) { return value.json(); }};
}

Type<Ranged<double>> ranged(const Type<double>& type) {
    return rangeOf<Ranged<double>>(
        type, [](Ranged<double>& range, const Value& value) { requireOrder(range.min <= range.max, value); });
}

Type<Ranged<Vec3>> ranged(const Type<Vec3>& type) {
    return rangeOf<Ranged<Vec3>>(type, [](Ranged<Vec3>& range, const Value& value) {
        requireOrder(minEach(range.min, range.max) == range.min, value);
    });
}

Fields<Bounds> regionFields() {
    return {field("min", &Bounds::low, vector(coordinates), "The lowest corner, in the world.").required(),
            field("max", &Bounds::high, vector(coordinates), "The highest corner.").required()};
}

void checkRegion(Bounds& box, const Value& value) {
    requireOrder(minEach(box.low, box.high) == box.low, value);
}

Type<Bounds> region() {
    return record(regionFields(), checkRegion);
}

} // namespace rv::scene
