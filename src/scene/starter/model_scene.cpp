#include "scene/starter/model_scene.hpp"

#include "scene/materials.hpp"
#include "scene/starter/survey.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace rv {
namespace scene {
namespace {

constexpr double earthGravity = 9.81;
constexpr double cueTime = 0.3; ///< s for which the model is seen whole.
/// A bond's strength, over the pressure under a column as high as the model is long. It bears its weight, and
/// yields to a blast that throws it by its own size, at every scale.
constexpr double strengthPerWeight = 12;
constexpr std::size_t mostStarterRules = 100;

/// Three digits are plenty to read and to change.
std::string roundText(double value) {
    double unit = 1e-9;
    while (std::abs(value) > 1000 * unit) {
        unit *= 10;
    }
    return toText(std::round(value / unit) * unit + 0.0);
}

/// To a thousandth of `size`, and never downwards, so that nothing starts in the ground.
std::string placeInScene(Vec3 place, double size) {
    double perMetre = 1;
    while (size * perMetre < 1000) {
        perMetre *= 10;
    }
    const auto text = [perMetre](double value) {
        return exactText(std::ceil(value * perMetre - 1e-3) / perMetre + 0.0);
    };
    return concat('[', text(place.x), ", ", text(place.y), ", ", text(place.z), ']');
}

/// Safe in a comment too, since it is on one line.
std::string asJsonText(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Wood, stone and clay have a colour of their own under any paint.
std::string insideColorOf(const Survey::Slot& slot) {
    const std::array<std::pair<std::string_view, const char*>, 7> colors{{{"brick", "#b0684a"},
                                                                          {"ceramic", "#e6dccb"},
                                                                          {"concrete", "#b5b0a8"},
                                                                          {"glass", "#a9cfc2"},
                                                                          {"ice", "#d8ecf5"},
                                                                          {"stone", "#aaa69e"},
                                                                          {"wood", "#dcb883"}}};
    for (const auto& [material, color] : colors) {
        if (material == slot.guess.material) {
            return quote(color);
        }
    }
    const Color own = slot.material.baseColor;
    return slot.material.shading().map(MapRole::baseColor)
               ? quote("#9a9a9a")
               : concat('[', roundText(own.r), ", ", roundText(own.g), ", ", roundText(own.b), ']');
}

class ModelSceneWriter {
public:
    explicit ModelSceneWriter(const Survey& survey)
        : survey_(survey), size_(survey.bounds.size()), span_(largest(size_)),
          thinAxis_(size_.x < size_.z ? 0 : 2), shift_{-survey.bounds.center().x, -survey.bounds.low.y,
                                                       -survey.bounds.center().z} {
        // Any more slender, and it is a post.
        isWall_ = size_[thinAxis_] < 0.4 * std::min(size_.y, size_[2 - thinAxis_]) &&
                  size_[2 - thinAxis_] > 0.4 * size_.y && survey.slots.front().guess.material != "steel" &&
                  survey.slots.front().guess.material != "plastic";
    }

    std::string text(const std::string& path) const {
        const double settled = std::ceil(2 * (1.5 + 6 * std::sqrt(span_ / earthGravity))) / 2;
        // Small shards spin fast, and every player follows a quarter of a turn a frame. Chips would need
        // twice this.
        const long fps = span_ < 1.5 ? 120 : (span_ < 6 ? 60 : 30);
        return concat("// ", sizeText(), R"(. It stands on the ground until a blast breaks it.
// Bake it with: rigidvat bake THIS_FILE -o out --preview
{
  "version": 1,
  "frames": )",
                      std::lround(settled * static_cast<double>(fps)) + 2, R"(,
  "fps": )",
                      fps, R"(,
  "seed": 1, // Another gives other pieces.
  "settle_by": )",
                      settled, R"(,
  "ground": {"material": "stone"},
  "bodies": [
    {
      "name": "prop",
      "shape": {"mesh": )",
                      asJsonText(path), "},\n", choiceLine("units", survey_.units),
                      choiceLine("up_axis", survey_.upAxis), bodyLines(), rulesLines(), "    }\n  ],\n",
                      blastLines(),
                      R"(  // The target is touchdesigner, unity, unreal, godot or threejs.
  "output": {"target": "touchdesigner"}
}
)");
    }

    std::string guesses() const {
        std::set<std::string_view> materials;
        std::string list;
        for (const Survey::Slot& slot : survey_.slots) {
            if (slot.leadsPart && materials.insert(slot.guess.material).second) {
                list += concat(list.empty() ? "" : ", ", slot.guess.material);
            }
        }
        const std::string& up = survey_.upAxis.value;
        return concat(sizeText(), " (units ", survey_.units.value, up.empty() ? "" : ", up axis ", up,
                      "), and taken to be of ", list);
    }

private:
    std::string sizeText() const {
        return concat("The model is ", roundText(size_.x), " m wide, ", roundText(size_.y), " m high and ",
                      roundText(size_.z), " m deep");
    }

    static std::string choiceLine(const char* key, const Survey::Choice& choice) {
        return concat("      ", choice.value.empty() ? "" : concat(quote(key), ": ", choice.value, ", "),
                      "// ", choice.reason, ".\n");
    }

    /// Where the blast does most, in the world.
    Vec3 struckPlace() const {
        Vec3 place = survey_.center + shift_;
        place.y *= isWall_ ? 1 : 0.5;
        return place;
    }

    std::string strengthText(const Survey::Slot& slot) const {
        const auto named = std::find_if(builtInMaterials.begin(), builtInMaterials.end(),
                                        [&](const auto& each) { return each.name == slot.guess.material; });
        return roundText(strengthPerWeight * named->substance.density * earthGravity * span_);
    }

    /// How one material breaks: the keys of `fracture` that differ between them.
    std::string cutText(const Survey::Slot& slot) const {
        const std::string_view material = slot.guess.material;
        const std::string place = placeInScene(struckPlace() - shift_, span_);
        std::string pattern =
            concat(R"("impact": {"position": )", place, R"(, "radius": )", roundText(0.4 * span_), '}');
        if (material == "wood") {
            return R"("inside_color": )" + insideColorOf(slot); // `natural` finds the grain of each plank.
        }
        if (material == "glass" && (isWall_ || &slot != &survey_.slots.front())) {
            pattern = R"("radial": {})";
        }
        return concat(pattern, R"(, "inside_color": )", insideColorOf(slot));
    }

    bool hasRules() const {
        return std::any_of(survey_.slots.begin(), survey_.slots.end(),
                           [](const Survey::Slot& slot) { return isNameable(slot); });
    }

    static bool isNameable(const Survey::Slot& slot) {
        constexpr std::size_t longest = 1000;
        const std::string& name = slot.material.name;
        return slot.leadsPart && !name.empty() && name.size() <= longest;
    }

    std::string bodyLines() const {
        const Survey::Slot& main = survey_.slots.front();
        // What a rule sets for every part would do nothing here, and only mislead.
        const bool isRuled =
            survey_.slots.size() <= mostStarterRules &&
            std::all_of(survey_.slots.begin(), survey_.slots.end(),
                        [](const Survey::Slot& slot) { return !slot.leadsPart || isNameable(slot); });
        std::string lines = concat(R"(      "position": )", placeInScene(shift_, span_), ",\n",
                                   R"(      "release": )", cueTime, ",\n");
        lines += survey_.byIslands ? "      \"parts\": \"islands\",\n" : "";
        if (!isRuled) {
            lines += concat(R"(      "material": )", quote(main.guess.material), ", // Guessed from ",
                            main.guess.reason, ".\n");
        }
        lines += concat(R"(      "fracture": {"pieces": )", isWall_ ? 120 : 80,
                        R"(, "natural": true, "rough": true)", isRuled ? "" : ", " + cutText(main));
        if (survey_.isSolidVessel) {
            lines += concat(R"(, "thickness": )", roundText(0.05 * smallest(size_)),
                            "}, // By its name, it is hollow.\n");
        } else {
            lines += "},\n";
        }
        lines += concat(R"(      "bonds": {"hold_until": )", cueTime,
                        isRuled ? "" : R"(, "strength": )" + strengthText(main), "},\n");
        if (isWall_) {
            lines += concat(R"(      "anchors": [{"min": )", placeInScene(Vec3{-1, -1, -1} * span_, span_),
                            R"(, "max": )", placeInScene(Vec3{1, 0.005, 1} * span_, span_),
                            "}], // Its footing stays.\n");
        }
        return concat(lines, R"(      "debris": {"count": 600})", hasRules() ? ",\n" : "\n");
    }

    std::string rulesLines() const {
        if (!hasRules()) {
            return {};
        }
        std::string lines =
            "      // A lower strength (Pa) gives more and smaller chunks.\n      \"rules\": [\n";
        const std::span<const Survey::Slot> slots =
            std::span(survey_.slots).first(std::min(survey_.slots.size(), mostStarterRules));
        for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
            const std::string name = asJsonText(slot->material.name);
            if (!isNameable(*slot)) {
                lines +=
                    concat("        // No part is mostly of ", name, ", so it breaks with what it is on.\n");
                continue;
            }
            const bool isFitting = slot->guess.material == "steel" && slots.front().guess.material != "steel";
            lines += concat(R"(        {"slot": )", name, R"(, "material": )", quote(slot->guess.material),
                            ", // Guessed from ", slot->guess.reason, ".\n",
                            R"(         "bonds": {"strength": )", strengthText(*slot), R"(}, "fracture": )",
                            isFitting ? "false" : concat('{', cutText(*slot), '}'),
                            std::any_of(slot + 1, slots.end(), isNameable) ? "},\n" : "}\n");
        }
        return lines + "      ]\n";
    }

    /// A wall is blown through from behind. Anything else bursts from low inside.
    std::string blastLines() const {
        Vec3 place = struckPlace(), lean{0, 0.5, 0};
        // What is flat or slender lies nearer to the blast, and so needs less.
        const double bulk = std::sqrt(span_ * (size_.x + size_.y + size_.z - span_) / 2);
        const double speed = 1.6 * std::sqrt(earthGravity * std::max(bulk, span_ / 3));
        double radius = 0.9 * span_;
        if (isWall_) {
            lean = {0, 0.2, 0};
            lean[thinAxis_] = 1;
            place[thinAxis_] -= size_[thinAxis_] / 2;
            radius = 0.5 * std::min(size_.y, size_[2 - thinAxis_]) + size_[thinAxis_] / 2;
        }
        return concat(R"(  "forces": [
    {"blast": {"time": )",
                      cueTime, R"(, "position": )", placeInScene(place, span_), R"(, "radius": )",
                      roundText(radius), R"(, "speed": )", roundText(speed), ",\n",
                      R"(               "direction": )", placeInScene(lean, 100), R"(, "spin": )",
                      roundText(std::min(20.0, 3 * speed / span_)), R"(, "jitter": 0.3}})", "\n  ],\n");
    }

    const Survey& survey_;
    Vec3 size_;    ///< m
    double span_;  ///< m. The longest side.
    int thinAxis_; ///< Of the two level ones.
    Vec3 shift_;   ///< Sets it on the ground, over the origin.
    bool isWall_ = false;
};

} // namespace
} // namespace scene

ModelScene sceneForModel(const Path& model, const Path& folder) {
    const scene::Survey survey = scene::surveyModel(model);
    // Side files are looked for beside the name that is given, so a link to the model itself is not followed.
    std::error_code unknown;
    const Path home = std::filesystem::absolute(model, unknown).parent_path();
    const Path way =
        std::filesystem::proximate(home, std::filesystem::absolute(folder / ".", unknown), unknown);
    const scene::ModelSceneWriter writer(survey);
    return {writer.text(toText(((unknown ? home : way) / model.filename()).lexically_normal())),
            writer.guesses()};
}

} // namespace rv
