// Flattens a rig under a clip into one rigid track for each mesh node.
#include "formats/clip.hpp"

#include "core/parallel.hpp"
#include "core/rotation.hpp"
#include "formats/import/mesh_builder.hpp"
#include "formats/import/rig.hpp"
#include "formats/import/text_cursor.hpp"

#include <set>

namespace rv {
namespace {

/// How far a node's matrix may stray from a rotation and a uniform scale, relative to its size. Exporters
/// that take matrices apart in floats leave about a tenth of this.
constexpr double rigidTolerance = 2e-4;
/// Stands in for a scale of 0, so that a hidden node still has an orientation.
constexpr double vanishedScale = 1e-20;

/// A rig with the curves of a clip sorted by node.
struct PlayingRig {
    std::shared_ptr<const Rig> rig;
    std::vector<std::vector<const Curve*>> curves;

    /// The node and all above it.
    std::vector<std::uint32_t> chainOf(std::uint32_t node) const {
        std::vector<std::uint32_t> chain;
        for (; node != RigNode::noParent; node = rig->nodes[node].parent) {
            chain.push_back(node);
        }
        return chain;
    }

    NodePose poseOf(std::uint32_t index, double time) const {
        const RigNode& node = rig->nodes[index];
        NodeValues values = node.values;
        for (const Curve* curve : curves[index]) {
            curve->evaluate(time, values);
        }
        if (values[scaleSlot] == 0 && values[scaleSlot + 1] == 0 && values[scaleSlot + 2] == 0) {
            std::fill_n(&values[scaleSlot], 3, vanishedScale);
        }
        return poseNode(node, values,
                        node.parent == RigNode::noParent ? NodePose{} : poseOf(node.parent, time));
    }

    NodePose meshPoseOf(std::uint32_t index, double time) const {
        NodePose pose = poseOf(index, time);
        pose.transform = pose.transform * rig->nodes[index].geometry;
        return pose;
    }
};

/// The scale of a matrix that is a rotation times a uniform scale.
double meanScale(const Mat3& m) {
    return std::sqrt((lengthSquared(m.x) + lengthSquared(m.y) + lengthSquared(m.z)) / 3);
}

bool isHidden(double scale) {
    return scale < std::sqrt(vanishedScale);
}

class NodeTrack final : public Track {
public:
    NodeTrack(std::shared_ptr<const PlayingRig> playing, std::uint32_t node, const Mat3& shape)
        : playing_(std::move(playing)), node_(node), unshape_(inverse(shape)) {}

    /// What is left of the node's transform once its shape is taken out.
    Affine motionAt(double time) const {
        return playing_->meshPoseOf(node_, time).transform * Affine{unshape_, {}};
    }

    Placement at(double time) const override { return nearestPlacement(motionAt(time)); }

    static Placement nearestPlacement(const Affine& motion) {
        constexpr double roundingNoise = 1e-12;
        const double scale = meanScale(motion.linear);
        return {motion.offset, scale > 0 ? toQuaternion(motion.linear * (1 / scale)) : Quat{},
                isHidden(scale) ? 0 : (std::abs(scale - 1) < roundingNoise ? 1 : scale)};
    }

private:
    std::shared_ptr<const PlayingRig> playing_;
    std::uint32_t node_;
    Mat3 unshape_;
};

class StillNodeTrack final : public Track {
public:
    explicit StillNodeTrack(const Placement& placement) : placement_(placement) {}
    Placement at(double) const override { return placement_; }

private:
    Placement placement_;
};

/// `from` and `to`, the keys between them, and a moment within each gap. Empty if nothing drives the node.
std::vector<double> tellingTimes(const PlayingRig& playing, std::uint32_t node, double from, double to) {
    std::vector<double> times{from, to};
    bool driven = false;
    for (const std::uint32_t link : playing.chainOf(node)) {
        for (const Curve* curve : playing.curves[link]) {
            driven |= !curve->times.empty();
            std::copy_if(curve->times.begin(), curve->times.end(), std::back_inserter(times),
                         [=](double time) { return time > from && time < to; });
        }
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    // Off centre, where a symmetric curve cannot hide.
    constexpr double within = 0.382;
    std::vector<double> all;
    for (std::size_t i = 0; driven && i < times.size(); ++i) {
        if (i > 0) {
            all.push_back(times[i - 1] + within * (times[i] - times[i - 1]));
        }
        all.push_back(times[i]);
    }
    return all;
}

void checkRigid(const NodeTrack& track, std::span<const double> times, const std::string& node,
                const Path& file) {
    for (const double time : times) {
        const Affine motion = track.motionAt(time);
        const Placement nearest = NodeTrack::nearestPlacement(motion);
        if (!(nearest.scale <= largestModelNumber && length(nearest.position) <= largestModelNumber)) {
            refuseFile(file, concat(node, " has a position or scale beyond ", largestModelNumber, " at ",
                                    time, " s"));
        }
        const double stray = meanScale(motion.linear - toMatrix(nearest.orientation) * nearest.scale);
        if (!(stray <= rigidTolerance * std::max(1.0, nearest.scale))) {
            refuseFile(file, concat(node,
                                    determinant(motion.linear) < 0
                                        ? " becomes mirrored"
                                        : " changes its shape (non-uniform scale or shear)",
                                    " by ", time,
                                    " s, which a rigid VAT cannot hold; keep its scale uniform, or end the "
                                    "bake before then"));
        }
    }
}

NodeMotion flattenNode(const std::shared_ptr<const PlayingRig>& playing, std::uint32_t node, double from,
                       double to, const Path& file) {
    const std::vector<double> times = tellingTimes(*playing, node, from, to);
    NodePose reference = playing->meshPoseOf(node, from);
    if (isHidden(meanScale(reference.transform.linear))) {
        for (const double time : times) {
            const NodePose pose = playing->meshPoseOf(node, time);
            if (meanScale(pose.transform.linear) > meanScale(reference.transform.linear)) {
                reference = pose;
            }
        }
    }
    const Quat turn = normalized(reference.turn);
    Mat3 shape = toMatrix(conjugate(turn)) * reference.transform.linear;
    if (isHidden(meanScale(shape))) {
        shape = Mat3::identity();
    } else if (times.empty()) {
        return {shape, std::make_shared<StillNodeTrack>(Placement{reference.transform.offset, turn}), false};
    }
    const std::string name = concat("node ", quote(playing->rig->nodes[node].name));
    constexpr double flattest = 1e-9;
    if (!(std::abs(determinant(shape * (1 / meanScale(shape)))) > flattest)) {
        refuseFile(file, concat(name, " has a scale of 0 along one axis at ", from,
                                " s (non-uniform scale), so its motion cannot be followed"));
    }
    const auto track = std::make_shared<NodeTrack>(playing, node, shape);
    checkRigid(*track, times, name, file);
    return {shape, track, !times.empty()};
}

void reportFlaws(const ModelFile& model, const Clip& clip, double from, double to, Warnings& warnings) {
    const Rig& rig = *model.rig;
    std::vector<bool> carriesMesh(rig.nodes.size());
    for (std::uint32_t node : rig.meshNodes) {
        if (rig.nodes[node].skinned) {
            refuseFile(
                model.path,
                concat("node ", quote(rig.nodes[node].name),
                       " is skinned, which a rigid VAT cannot hold; parent its parts to the bones instead"));
        }
        for (; node != RigNode::noParent && !carriesMesh[node]; node = rig.nodes[node].parent) {
            carriesMesh[node] = true;
        }
    }
    std::map<std::string, std::set<std::uint32_t>> nodesWith;
    for (const std::uint32_t animation : clip.animations) {
        for (const ClipFlaw& flaw : rig.animations[animation].flaws) {
            if (!carriesMesh[flaw.node] || flaw.from >= to || flaw.to <= from) {
                continue;
            }
            if (flaw.fatal) {
                refuseFile(model.path, concat("node ", quote(rig.nodes[flaw.node].name), ' ', flaw.problem));
            }
            nodesWith[flaw.problem].insert(flaw.node);
        }
    }
    for (const auto& [problem, nodes] : nodesWith) {
        const std::string others =
            nodes.size() > 1 ? concat(", like ", countText(nodes.size() - 1, "other"), ',') : "";
        warnings.push_back(
            concat(model.path, ": node ", quote(rig.nodes[*nodes.begin()].name), others, ' ', problem));
    }
}

bool driveSameValues(const Rig& rig, std::span<const std::uint32_t> animations) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> drivers;
    for (const std::uint32_t animation : animations) {
        for (const Curve& curve : rig.animations[animation].curves) {
            if (drivers.try_emplace({curve.node, curve.slot}, animation).first->second != animation) {
                return true;
            }
        }
    }
    return false;
}

std::string listClips(std::span<const std::string> names) {
    constexpr std::size_t shown = 12;
    std::string list;
    for (const std::string& name : names.first(std::min(shown, names.size()))) {
        list += concat(list.empty() ? "" : ", ", quote(name));
    }
    return names.size() > shown ? concat(list, " and ", names.size() - shown, " more") : list;
}

std::vector<std::uint32_t> chooseAnimations(const ModelFile& model, const std::vector<std::string>& wanted,
                                            Warnings& warnings) {
    const std::vector<std::string> names = clipNames(model);
    if (names.empty()) {
        refuseFile(model.path, "the model has no animation");
    }
    for (const std::string& name : wanted) {
        if (std::count(names.begin(), names.end(), name) == 0) {
            refuseFile(model.path,
                       concat("there is no clip ", quote(name), "; the clips are ", listClips(names)));
        }
    }
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t i = 0; i < names.size(); ++i) {
        if (wanted.empty() || std::count(wanted.begin(), wanted.end(), names[i]) > 0) {
            chosen.push_back(i);
        }
    }
    if (!driveSameValues(*model.rig, chosen)) {
        return chosen;
    }
    if (!wanted.empty()) {
        refuseFile(model.path, concat("the clips called ", listClips(wanted),
                                      " move the same nodes, so they cannot play together"));
    }
    warnings.push_back(concat(model.path,
                              ": its clips move the same nodes, so only the first is used; name one of ",
                              listClips(names), " to choose"));
    return {0};
}

} // namespace

std::vector<std::string> clipNames(const ModelFile& model) {
    std::vector<std::string> names;
    if (model.rig) {
        for (const Animation& animation : model.rig->animations) {
            names.push_back(animation.name);
        }
    }
    return names;
}

Clip selectClip(const ModelFile& model, const std::vector<std::string>& names, Warnings& warnings) {
    Clip clip{chooseAnimations(model, names, warnings), infinity, -infinity, model.rig->fps};
    for (const std::uint32_t animation : clip.animations) {
        if (const std::string& damage = model.rig->animations[animation].damage; !damage.empty()) {
            refuseFile(model.path, damage);
        }
        if (const std::optional<TakeSpan>& take = model.rig->animations[animation].take) {
            const TakeSpan before = clip.take.value_or(*take);
            clip.take = {std::min(before.start, take->start), std::max(before.end, take->end)};
        }
        for (const Curve& curve : model.rig->animations[animation].curves) {
            if (!curve.times.empty()) {
                clip.start = std::min(clip.start, curve.times.front());
                clip.end = std::max(clip.end, curve.times.back());
            }
        }
    }
    if (clip.start > clip.end) {
        clip.start = clip.end = 0;
    }
    return clip;
}

std::vector<NodeMotion> rigidMotions(const ModelFile& model, const Clip& clip, double from, double to,
                                     Warnings& warnings) {
    reportFlaws(model, clip, from, to, warnings);
    const auto playing = std::make_shared<PlayingRig>();
    playing->rig = model.rig;
    playing->curves.resize(model.rig->nodes.size());
    for (const std::uint32_t animation : clip.animations) {
        for (const Curve& curve : model.rig->animations[animation].curves) {
            playing->curves[curve.node].push_back(&curve);
        }
    }
    std::vector<NodeMotion> motions(model.nodes.size());
    parallelForEach(motions.size(), [&](std::size_t i) {
        motions[i] = flattenNode(playing, model.rig->meshNodes[i], from, to, model.path);
    });
    return motions;
}

} // namespace rv
