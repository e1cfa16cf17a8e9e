#include "scene/keys/syntax.hpp"

#include <algorithm>
#include <cmath>

namespace rv::scene {
namespace {

[[noreturn]] void refuseWithNote(const Value& value, const Syntax& syntax, const std::string& wanted) {
    const Span& span = syntax.span;
    const std::string note = concat(span.unit, span.unit.empty() || span.hint.empty() ? "" : ", ", span.hint);
    value.refuse(concat("it must be ", wanted, note.empty() ? "" : concat(" (", note, ')')));
}

/// Scripts often write numbers and flags as text.
std::string wantedKind(const Json& json, const Syntax& syntax) {
    const std::string_view text = json.is(Json::Kind::text) ? json.text() : "";
    const bool quoted = text == "true" || text == "false" ||
                        (!text.empty() && text.find_first_not_of("0123456789.-") == text.npos);
    return quoted ? syntax.words + ", without quotes" : syntax.words;
}

void requireKind(const Value& value, const Syntax& syntax, Json::Kind kind) {
    if (!value.json().is(kind)) {
        refuseWithNote(value, syntax, wantedKind(value.json(), syntax));
    }
}

std::string bareChoice(std::string_view text) {
    std::string bare = lowerCase(text);
    std::erase_if(
        bare, [](char letter) { return letter == '_' || letter == '-' || letter == ' ' || letter == '.'; });
    return bare;
}

std::vector<Key>::const_iterator findKey(const Syntax& record, std::string_view name) {
    return std::find_if(record.keys.begin(), record.keys.end(),
                        [name](const Key& key) { return key.name == name; });
}

enum class Likeness : std::uint8_t { none, kind, inside };

Likeness likeness(const Json& json, const Syntax& syntax) {
    const auto ifKind = [&json](Json::Kind kind) {
        return json.is(kind) ? Likeness::inside : Likeness::none;
    };
    switch (syntax.kind) {
    case Syntax::Kind::number:
    case Syntax::Kind::whole:
        return ifKind(Json::Kind::number);
    case Syntax::Kind::flag:
        return ifKind(Json::Kind::flag);
    case Syntax::Kind::text:
    case Syntax::Kind::choice:
        return ifKind(Json::Kind::text);
    case Syntax::Kind::map:
        return ifKind(Json::Kind::object);
    case Syntax::Kind::list:
    case Syntax::Kind::pair:
        if (!json.is(Json::Kind::list)) {
            return Likeness::none;
        }
        return json.size == 0 ? Likeness::kind
                              : std::max(Likeness::kind, likeness(*json.first, *syntax.parts[0]));
    case Syntax::Kind::record:
        if (!json.is(Json::Kind::object)) {
            return Likeness::none;
        }
        return json.size > 0 && findKey(syntax, json.first->key) != syntax.keys.end() ? Likeness::inside
                                                                                      : Likeness::kind;
    case Syntax::Kind::either:
    case Syntax::Kind::ranged: {
        Likeness best = Likeness::none;
        for (std::size_t i = 0; i < syntax.parts.size() && best != Likeness::inside; ++i) {
            best = std::max(best, likeness(json, *syntax.parts[i]));
        }
        return best;
    }
    case Syntax::Kind::anything:
        break;
    }
    return Likeness::inside;
}

[[noreturn]] void refuseUnknownKey(const Value& member, const Syntax& record) {
    std::vector<std::string_view> names;
    for (const Key& key : record.keys) {
        names.emplace_back(key.name);
    }
    const std::string_view name = member.json().key;
    // A key that belongs one level down, such as `target` beside `output`, is a commoner slip than a typo.
    for (const Key& key : record.keys) {
        const Syntax& inner =
            key.syntax->kind == Syntax::Kind::either ? *key.syntax->parts.back() : *key.syntax;
        if (findKey(inner, name) != inner.keys.end() && suggestion(name, names).starts_with("use")) {
            member.fail(concat("is not a known key; did you mean ", quote(concat(key.name, '.', name)), '?'));
        }
    }
    member.fail("is not a known key; " + suggestion(name, names));
}

[[noreturn]] void refuseRivals(const Value& value, const Syntax& record, const Key& second) {
    const auto first = std::find_if(record.keys.begin(), record.keys.end(), [&](const Key& key) {
        return &key != &second && key.rivalSet == second.rivalSet && value.has(key.name);
    });
    value.fail(concat("has both ", quote(first->name), " and ", quote(second.name), "; keep one of them"));
}

} // namespace

double readNumber(const Value& value, const Syntax& syntax) {
    requireKind(value, syntax, Json::Kind::number);
    const double number = value.json().number;
    const Span& span = syntax.span;
    const bool whole = syntax.kind == Syntax::Kind::whole;
    if (number < span.low) {
        const bool notPositive = !whole && number <= 0 && span.low > 0 && span.low < 1;
        refuseWithNote(value, syntax, notPositive ? "above 0" : "at least " + numberText(span.low));
    }
    if (number > span.high) {
        refuseWithNote(value, syntax, "at most " + numberText(span.high) + ", which is the limit");
    }
    if (whole && number != std::floor(number)) {
        refuseWithNote(value, syntax, "a whole number");
    }
    return number + 0.0; // Turns -0 into 0, so that it cannot change the bytes of a bake.
}

bool readFlag(const Value& value, const Syntax& syntax) {
    requireKind(value, syntax, Json::Kind::flag);
    return value.json().number != 0;
}

std::string_view readText(const Value& value, const Syntax& syntax) {
    requireKind(value, syntax, Json::Kind::text);
    if (value.json().size < syntax.fewest) {
        value.refuse("it must be " + syntax.words);
    }
    return value.json().text();
}

std::size_t readChoice(const Value& value, const Syntax& syntax) {
    const std::string word = bareChoice(readText(value, syntax));
    for (std::size_t i = 0; i < syntax.choices.size(); ++i) {
        if (bareChoice(syntax.choices[i]) == word) {
            return i;
        }
    }
    const std::string advice = suggestion(value.json().text(), syntax.choices);
    value.refuse(concat("it must be ", syntax.words, advice.starts_with("use") ? "" : "; " + advice));
}

std::size_t readLength(const Value& value, const Syntax& syntax) {
    requireKind(value, syntax, syntax.kind == Syntax::Kind::map ? Json::Kind::object : Json::Kind::list);
    const std::size_t length = value.json().size;
    if (length == 0 && syntax.fewest == 1) {
        value.refuse(concat("it must be ", syntax.words, ", with at least one"));
    }
    if (length < syntax.fewest || (length > syntax.most && syntax.most <= syntax.fewest + 1)) {
        value.refuse("it must be " + syntax.words);
    }
    if (length > syntax.most) {
        value.fail(concat("has ", length, " items; the limit is ", syntax.most));
    }
    return length;
}

void readRecord(const Value& value, const Syntax& syntax, void* owner) {
    requireKind(value, syntax, Json::Kind::object);
    std::uint32_t rivalsSeen = 0;
    for (std::size_t i = 0; i < value.json().size; ++i) {
        const Value member = value[i];
        const auto key = findKey(syntax, member.json().key);
        if (key == syntax.keys.end()) {
            refuseUnknownKey(member, syntax);
        }
        const std::uint32_t rivals = key->rivalSet ? 1U << *key->rivalSet : 0;
        if ((rivalsSeen & rivals) != 0) {
            refuseRivals(value, syntax, *key);
        }
        rivalsSeen |= rivals;
        key->read(member, owner);
    }
    for (const Key& key : syntax.keys) {
        if (key.required && !value.has(key.name)) {
            value.fail(concat("needs the key ", quote(key.name), ", ", key.syntax->words, ". ", key.help));
        }
    }
    if (value.json().size < syntax.fewest || value.json().size > syntax.most) {
        value.refuse("it must be " + syntax.words);
    }
}

std::size_t readAlternative(const Value& value, const Syntax& syntax) {
    Likeness best = Likeness::none;
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < syntax.parts.size() && best != Likeness::inside; ++i) {
        if (const Likeness each = likeness(value.json(), *syntax.parts[i]); each > best) {
            best = each;
            chosen = i;
        }
    }
    if (best == Likeness::none) {
        refuseWithNote(value, *syntax.parts[0], wantedKind(value.json(), syntax));
    }
    return chosen;
}

} // namespace rv::scene
