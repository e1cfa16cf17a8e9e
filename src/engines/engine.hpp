// What sets the engines apart. Each is one file in targets/, named as in `output.target`.
#pragma once

#include "core/error.hpp"
#include "engines/editor_files.hpp"
#include "formats/material_library.hpp"
#include "formats/staged_output.hpp"
#include "vat/decode/player.hpp"
#include "vat/encode/packer.hpp"

#include <string>

namespace rv {

/// A bake whose textures and meshes are written.
struct EncodedBake {
    const std::string& name;
    const encoding::Subject& subject;
    const encoding::Encoding& encoded;
    const MaterialLibrary& library;
    const std::string& data; ///< The text of the data JSON.
};

struct Engine {
    encoding::TargetTraits traits;

    /// The decoder has its own names for the axes, so that a mistake in `traits` shows as an error.
    decode::Axes decodeAxes = decode::Axes::source;
    decode::Dialect commonShader = decode::Dialect::official; ///< The one that its users are likely to have.
    std::string_view meshExtension = ".fbx";                  ///< Of the mesh file that it imports.

    /// Warns of what its users must do or may see, and refuses what it cannot import. May be null.
    void (*review)(const encoding::Subject&, const encoding::Encoding&, Warnings&) = nullptr;
    /// Writes its player, and what makes it import the bake without filtering, compressing or rebuilding it.
    void (*writeFiles)(const EncodedBake&, StagedOutput&, Warnings&) = nullptr;
    /// Gives nothing for a path of the bake that its editor leaves alone. May be null.
    std::optional<EditorFile> (*editorFile)(const std::string& path, const BakeFacts&) = nullptr;
};

const Engine& engineOf(Target target);

inline const encoding::TargetTraits& traitsOf(Target target) {
    return engineOf(target).traits;
}

} // namespace rv
