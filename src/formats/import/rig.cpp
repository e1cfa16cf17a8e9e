#include "formats/import/rig.hpp"

#include "core/rotation.hpp"

#include <utility>

namespace rv {
namespace {

/// Key times are floats, so a key meant for a frame may lie a hair after it. A step must not come late for
/// that.
constexpr double keyTimePrecision = 1.2e-7;

Vec3 vectorAt(const double* values) {
    return {values[0], values[1], values[2]};
}

Quat unitQuaternionAt(const double* values) {
    const Quat q{values[0], values[1], values[2], values[3]};
    return dot(q, q) > 0 ? normalized(q) : Quat{};
}

/// A cubic Bézier from 0 to `end`, with its inner control points at `first` and `second`.
double bezierAt(double s, double first, double second, double end) {
    return s * (3 * (1 - s) * ((1 - s) * first + s * second) + s * s * end);
}

/// The parameter at which a segment with these handles has used the share `t` of its time.
double bezierParameter(double t, std::array<double, 2> reach) {
    double low = 0, high = 1;
    for (int halving = 0; halving < std::numeric_limits<double>::digits; ++halving) {
        const double middle = (low + high) / 2;
        (bezierAt(middle, reach[0], 1 - reach[1], 1) < t ? low : high) = middle;
    }
    return high;
}

} // namespace

void Curve::evaluate(double time, NodeValues& nodeValues) const {
    double* const out = &nodeValues[slot];
    const auto after = static_cast<std::size_t>(
        std::upper_bound(times.begin(), times.end(), time + std::abs(time) * keyTimePrecision) -
        times.begin());
    const std::size_t key = after == 0 ? 0 : after - 1, a = key * width, b = a + width;
    if (after == 0 || after == times.size() || time <= times[key] || segments[key] == Segment::hold) {
        std::copy_n(&values[a], width, out);
        return;
    }
    const double span = times[after] - times[key], t = (time - times[key]) / span;
    if (segments[key] == Segment::linear && width == 4) {
        const Quat q = slerp(unitQuaternionAt(&values[a]), unitQuaternionAt(&values[b]), t);
        std::copy_n(std::array{q.x, q.y, q.z, q.w}.begin(), width, out);
        return;
    }
    for (std::size_t i = 0; i < width; ++i) {
        const double rise = values[b + i] - values[a + i];
        if (segments[key] == Segment::cubic && !reaches.empty()) {
            const auto [reachOut, reachIn] = reaches[key];
            out[i] =
                values[a + i] + bezierAt(bezierParameter(t, reaches[key]), span * reachOut * slopesOut[a + i],
                                         rise - span * reachIn * slopesIn[b + i], rise);
        } else if (segments[key] == Segment::cubic) {
            const double bend = span * (1 - t) * ((1 - t) * slopesOut[a + i] - t * slopesIn[b + i]);
            out[i] = values[a + i] + t * (t * (3 - 2 * t) * rise + bend);
        } else {
            out[i] = segments[key] == Segment::jump ? values[b + i] : values[a + i] + t * rise;
        }
    }
}

Quat fromEulerDegrees(Vec3 degrees, std::array<int, 3> order) {
    Quat rotation;
    for (const int axis : order) {
        Vec3 turn;
        turn[axis] = degrees[axis] * (pi / 180);
        rotation = fromRotationVector(turn) * rotation;
    }
    return rotation;
}

NodePose poseNode(const RigNode& node, const NodeValues& values, const NodePose& parent) {
    const Vec3 translation = vectorAt(&values[translationSlot]), scale = vectorAt(&values[scaleSlot]);
    if (!node.pivots) {
        const Quat turn = unitQuaternionAt(&values[rotationSlot]);
        const Mat3 linear = node.matrix ? *node.matrix : toMatrix(turn) * Mat3::diagonal(scale);
        return {parent.transform * Affine{linear, translation}, parent.turn * turn, scale};
    }
    const FbxPivots& fbx = *node.pivots;
    const Quat turn = fbx.preRotation * fromEulerDegrees(vectorAt(&values[rotationSlot]), fbx.order) *
                      conjugate(fbx.postRotation);
    const Vec3 inner =
        fbx.scaleOffset + fbx.scalePivot - multiplyEach(scale, fbx.scalePivot) - fbx.rotationPivot;
    const Affine local{toMatrix(turn) * Mat3::diagonal(scale),
                       translation + fbx.rotationOffset + fbx.rotationPivot + rotate(turn, inner)};
    NodePose pose{parent.transform * local, parent.turn * turn, scale};
    if (fbx.inherit != FbxPivots::Inherit::asMatrices) {
        Mat3 inherited = toMatrix(conjugate(parent.turn)) * parent.transform.linear;
        for (int axis = 0; axis < 3 && fbx.inherit == FbxPivots::Inherit::notParents; ++axis) {
            inherited[axis] *= parent.ownScale[axis] != 0 ? 1 / parent.ownScale[axis] : 1;
        }
        pose.transform.linear = toMatrix(pose.turn) * inherited * Mat3::diagonal(scale);
    }
    return pose;
}

void attachRig(Rig rig, ModelFile& model) {
    std::vector<NodePose> poses;
    poses.reserve(rig.nodes.size());
    for (const RigNode& node : rig.nodes) {
        poses.push_back(
            poseNode(node, node.values, node.parent == RigNode::noParent ? NodePose{} : poses[node.parent]));
    }
    bool warned = false;
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        const RigNode& node = rig.nodes[rig.meshNodes[i]];
        model.nodes[i].name = node.name;
        model.nodes[i].transform = poses[rig.meshNodes[i]].transform * node.geometry;
        if (node.skinned && !std::exchange(warned, true)) {
            model.warnings.push_back(
                concat(model.path, ": node ", quote(node.name),
                       " is skinned; skinned meshes are read as stored, without their bones"));
        }
    }
    std::erase_if(rig.animations, [](const Animation& animation) {
        return animation.flaws.empty() && animation.damage.empty() &&
               std::all_of(animation.curves.begin(), animation.curves.end(),
                           [](const Curve& curve) { return curve.times.empty(); });
    });
    model.rig = std::make_shared<const Rig>(std::move(rig));
}

} // namespace rv
