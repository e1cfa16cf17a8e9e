// Files of a bake that an engine's editor rewrites as its own: import settings, materials and scenes. Their
// hashes say nothing, so they are judged by the settings that a VAT needs.
#pragma once

#include "core/output_settings.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace rv {

/// The first line of the form `key=value` or `key: value`.
struct NeededSetting {
    std::string key;
    std::vector<std::string> values{}; ///< Those that will do, ours first. With none, any will.
    std::string platform{};            ///< If given, the line is the first after `buildTarget: PLATFORM`.
    bool mayBeAbsent = false;
};

/// What the needed settings depend on.
struct BakeFacts {
    Format format{};
    std::uint32_t textureSide = 0; ///< The longer.
    std::string data;              ///< The text of the data JSON; empty or damaged if that file is.
};

struct EditorFile {
    std::vector<NeededSetting> needed{};
    /// Brings what is new in `ours` into the editor's text. If null, new contents replace the editor's.
    std::string (*merge)(const std::string& theirs, const std::string& ours) = nullptr;
};

/// One phrase for each that `text` lacks: "compress/mode is 2, and must be 0".
std::vector<std::string> undoneSettings(std::string_view text, const std::vector<NeededSetting>& needed);

/// Puts right the values that are wrong. It adds no line.
std::string withSettingsRestored(std::string text, const std::vector<NeededSetting>& needed);

/// Empty if there is no such setting.
std::string settingIn(std::string_view text, const std::string& key);

} // namespace rv
