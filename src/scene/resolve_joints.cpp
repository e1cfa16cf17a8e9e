#include "scene/resolve_joints.hpp"

#include "core/limits.hpp"

#include <utility>

namespace rv::scene {
namespace {

using BodiesByName = std::multimap<std::string_view, std::uint32_t>;

std::uint32_t bodyNamed(const BodiesByName& bodies, const std::string& name, const Value& stated) {
    const auto [first, end] = bodies.equal_range(name);
    if (first == end) {
        std::vector<std::string_view> names;
        for (auto each = bodies.begin(); each != bodies.end(); each = bodies.upper_bound(each->first)) {
            names.push_back(each->first);
        }
        stated.refuse("no body has that name; " +
                      (names.empty() ? std::string(R"(give the body a "name")") : suggestion(name, names)));
    }
    if (std::next(first) != end) {
        stated.refuse(concat("bodies[", first->second, "] and bodies[", std::next(first)->second,
                             "] both have that name; give each its own"));
    }
    return first->second;
}

} // namespace

void resolveJoints(SceneContents& contents, const Value& root) {
    if (contents.joints.empty()) {
        return;
    }
    BodiesByName byName;
    for (std::uint32_t index = 0; index < contents.bodies.size(); ++index) {
        if (!contents.bodies[index].name.empty()) {
            byName.emplace(contents.bodies[index].name, index);
        }
    }
    const Value joints = root["joints"];
    std::uint64_t total = 0;
    bool warned = false;
    for (std::size_t index = 0; index < contents.joints.size(); ++index) {
        SceneJoint& joint = contents.joints[index];
        const Value item = joints[index], stated = item[joint.kind->name], names = stated["bodies"];
        bool moves = false;
        for (std::size_t side = 0; side < joint.names.size(); ++side) {
            joint.bodies.push_back(bodyNamed(byName, joint.names[side], names[side]));
            moves = moves || contents.bodies[joint.bodies.back()].drive() == Drive::simulated;
        }
        const bool isChain = joint.kind->layout == JointKind::Layout::copies;
        const std::uint64_t copies = contents.bodies[joint.bodies[0]].copies();
        if (isChain && copies < 2) {
            names[std::size_t{0}].refuse(R"(that body has no copies to join; give it a "path" or a "grid")");
        }
        if ((total += isChain ? copies - 1 : 1) > limits::joints) {
            stated.fail(concat("brings the scene to ", total, " joints; the limit is ", limits::joints));
        }
        if (!moves && !std::exchange(warned, true)) {
            contents.warnings.push_back(concat(
                stated.place(), " has no effect: it holds only what is static, keyframed or animated"));
        }
    }
}

} // namespace rv::scene
