// The vocabulary in which keys are declared. A Type joins a Syntax to the C++ value that it reads as, and a
// Field joins a key to a member of a struct, whose initial value is the key's default.
#pragma once

#include "core/limits.hpp"
#include "scene/keys/syntax.hpp"
#include "scene/ranged.hpp"

#include <map>
#include <utility>

namespace rv::scene {

template <typename T>
struct Type {
    SyntaxPtr syntax;
    std::function<T(const Value&)> read;
};

SyntaxPtr wholeSyntax(Span span);
SyntaxPtr choiceSyntax(std::span<const std::string_view> names);
SyntaxPtr groupSyntax(Syntax::Kind kind, std::vector<SyntaxPtr> parts, std::string words,
                      std::size_t fewest = 0, std::size_t most = SIZE_MAX);
SyntaxPtr recordSyntax(std::vector<Key> keys, std::size_t fewest = 0, std::size_t most = SIZE_MAX);
/// `kind` is either or ranged.
SyntaxPtr alternativesSyntax(Syntax::Kind kind, std::vector<SyntaxPtr> parts);

Type<double> number(Span span);
Type<Vec3> vector(Span span);
Type<bool> flag();
/// Not empty.
Type<std::string> text(std::string words);
/// Relative to the file that states it, with either kind of slash.
Type<Path> filePath();
Type<Vec3> direction();
Type<Json> anything();
Type<Ranged<double>> ranged(const Type<double>& type);
Type<Ranged<Vec3>> ranged(const Type<Vec3>& type);
/// `{"min": [...], "max": [...]}`.
Type<Bounds> region();

inline constexpr Span coordinates{-limits::coordinate, limits::coordinate, "m"};
inline constexpr Span sizes{1e-6, limits::coordinate, "m"};
inline constexpr Span distances{0, limits::coordinate, "m"};
inline constexpr Span times{0, 1e9, "s"};
inline constexpr Span velocities{-1e6, 1e6, "m/s"};
inline constexpr Span seeds{0, 0x1p53 - 1};

template <typename T = std::uint32_t>
Type<T> whole(Span span) {
    const SyntaxPtr syntax = wholeSyntax(span);
    return {syntax, [syntax](const Value& value) { return static_cast<T>(readNumber(value, *syntax)); }};
}

/// `names` are in the order of the enum.
template <typename Enum>
Type<Enum> choice(const std::vector<std::string_view>& names) {
    const SyntaxPtr syntax = choiceSyntax(names);
    return {syntax, [syntax](const Value& value) { return static_cast<Enum>(readChoice(value, *syntax)); }};
}

/// Reads as `type` does and hands the result, and the Value if it wants one to refuse, to `change`.
template <typename T, typename Change>
auto convert(Type<T> type, Change change) {
    const auto read = [inner = std::move(type.read), change](const Value& value) {
        if constexpr (std::is_invocable_v<Change, T, const Value&>) {
            return change(inner(value), value);
        } else {
            return change(inner(value));
        }
    };
    return Type<std::invoke_result_t<decltype(read), const Value&>>{type.syntax, read};
}

template <typename T>
Type<std::vector<T>> list(Type<T> item, std::string words, std::size_t fewest = 0,
                          std::size_t most = SIZE_MAX) {
    const SyntaxPtr syntax = groupSyntax(Syntax::Kind::list, {item.syntax}, std::move(words), fewest, most);
    return {syntax, [syntax, read = std::move(item.read)](const Value& value) {
                const std::size_t length = readLength(value, *syntax);
                std::vector<T> items;
                for (std::size_t i = 0; i < length; ++i) {
                    items.push_back(read(value[i]));
                    items.reserve(length); // Only now, so that a long list of nonsense takes no memory.
                }
                return items;
            }};
}

template <typename A, typename B>
Type<std::pair<A, B>> pair(Type<A> first, Type<B> second, std::string words) {
    const SyntaxPtr syntax =
        groupSyntax(Syntax::Kind::pair, {first.syntax, second.syntax}, std::move(words), 2, 2);
    return {syntax, [syntax, first, second](const Value& value) {
                readLength(value, *syntax);
                return std::pair<A, B>{first.read(value[0]), second.read(value[1])};
            }};
}

/// An object whose keys are names of the user's choosing.
template <typename T>
Type<std::map<std::string, T>> named(Type<T> item, std::string words) {
    const SyntaxPtr syntax = groupSyntax(Syntax::Kind::map, {item.syntax}, std::move(words));
    return {syntax, [syntax, item](const Value& value) {
                std::map<std::string, T> items;
                for (std::size_t i = 0, length = readLength(value, *syntax); i < length; ++i) {
                    items.emplace(value[i].json().key, item.read(value[i]));
                }
                return items;
            }};
}

/// One of two forms, told apart by their look.
template <typename T>
Type<T> either(Type<T> a, Type<T> b, Syntax::Kind kind = Syntax::Kind::either) {
    const SyntaxPtr syntax = alternativesSyntax(kind, {a.syntax, b.syntax});
    return {syntax, [syntax, first = std::move(a.read), second = std::move(b.read)](const Value& value) {
                return readAlternative(value, *syntax) == 0 ? first(value) : second(value);
            }};
}

template <typename T>
Type<std::vector<T>> oneOrMore(Type<T> item, std::string words, std::size_t most) {
    return either(convert(item, [](T one) { return std::vector<T>{std::move(one)}; }),
                  list(item, std::move(words), 0, most));
}

/// For what is large and seldom given.
template <typename T>
Type<std::shared_ptr<const T>> shared(Type<T> type) {
    return convert(std::move(type), [](T value) { return std::make_shared<const T>(std::move(value)); });
}

template <typename Owner>
struct Field {
    Key key;

    Field required() && {
        key.required = true;
        key.fallback.clear();
        return std::move(*this);
    }

    /// Where the member's initial value cannot say it.
    Field byDefault(std::string json) && {
        key.fallback = std::move(json);
        return std::move(*this);
    }
};

template <typename Owner>
using Fields = std::vector<Field<Owner>>;

/// The two halves of `region`, for a box that has more keys.
Fields<Bounds> regionFields();
void checkRegion(Bounds& box, const Value& value);

std::string defaultText(Vec3 value);

template <typename T>
std::string defaultText(const T& value, const Syntax& syntax) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_enum_v<T>) {
        return quote(syntax.choices.at(static_cast<std::size_t>(value)));
    } else if constexpr (std::is_arithmetic_v<T>) {
        const auto size = static_cast<double>(value);
        return size < syntax.span.low ? "" : numberText(size); // A 0 out of range stands for "not given".
    } else if constexpr (std::is_same_v<T, Vec3>) {
        return defaultText(value);
    } else if constexpr (std::is_same_v<T, Ranged<double>> || std::is_same_v<T, Ranged<Vec3>>) {
        return defaultText(value.min, *syntax.parts[0]);
    } else {
        return {};
    }
}

Key makeKey(std::string name, SyntaxPtr syntax, std::string help,
            std::function<void(const Value&, void*)> read);

template <typename Owner, typename Member, typename T>
Field<Owner> field(std::string name, Member Owner::*member, Type<T> type, std::string help) {
    Key key = makeKey(std::move(name), type.syntax, std::move(help),
                      [member, read = std::move(type.read)](const Value& value, void* owner) {
                          static_cast<Owner*>(owner)->*member = read(value);
                      });
    static const Owner initial{};
    key.fallback = defaultText(initial.*member, *type.syntax);
    return {std::move(key)};
}

/// Adds the keys of a member struct to those of its owner, on the same level.
template <typename Owner, typename Part>
void addFields(Fields<Owner>& fields, Part Owner::*member, Fields<Part> more) {
    for (Field<Part>& each : more) {
        each.key.read = [member, read = std::move(each.key.read)](const Value& value, void* owner) {
            read(value, &(static_cast<Owner*>(owner)->*member));
        };
        fields.push_back({std::move(each.key)});
    }
}

template <typename Owner>
void addFields(Fields<Owner>& fields, const Fields<Owner>& more) {
    fields.insert(fields.end(), more.begin(), more.end());
}

/// `finish` checks what no one key can, once all are read.
template <typename Owner>
Type<Owner> record(Fields<Owner> fields, void (*finish)(Owner&, const Value&) = nullptr,
                   std::size_t fewest = 0, std::size_t most = SIZE_MAX) {
    std::vector<Key> keys;
    for (Field<Owner>& each : fields) {
        keys.push_back(std::move(each.key));
    }
    const SyntaxPtr syntax = recordSyntax(std::move(keys), fewest, most);
    return {syntax, [syntax, finish](const Value& value) {
                Owner owner{};
                readRecord(value, *syntax, &owner);
                if (finish != nullptr) {
                    finish(owner, value);
                }
                return owner;
            }};
}

/// A value of `type` or a `{"min", "max"}` of two, as a Range with those members.
template <typename Range, typename T>
Type<Range> rangeOf(const Type<T>& type, void (*finish)(Range&, const Value&) = nullptr) {
    return either(convert(type,
                          [](const T& value) {
                              return Range{value, value};
                          }),
                  record<Range>({field("min", &Range::min, type, "One end of the range.").required(),
                                 field("max", &Range::max, type, "The other end.").required()},
                                finish),
                  Syntax::Kind::ranged);
}

} // namespace rv::scene
