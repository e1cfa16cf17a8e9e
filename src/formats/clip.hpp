// Turns the node animation of a glTF or FBX into rigid motion.
#pragma once

#include "core/track.hpp"
#include "formats/model_file.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rv {

/// One or more of a file's clips, playing together on the file's own clock.
struct Clip {
    std::vector<std::uint32_t> animations; ///< Indices in the list of `clipNames`.
    double start = 0, end = 0;             ///< s, the times of the first key and the last.
    std::optional<double> fps;             ///< If the file states it, as FBX does.
    std::optional<TakeSpan> take;          ///< Likewise. Of several takes, the span that covers them all.
};

/// Empty for a model with no animation.
std::vector<std::string> clipNames(const ModelFile& model);

/// The clips called `names`. With no names: all of them if no two move the same thing, and otherwise the
/// first, with a warning. A model with no animation, or an unknown name, is refused.
Clip selectClip(const ModelFile& model, const std::vector<std::string>& names, Warnings& warnings);

/// A point `p` of the node's mesh is at `track->at(time) * (shape * p)`, in the file's own units and axes.
struct NodeMotion {
    /// What must be baked into the mesh: the node's scale, shear and mirror at the time `from`. The track's
    /// scale is 1 then. A node that starts at scale 0 is instead measured where it is largest.
    Mat3 shape = Mat3::identity();
    std::shared_ptr<const Track> track;
    bool moves = false; ///< Whether the clip animates the node or anything above it.
};

/// One for each of `model.nodes`. What is not rigid between the times `from` and `to` (changing non-uniform
/// scale, skinning, morphs) is refused with the node's name. A curve that may play differently there in the
/// program that made it gets a warning.
std::vector<NodeMotion> rigidMotions(const ModelFile& model, const Clip& clip, double from, double to,
                                     Warnings& warnings);

} // namespace rv
