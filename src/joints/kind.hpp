// The kinds of joint that a scene can name, one for each file in kinds/, and how each describes its keys to
// the scene reader.
#pragma once

#include "joints/law.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace rv {

/// One key of a joint in a scene file, beside those that its layout gives it.
struct JointKey {
    enum class Form : std::uint8_t {
        number,
        interval, ///< Two numbers, read as NAME.low and NAME.high.
        group,    ///< An object of `members`, read as NAME.MEMBER.
    };

    std::string name;
    std::string help; ///< One sentence, with the unit.
    Form form = Form::number;
    double min = 0, max = 1e12;
    std::optional<double> fallback;
    bool required = false;
    std::vector<JointKey> members;
};

/// The checked value of each key that is given or has a fallback, by name.
struct JointArguments {
    std::map<std::string, double, std::less<>> values;
    double distance = 0; ///< m between the two places at time 0.
    bool hasAxis = false;

    bool has(const std::string& key) const { return values.contains(key); }
    double number(const std::string& key) const { return values.at(key); }
    double numberOr(const std::string& key, double fallback) const {
        return has(key) ? number(key) : fallback;
    }
};

/// `{"NAME": {keys}}` in a scene's `joints`.
struct JointKind {
    /// How a scene says where it is.
    enum class Layout : std::uint8_t {
        point,  ///< `position`
        axis,   ///< `position` and `axis`
        span,   ///< `from` and `to`. The two bodies are apart, so by default they collide.
        copies, ///< Between each copy of one body and the next, with or without an `axis`.
    };

    std::string name;
    std::string help;
    Layout layout = Layout::point;
    std::vector<JointKey> keys;
    /// May throw an Error whose message starts with the name of a key.
    std::shared_ptr<const JointLaw> (*make)(const JointArguments&);
};

/// In order of name.
const std::vector<JointKind>& jointKinds();

template <typename Law>
std::shared_ptr<const JointLaw> makeLaw(const JointArguments& arguments) {
    return std::make_shared<const Law>(arguments);
}

} // namespace rv
