#include "jointed.hpp"

#include "core/rotation.hpp"
#include "geometry/primitives.hpp"
#include "joints/kind.hpp"

#include <stdexcept>

namespace rv::test {
namespace {

Quat turnToward(Vec3 from, Vec3 to) {
    const Vec3 axis = cross(from, to);
    return dot(from, to) < -0.999999 ? fromRotationVector(perpendicular(from) * pi)
                                     : normalized(Quat{axis.x, axis.y, axis.z, 1 + dot(from, to)});
}

} // namespace

Joint& addLine(Model& model, const std::string& kind, std::uint32_t a, std::uint32_t b, Vec3 from, Vec3 to,
               const JointKeys& keys) {
    for (const JointKind& each : jointKinds()) {
        if (each.name == kind) {
            JointArguments arguments{keys, length(to - from)};
            for (const JointKey& key : each.keys) {
                if (key.fallback) {
                    arguments.values.emplace(key.name, *key.fallback);
                }
            }
            const auto source = static_cast<std::uint32_t>(model.joints.size());
            return model.joints.emplace_back(Joint{source, a, b, from, to, {}, each.make(arguments)});
        }
    }
    throw std::logic_error("no joint is called " + kind);
}

Joint& addJoint(Model& model, const std::string& kind, std::uint32_t a, std::uint32_t b, Vec3 place,
                Vec3 axis, const JointKeys& keys) {
    Joint& joint = addLine(model, kind, a, b, place, place, keys);
    joint.axes = turnToward({0, 0, 1}, normalized(axis));
    return joint;
}

std::uint32_t addChain(Model& model, std::uint32_t holder, Vec3 from, Vec3 to, std::uint32_t count,
                       double mass) {
    const Vec3 span = (to - from) / count;
    const Primitive box = makeBox(Vec3{0.3, 1, 0.3} * length(span));
    model.shapes.push_back({box.mesh, model.collisions ? std::vector{box.part} : std::vector<ConvexPart>{}});
    for (std::uint32_t index = 0; index < count; ++index) {
        const auto piece = static_cast<std::uint32_t>(model.pieces.size());
        model.pieces.push_back({.body = piece,
                                .shape = static_cast<std::uint32_t>(model.shapes.size() - 1),
                                .mass = mass,
                                .volume = box.mass.volume,
                                .inertia = box.mass.inertia * (mass / box.mass.volume),
                                .position = from + span * (index + 0.5),
                                .orientation = turnToward({0, 1, 0}, normalized(span))});
        addJoint(model, "ball", piece, holder, from + span * index);
        holder = piece;
    }
    model.bakedCount = model.pieces.size();
    return holder;
}

Vec3 carriedPoint(const Model& model, const Poses& poses, std::uint32_t piece, Vec3 point) {
    if (piece >= poses.count) {
        return point;
    }
    const Piece& start = model.pieces[piece];
    return poses.position[piece] +
           rotate(poses.orientation[piece], unrotate(start.orientation, point - start.position));
}

double sumOfGaps(const Model& model, const Poses& poses) {
    double sum = 0;
    for (const Joint& joint : model.joints) {
        sum += length(carriedPoint(model, poses, joint.a, joint.onA) -
                      carriedPoint(model, poses, joint.b, joint.onB));
    }
    return sum;
}

double totalEnergyOf(const Model& model, const Poses& poses) {
    double energy = 0;
    for (std::size_t index = 0; index < poses.count; ++index) {
        const Piece& piece = model.pieces[index];
        const Vec3 spin = unrotate(poses.orientation[index], poses.angularVelocity[index]);
        energy += piece.mass *
                      (lengthSquared(poses.velocity[index]) / 2 - dot(model.gravity, poses.position[index])) +
                  dot(spin, piece.inertia * spin) / 2;
    }
    return energy;
}

} // namespace rv::test
