#include "scene/json/layers.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <charconv>

namespace rv::scene {
namespace {

constexpr std::string_view pathBreaks = ".[]";

std::vector<std::string_view> splitKeyPath(std::string_view path) {
    std::vector<std::string_view> steps;
    for (std::size_t at = path.find_first_not_of(pathBreaks); at != path.npos;) {
        const std::size_t end = path.find_first_of(pathBreaks, at);
        steps.push_back(path.substr(at, end - at));
        at = path.find_first_not_of(pathBreaks, end);
        if (steps.size() > limits::jsonDepth) {
            throw Error(Fault::input, concat(quote(path), " is more than ", limits::jsonDepth,
                                             " deep, which is the limit"));
        }
    }
    return steps.empty() ? std::vector{path} : steps;
}

std::optional<std::size_t> asListIndex(std::string_view step) {
    std::size_t index = 0;
    const auto result = std::from_chars(step.data(), step.data() + step.size(), index);
    const bool whole = result.ec == std::errc() && result.ptr == step.data() + step.size();
    return whole ? std::optional(index) : std::nullopt;
}

/// Edits a copy of an object's members.
class MemberEditor {
public:
    explicit MemberEditor(const Json& object)
        : keysAreNames_(object.key == "materials" || object.key == "variants") {
        if (object.is(Json::Kind::object)) {
            members_.assign(object.children().begin(), object.children().end());
        }
    }

    void removeRivalsOf(std::string_view key) {
        // These two may stand together, but a layer that brings one in means it in place of the other.
        const auto isMotion = [](std::string_view name) {
            return name == "keyframes" || name == "animation";
        };
        if (isMotion(key) && !keysAreNames_ &&
            std::none_of(members_.begin(), members_.end(),
                         [&](const Json& each) { return each.key == key; })) {
            std::erase_if(members_, [&](const Json& each) { return isMotion(each.key); });
        }
        if (const auto set = rivalSetOf(key); set && !keysAreNames_) {
            std::erase_if(members_,
                          [&](const Json& each) { return each.key != key && rivalSetOf(each.key) == set; });
        }
    }

    /// Replaces a member with `change` of it, once for each key. An absent member is null, and a null result
    /// removes it.
    template <typename Change>
    void edit(std::string_view key, Change change) {
        const auto old =
            std::find_if(members_.begin(), members_.end(), [&](const Json& each) { return each.key == key; });
        Json& member = old != members_.end() ? *old : added_.emplace_back();
        member = change(member);
        member.key = key;
    }

    Json finish(std::uint16_t origin, JsonStore& store) {
        members_.insert(members_.end(), added_.begin(), added_.end());
        std::erase_if(members_, [](const Json& each) { return each.is(Json::Kind::null); });
        return store.makeGroup(Json::Kind::object, members_, origin);
    }

private:
    std::vector<Json> members_, added_;
    bool keysAreNames_;
};

Json mergeJson(const Json& base, const Json& change, JsonStore& store) {
    if (!change.is(Json::Kind::object)) {
        return change;
    }
    MemberEditor editor(base);
    for (const Json& member : change.children()) {
        if (!member.is(Json::Kind::null)) {
            editor.removeRivalsOf(member.key);
        }
    }
    for (const Json& member : change.children()) {
        editor.edit(member.key, [&](const Json& old) { return mergeJson(old, member, store); });
    }
    return editor.finish(change.origin, store);
}

/// The item that `step` picks by its number or its name. The number after the last adds an item.
std::size_t pickItem(std::span<const Json> items, std::string_view step, std::string_view path) {
    const std::string list = quote(path.substr(0, static_cast<std::size_t>(step.data() - path.data()) - 1));
    if (const auto index = asListIndex(step)) {
        if (*index > items.size()) {
            throw Error(Fault::input, concat(quote(path), " cannot be set: ", list, " has ",
                                             countText(items.size(), "item"), ", numbered from 0"));
        }
        return *index;
    }
    const auto named = [step](const Json& item) {
        const Json* name = item.find("name");
        return name != nullptr && name->is(Json::Kind::text) && name->text() == step;
    };
    if (const auto count = std::count_if(items.begin(), items.end(), named); count != 1) {
        throw Error(Fault::input,
                    concat(quote(path), " cannot be set: ", list, " has ", count, " items named ",
                           quote(step), "; pick one by its name or its number, from 0"));
    }
    return static_cast<std::size_t>(std::find_if(items.begin(), items.end(), named) - items.begin());
}

/// `change.key` is the whole path, of which `steps` are left.
Json changeAt(const Json& base, std::span<const std::string_view> steps, const Json& change,
              JsonStore& store) {
    const bool removes = change.is(Json::Kind::null);
    if (steps.empty()) {
        return mergeJson(base, change, store);
    }
    if (removes && base.children().empty()) {
        return base;
    }
    const auto changeRest = [&](const Json& old) { return changeAt(old, steps.subspan(1), change, store); };
    if (base.is(Json::Kind::list) || (base.is(Json::Kind::null) && asListIndex(steps.front()))) {
        std::vector<Json> items(base.children().begin(), base.children().end());
        const std::size_t index = pickItem(items, steps.front(), change.key);
        items.resize(std::max(items.size(), index + 1));
        items[index] = changeRest(items[index]);
        if (items[index].is(Json::Kind::null)) {
            items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
        }
        return store.makeGroup(Json::Kind::list, items,
                               base.is(Json::Kind::null) ? change.origin : base.origin);
    }
    MemberEditor editor(base);
    if (!removes) {
        editor.removeRivalsOf(steps.front());
    }
    editor.edit(steps.front(), changeRest);
    return editor.finish(base.is(Json::Kind::object) ? base.origin : change.origin, store);
}

Json overrideValue(std::string_view path, std::string_view text, std::uint16_t origin, JsonStore& store) {
    if (text.starts_with('[') || text.starts_with('{') || text.starts_with('"')) {
        return parseJson(std::string(text), origin, store);
    }
    const bool looksNumeric = !text.empty() && text.find_first_not_of("0123456789+-.eE, ") == text.npos;
    const bool isWord = text == "true" || text == "false" || text == "null";
    if (text == "null" || (splitKeyPath(path).back() != "name" && (looksNumeric || isWord))) {
        try {
            const bool list = text.find(',') != text.npos;
            return parseJson(list ? concat('[', text, ']') : std::string(text), origin, store);
        } catch (const Error&) {
            return store.makeText(text, origin); // The key's own check says what it wants instead.
        }
    }
    return store.makeText(text, origin);
}

} // namespace

std::optional<std::size_t> rivalSetOf(std::string_view key) {
    static const std::vector<std::vector<std::string_view>> sets{
        {"box", "sphere", "cylinder", "capsule", "hull", "rock", "mesh"},
        {"mass", "density"},
        {"orientation", "rotation_degrees"},
        {"angular_velocity", "body_angular_velocity"},
        {"grid", "scatter", "path"},
        {"pieces", "size"},
        {"impact", "grain", "radial", "seeds"}};
    for (std::size_t set = 0; set < sets.size(); ++set) {
        if (std::find(sets[set].begin(), sets[set].end(), key) != sets[set].end()) {
            return set;
        }
    }
    return std::nullopt;
}

Json applyChanges(const Json& scene, const Json& changes, JsonStore& store) {
    std::vector<Json> plain, paths;
    for (const Json& change : changes.children()) {
        (headOfPath(change.key) == change.key ? plain : paths).push_back(change);
    }
    Json result = mergeJson(scene, store.makeGroup(Json::Kind::object, plain, changes.origin), store);
    for (const Json& change : paths) {
        result = changeAt(result, splitKeyPath(change.key), change, store);
    }
    return result;
}

std::string_view headOfPath(std::string_view path) {
    return path.substr(0, path.find_first_of(pathBreaks));
}

Json parseOverride(std::string_view text, std::uint16_t origin, JsonStore& store) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos || headOfPath(text.substr(0, equals)).empty()) {
        throw Error(Fault::input, "it must be key.path=value, as in output.target=unity");
    }
    const std::string_view path = store.keep(text.substr(0, equals));
    Json change = overrideValue(path, text.substr(equals + 1), origin, store);
    change.key = path;
    return store.makeGroup(Json::Kind::object, {&change, 1}, origin);
}

} // namespace rv::scene
