// The files of players/, which the program holds so that each bake can carry its own. Bakes that share a
// folder then share no file, and one can be moved, deleted or made by another release.
#pragma once

#include <string>
#include <string_view>

namespace rv {

/// Such as "godot/rigidvat.gdshader", with any file of players/ that it includes put in its place.
std::string playerText(std::string_view path);

/// `text` with the first `old` replaced. There must be one.
std::string replaced(std::string text, std::string_view old, std::string_view replacement);

/// A Python script of players/, with `definitions` for the paragraph that a bake fills in.
std::string playerScript(std::string_view path, std::string_view definitions);

} // namespace rv
