// Opens a bake, ours or Houdini's, from its manifest, its folder or any of its files.
#pragma once

#include "formats/image.hpp"
#include "formats/raw_mesh.hpp"
#include "stored/bake_files.hpp"
#include "vat/decode/animation.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rv {

/// For what a bake with no manifest may leave unsaid.
struct OpenOptions {
    std::optional<std::uint32_t> frames;
    std::optional<double> fps;
    std::optional<Target> target;
};

struct OpenBake {
    static constexpr std::uint32_t noPiece = ~0U;

    BakeFiles files;
    std::optional<Manifest> manifest;
    ImageFormat textureFormat; ///< Of the position texture; all have its size.
    /// Reads its textures from the files as it is played, from one thread at a time.
    decode::Animation animation;
    std::optional<RawMesh> mesh;              ///< As in the file, in its units.
    std::vector<std::uint32_t> pieceOfVertex; ///< `noPiece` on the bounds triangles.
    std::vector<NamedRange> clips;
    bool fpsKnown = false;
    Warnings notes; ///< What had to be inferred, and what an engine would misread.

    std::size_t pieceCount() const { return animation.lookups.size(); }

    /// Where a vertex of the mesh rests, its pivot, and the one less the other as a shader works it out, all
    /// in metres. `halfUvs` rounds as Unreal's default import does.
    Vec3f restPosition(std::size_t vertex) const;
    Vec3f pivot(std::size_t vertex, bool halfUvs = false) const;
    Vec3f offset(std::size_t vertex, bool halfUvs = false) const;

    /// May be empty.
    std::string pieceName(std::size_t piece) const;
    /// Of the first clip that holds `frame`; empty if none does.
    std::string clipName(double frame) const;
};

/// Readers of their own, so that a second player can run beside the first without either seeking back.
decode::Textures openTextures(const BakeFiles& files);

/// Refuses files that are unreadable or do not belong together. It checks no hashes: findDamage does.
OpenBake openBake(const BakeFiles& files, const OpenOptions& options = {});
OpenBake openBake(const Path& path, const OpenOptions& options = {});
/// With a manifest that has been read already, or is yet to be written.
OpenBake openBake(const BakeFiles& files, std::optional<Manifest> manifest, const OpenOptions& options);

} // namespace rv
