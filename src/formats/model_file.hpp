// Reads a user's model from OBJ, STL, PLY, glTF, GLB or FBX.
#pragma once

#include "core/error.hpp"
#include "core/mesh.hpp"
#include "core/text.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rv {

/// Maps a point `p` to `offset + linear * p`. It may stretch, shear and mirror.
struct Affine {
    Mat3 linear = Mat3::identity();
    Vec3 offset;

    friend Vec3 operator*(const Affine& a, Vec3 point) { return a.offset + a.linear * point; }
    friend Affine operator*(const Affine& outer, const Affine& inner) {
        return {outer.linear * inner.linear, outer * inner.offset};
    }
};

/// One use of a mesh. In an OBJ each object, or failing those each group, is a node.
struct ModelNode {
    std::string name;
    std::uint32_t mesh = 0; ///< Index in `ModelFile::meshes`. Instances share one.
    Affine transform;       ///< To the file's own world, with no clip playing.
};

/// The time range that an FBX gives a take, in s on the file's own clock. Keys may lie outside it.
struct TakeSpan {
    double start = 0, end = 0;
};

struct Rig;

/// Numbers are in the file's own units and axes.
struct ModelFile {
    Path path;
    /// Each has triangles, finite values and valid indices. Attributes that the file lacks are empty.
    std::vector<Mesh> meshes;
    std::vector<ModelNode> nodes; ///< At least one, in the file's order.

    std::optional<double> metresPerUnit; ///< If the file states it, as glTF and FBX do.
    /// If the file states its axes, the map from them to right-handed Y up. It mirrors for a left-handed
    /// file.
    std::optional<Mat3> toYUp;

    std::uint32_t droppedUvSets = 0; ///< The most sets that a mesh had beyond its first.
    /// The model and each side file that was read (.mtl, .bin, images). The likely places of a missing .mtl
    /// or image are listed too, since its coming would change the result.
    std::vector<Path> filesRead;
    Warnings warnings; ///< Each names the file. Dropped UV sets are left for the caller to report.

    std::shared_ptr<const Rig> rig; ///< The hierarchy and its clips, for formats/clip.hpp. May be null.
};

/// Whether the extension, in any letter case, is that of a model.
bool isModelFile(const Path& file);

enum class ModelImages : std::uint8_t {
    read,
    skip, ///< None is opened or missed, and the materials have no maps.
};

ModelFile importModel(const Path& file, ModelImages images = ModelImages::read);

/// As importModel, from contents already in memory. `file` gives the kind and the folder of side files.
ModelFile parseModel(std::string contents, const Path& file, ModelImages images = ModelImages::read);

} // namespace rv
