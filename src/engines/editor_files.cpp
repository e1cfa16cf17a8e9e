#include "engines/editor_files.hpp"

#include "core/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace rv {
namespace {

std::string_view strippedOf(std::string_view text, std::string_view before, std::string_view after) {
    text.remove_prefix(std::min(text.find_first_not_of(before), text.size()));
    return text.substr(0, text.find_last_not_of(after) + 1);
}

/// The value, as a part of `text`.
std::optional<std::string_view> findSetting(std::string_view text, const NeededSetting& setting) {
    std::string_view platform;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        const std::size_t sign = line.find_first_of(":=");
        if (sign == std::string_view::npos) {
            continue;
        }
        const std::string_view key = strippedOf(line.substr(0, sign), " -", " ");
        const std::string_view value = strippedOf(line.substr(sign + 1), " ", " \r");
        platform = key == "buildTarget" ? value : platform;
        if (key == setting.key && (setting.platform.empty() || setting.platform == platform)) {
            return value;
        }
    }
    return std::nullopt;
}

/// Editors write a 32-bit number back in digits of their own choosing.
bool isSameSetting(std::string_view found, std::string_view wanted) {
    constexpr double lastDigit = 2e-7;
    const auto a = nlohmann::json::parse(found, nullptr, false),
               b = nlohmann::json::parse(wanted, nullptr, false);
    return found == wanted ||
           (a.is_number() && b.is_number() &&
            std::abs(a.get<double>() - b.get<double>()) <= lastDigit * std::abs(b.get<double>()));
}

bool meetsNeed(std::string_view found, const NeededSetting& setting) {
    return setting.values.empty() ||
           std::any_of(setting.values.begin(), setting.values.end(),
                       [&](const auto& value) { return isSameSetting(found, value); });
}

} // namespace

std::vector<std::string> undoneSettings(std::string_view text, const std::vector<NeededSetting>& needed) {
    std::vector<std::string> undone;
    for (const NeededSetting& setting : needed) {
        const std::string name =
            concat(setting.key, setting.platform.empty() ? "" : " for ", setting.platform);
        const std::optional<std::string_view> found = findSetting(text, setting);
        if (!found && !setting.mayBeAbsent) {
            undone.push_back(name + " is missing");
        } else if (found && !meetsNeed(*found, setting)) {
            undone.push_back(concat(name, " is ", quote(*found), ", and must be ", setting.values[0]));
        }
    }
    return undone;
}

std::string withSettingsRestored(std::string text, const std::vector<NeededSetting>& needed) {
    for (const NeededSetting& setting : needed) {
        if (const auto found = findSetting(text, setting); found && !meetsNeed(*found, setting)) {
            text.replace(static_cast<std::size_t>(found->data() - text.data()), found->size(),
                         setting.values[0]);
        }
    }
    return text;
}

std::string settingIn(std::string_view text, const std::string& key) {
    return std::string(findSetting(text, {key}).value_or(""));
}

} // namespace rv
