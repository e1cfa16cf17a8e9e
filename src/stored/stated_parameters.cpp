#include "stored/stated_parameters.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "stored/timeline_json.hpp"

#include <locale>
#include <sstream>

namespace rv {
namespace {

/// In the order of decode::Axes.
constexpr std::array<std::string_view, 4> axisSystemNames{"Right-Handed Y-Up", "Left-Handed Y-Up",
                                                          "Left-Handed Z-Up", "Right-Handed Z-Up"};
constexpr std::string_view axisLetters = "XYZ";

/// Far beyond any bake, and well within a float.
constexpr double largestStatedNumber = 1e12;

float readStatedBound(const JsonValue& value) {
    if (std::abs(value.number()) > largestStatedNumber) {
        value.refuse(concat("no further from 0 than ", largestStatedNumber));
    }
    return static_cast<float>(value.number());
}

/// The number in a line such as "    - _frameCount: 120".
std::optional<double> materialNumber(std::string_view text, const std::string& key, const Path& file) {
    const std::size_t found = text.find(concat(' ', key, ':'));
    if (found == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view rest = text.substr(found + key.size() + 2);
    const std::string line(rest.substr(0, rest.find_first_of("\r\n")));
    std::istringstream stream(line);
    stream.imbue(std::locale::classic());
    double value = 0;
    if (!(stream >> value) || !(std::abs(value) <= largestStatedNumber)) {
        throw Error(Fault::input, concat(file, ": ", key, " is ", quote(line), "; it must be a number"));
    }
    return value;
}

} // namespace

StatedParameters parseLabsData(std::string text, const Path& file) {
    const Json document = parseJson(std::move(text), file);
    const JsonValue data(document.is_array() && !document.empty() ? document.front() : document, file);
    if (const JsonValue type = data["VAT Type"];
        type.present() && !lowerCase(type.text()).starts_with("rigid")) {
        type.refuse("\"Rigidbody\", the one kind of VAT that rigidvat reads");
    }
    StatedParameters stated;
    if (const JsonValue axes = data["Axis System"]; axes.present()) {
        stated.axes = static_cast<decode::Axes>(axes.choice(axisSystemNames));
    }
    if (const JsonValue frames = data["Frame Count"]; frames.present()) {
        stated.frames = static_cast<std::uint32_t>(frames.whole(1, limits::frames));
        stated.takes = readTakes(data, *stated.frames);
        stated.clips = readClips(data, stated.takes, *stated.frames);
    }
    if (const JsonValue fps = data["Houdini FPS"]; fps.present()) {
        stated.fps = fps.positive();
    }
    if (data["Bound Max X"].present()) {
        decode::Box box;
        for (int axis = 0; axis < 3; ++axis) {
            box.low[axis] = readStatedBound(data[concat("Bound Min ", axisLetters[axis])]);
            box.high[axis] = readStatedBound(data[concat("Bound Max ", axisLetters[axis])]);
        }
        stated.bounds = decode::toMeshAxes(box, stated.axes.value_or(decode::Axes::source));
    }
    return stated;
}

StatedParameters parseUnityMaterial(std::string_view text, const Path& file) {
    StatedParameters stated{decode::Axes::unity};
    if (const auto frames = materialNumber(text, "_frameCount", file)) {
        if (*frames < 1 || *frames > limits::frames || *frames != std::floor(*frames)) {
            throw Error(Fault::input, concat(file, ": _frameCount is ", *frames,
                                             "; it must be a whole number from 1 to ", limits::frames));
        }
        stated.frames = static_cast<std::uint32_t>(*frames);
    }
    if (const auto fps = materialNumber(text, "_houdiniFPS", file); fps && *fps > 0) {
        stated.fps = fps;
    }
    decode::Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto low = materialNumber(text, concat("_boundMin", axisLetters[axis]), file);
        const auto high = materialNumber(text, concat("_boundMax", axisLetters[axis]), file);
        if (!low || !high) {
            return stated;
        }
        box.low[axis] = static_cast<float>(*low);
        box.high[axis] = static_cast<float>(*high);
    }
    stated.bounds = decode::toMeshAxes(box, decode::Axes::unity);
    return stated;
}

} // namespace rv
