// Writes motion as an ordinary GLB with a node for each piece, for tools that have no VAT shader.
#pragma once

#include "core/poses.hpp"
#include "formats/files.hpp"

#include <string>
#include <vector>

namespace rv {

class GlbOutput;
class MaterialLibrary;

struct AnimatedPiece {
    std::string name;           ///< If empty, "piece_" and its number.
    const Mesh* mesh = nullptr; ///< About its centre of mass, with normals, tangents and UVs.
    Vec3 stretch{1, 1, 1};
    Color color;
};

/// Frames wait in a scratch file, so memory does not grow with their number.
class AnimatedGlbWriter {
public:
    AnimatedGlbWriter(std::vector<AnimatedPiece> pieces, double fps, const Path& scratchFolder);

    /// Call it for each frame in order. The first is at time 0.
    void add(const Poses& poses);

    /// Writes the file, with one clip called `name`. `library` is as in `MeshExport`.
    void finish(OutputFile& file, const std::string& name, const MaterialLibrary* library = nullptr);

private:
    struct Key {
        Vec3f position;
        Quatf orientation;
        Vec3f scale;
    };
    /// Which of a piece's position, orientation and scale ever change.
    using Changes = std::array<bool, 3>;

    std::string addClip(GlbOutput& glb, const std::string& name, std::uint64_t keyBytes);
    void writeKeys(OutputFile& file);

    std::vector<AnimatedPiece> pieces_;
    double fps_;
    ScratchFile scratch_;
    std::vector<Key> first_, latest_;
    std::vector<Changes> changes_;
    std::size_t frames_ = 0;
};

} // namespace rv
