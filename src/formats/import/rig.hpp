// A model's hierarchy and animation curves, in one form for glTF and FBX.
#pragma once

#include "formats/model_file.hpp"

#include <array>
#include <span>

namespace rv {

/// The numbers of a node that a curve can drive: a translation, a rotation and a scale.
using NodeValues = std::array<double, 10>;
inline constexpr std::uint32_t translationSlot = 0, rotationSlot = 3, scaleSlot = 7;

/// What FBX adds to a node. Its matrix is T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹, and its rotation is
/// three angles in degrees instead of a quaternion.
struct FbxPivots {
    /// How the parent's scale reaches this node, numbered as in the file.
    enum class Inherit : std::uint8_t { afterRotation, asMatrices, notParents };

    std::array<int, 3> order{0, 1, 2}; ///< The axes, from the first one turned about.
    Quat preRotation, postRotation;
    Vec3 rotationOffset, rotationPivot, scaleOffset, scalePivot;
    Inherit inherit = Inherit::asMatrices;
};

struct RigNode {
    static constexpr std::uint32_t noParent = ~0U;

    std::string name;
    std::uint32_t parent = noParent; ///< Always an earlier node.
    NodeValues values{0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    std::optional<FbxPivots> pivots;
    std::optional<Mat3> matrix; ///< A glTF node may have this instead of a rotation and a scale.
    Affine geometry;            ///< Applies to the node's mesh, and not to its children.
    bool skinned = false;
};

/// Drives `width` of a node's values, from `slot` on.
struct Curve {
    /// How a key leads to the next.
    enum class Segment : std::uint8_t { hold, jump, linear, cubic };

    std::uint32_t node = 0, slot = 0, width = 1;
    std::vector<double> times; ///< s, never falling. Empty for a constant, which has one set of values.
    std::vector<double> values;
    std::vector<double> slopesIn, slopesOut; ///< Per second; needed only beside cubic segments.
    std::vector<Segment> segments;
    /// How far into each cubic segment the handles at its start and its end reach, as shares of its time.
    /// Empty if all reach a third of the way.
    std::vector<std::array<double, 2>> reaches;

    void evaluate(double time, NodeValues& nodeValues) const;
};

/// Something in a clip that a bake cannot follow, if it plays between `from` and `to`.
struct ClipFlaw {
    std::uint32_t node = 0;
    std::string problem; ///< Follows the node's name.
    bool fatal = false;
    double from = -infinity, to = infinity;
};

struct Animation {
    std::string name;
    std::vector<Curve> curves;
    std::vector<ClipFlaw> flaws;
    std::optional<TakeSpan> take;
    std::string damage; ///< Why it cannot be read. That harms nobody until it is played.
};

struct Rig {
    static constexpr std::size_t depthLimit = 256;
    static constexpr std::uint64_t keyLimit = 30'000'000; ///< In all the clips of a file.

    std::vector<RigNode> nodes;
    std::vector<std::uint32_t> meshNodes; ///< For each of `ModelFile::nodes`.
    std::vector<Animation> animations;
    std::optional<double> fps;
};

/// A node in the world. The default is the world itself.
struct NodePose {
    Affine transform;
    Quat turn; ///< The product of the rotations alone.
    Vec3 ownScale{1, 1, 1};
};

NodePose poseNode(const RigNode& node, const NodeValues& values, const NodePose& parent);

/// Turns about each axis of `order` in turn.
Quat fromEulerDegrees(Vec3 degrees, std::array<int, 3> order = {0, 1, 2});

/// Gives `model` the rig, and gives its nodes their names and their transforms at rest.
void attachRig(Rig rig, ModelFile& model);

} // namespace rv
