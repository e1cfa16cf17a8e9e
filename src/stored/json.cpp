#include "stored/json.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/files.hpp"

namespace rv {
namespace {

/// An ordered object finds its keys by walking them, so a huge one would take quadratic time to read.
constexpr std::size_t mostKeysInAnObject = 256;

/// Looks at the brackets alone, before any memory is taken for what they hold.
void refuseAbsurdJson(std::string_view text, const Path& file) {
    std::vector<std::size_t> keys{0};
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (inString) {
            i += letter == '\\' ? 1 : 0;
            inString = letter != '"';
        } else if (letter == '"') {
            inString = true;
        } else if (letter == '{' || letter == '[') {
            keys.push_back(0);
        } else if ((letter == '}' || letter == ']') && keys.size() > 1) {
            keys.pop_back();
        } else if (letter == ':' && ++keys.back() > mostKeysInAnObject) {
            throw Error(Fault::input,
                        concat(file, ": an object has more keys than the limit of ", mostKeysInAnObject));
        }
        if (keys.size() > limits::jsonDepth + 1) {
            throw Error(Fault::input,
                        concat(file, " is nested deeper than the limit of ", limits::jsonDepth));
        }
    }
}

std::string describeJson(const Json* value) {
    if (value == nullptr) {
        return "missing";
    }
    if (value->is_string()) {
        return quote(value->get_ref<const std::string&>());
    }
    if (value->is_array()) {
        return "a list of " + countText(value->size(), "item");
    }
    return value->is_object() ? "an object" : jsonText(*value);
}

} // namespace

std::string jsonText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json boundsJson(const Bounds& bounds) {
    return {{"min", {bounds.low.x, bounds.low.y, bounds.low.z}},
            {"max", {bounds.high.x, bounds.high.y, bounds.high.z}}};
}

Json parseJson(std::string text, const Path& file) {
    text = decodeText(std::move(text), file);
    refuseAbsurdJson(text, file);
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        throw Error(Fault::input, concat(file, " is damaged: it stops being JSON at byte ", error.byte));
    } catch (const Json::out_of_range&) {
        throw Error(Fault::input, concat(file, " is damaged: it holds a number too large to read"));
    }
}

JsonValue JsonValue::operator[](std::string_view key) const {
    if (!present() || !value_->is_object()) {
        refuse("an object");
    }
    const auto found = value_->find(std::string(key));
    return {found == value_->end() ? nullptr : &*found, file_,
            concat(place_, place_.empty() ? "" : ".", key)};
}

std::vector<JsonValue> JsonValue::items() const {
    if (!present() || !value_->is_array()) {
        refuse("a list");
    }
    std::vector<JsonValue> list;
    for (const Json& item : *value_) {
        list.push_back({&item, file_, concat(place_, '[', list.size(), ']')});
    }
    return list;
}

std::vector<std::string> JsonValue::keys() const {
    if (value_ == nullptr || !value_->is_object()) {
        refuse("an object");
    }
    std::vector<std::string> names;
    for (const auto& member : value_->items()) {
        names.push_back(member.key());
    }
    return names;
}

std::string JsonValue::text() const {
    if (!present() || !value_->is_string()) {
        refuse("text");
    }
    return value_->get<std::string>();
}

std::vector<std::string> JsonValue::texts() const {
    std::vector<std::string> list;
    for (const JsonValue& item : items()) {
        list.push_back(item.text());
    }
    return list;
}

std::size_t JsonValue::choice(std::span<const std::string_view> names) const {
    const std::string name = text();
    std::string wanted = "one of";
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) {
            return i;
        }
        wanted += concat(i == 0 ? " " : ", ", names[i]);
    }
    refuse(wanted);
}

bool JsonValue::flag() const {
    if (!present() || !(value_->is_boolean() || *value_ == 0 || *value_ == 1)) {
        refuse("true or false");
    }
    return value_->is_boolean() ? value_->get<bool>() : *value_ == 1;
}

double JsonValue::number(double least) const {
    if (!present() || !value_->is_number() || value_->get<double>() < least) {
        refuse(least == -infinity ? "a number" : concat("a number, ", least, " or more"));
    }
    return value_->get<double>();
}

double JsonValue::positive() const {
    if (number() <= 0) {
        refuse("above 0");
    }
    return number();
}

std::uint64_t JsonValue::whole(std::uint64_t least, std::uint64_t most) const {
    const double value = number();
    if (value_->is_number_unsigned() || (value >= 0 && value < 0x1p64 && value == std::floor(value))) {
        const auto result = value_->get<std::uint64_t>();
        if (result >= least && result <= most) {
            return result;
        }
    }
    refuse(most == ~0ULL ? concat("a whole number, ", least, " or more")
                         : concat("a whole number from ", least, " to ", most));
}

void JsonValue::refuse(std::string_view wanted) const {
    throw Error(Fault::input, concat(*file_, ": ", place_.empty() ? "the whole file" : place_, " is ",
                                     describeJson(value_), "; it must be ", wanted));
}

} // namespace rv
