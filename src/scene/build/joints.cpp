#include "scene/build/joints.hpp"

#include "core/rotation.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/triangle.hpp"

namespace rv::scene {
namespace {

Vec3 worldPointOf(const Piece& piece, Vec3 point) {
    return piece.position + rotate(piece.orientation, multiplyEach(point, piece.stretch));
}

/// m from a point to the surface of a piece; negative inside it.
double signedDistanceTo(const Model& model, const Piece& piece, Vec3 point) {
    const Mesh& mesh = model.shapes[piece.shape].mesh;
    double least = infinity;
    int winding = 0;
    for (const Triangle& corners : mesh.triangles) {
        const auto [a, b, c] = TrianglePoints::of(mesh.positions, corners);
        const TrianglePoints face{worldPointOf(piece, a), worldPointOf(piece, b), worldPointOf(piece, c)};
        least = std::min(least, face.distanceSquared(point));
        if (face.crossing(point, skewDirection).value_or(0) > 0) {
            winding += dot(face.areaVector(), skewDirection) > 0 ? 1 : -1;
        }
    }
    return winding > 0 ? -std::sqrt(least) : std::sqrt(least);
}

/// The pieces of one body, or of one copy of it.
class PieceRun {
public:
    PieceRun(const Model& model, std::span<const std::uint32_t> pieces) : model_(model), pieces_(pieces) {}

    PieceRun copy(std::size_t index, std::size_t copies) const {
        const std::size_t each = pieces_.size() / copies;
        return {model_, pieces_.subspan(index * each, each)};
    }

    Vec3 center() const {
        Vec3 moment;
        double mass = 0;
        for (const std::uint32_t index : pieces_) {
            moment += model_.pieces[index].position * model_.pieces[index].mass;
            mass += model_.pieces[index].mass;
        }
        return moment / mass;
    }

    /// The first of those that are nearest, leaving out `taken`. There must be another.
    std::uint32_t nearest(Vec3 point, std::uint32_t taken = noIndex) {
        if (pieces_.size() == 1) {
            return pieces_[0];
        }
        std::pair best{infinity, noIndex};
        const auto mayBeNearer = [&](const Bounds& box) {
            return std::sqrt(distanceSquared(box, point)) <= std::max(best.first, 0.0);
        };
        tree().search(point, mayBeNearer, [&](std::uint32_t item) {
            if (const std::uint32_t piece = pieces_[item]; piece != taken) {
                best = std::min(best, {signedDistanceTo(model_, model_.pieces[piece], point), piece});
            }
        });
        return best.second;
    }

private:
    const BoxTree& tree() {
        if (!tree_) {
            std::vector<Bounds> boxes(pieces_.size());
            for (std::size_t item = 0; item < pieces_.size(); ++item) {
                const Piece& piece = model_.pieces[pieces_[item]];
                for (const Vec3 point : model_.shapes[piece.shape].mesh.positions) {
                    boxes[item].include(worldPointOf(piece, point));
                }
            }
            tree_.emplace(boxes);
        }
        return *tree_;
    }

    const Model& model_;
    std::span<const std::uint32_t> pieces_;
    std::optional<BoxTree> tree_;
};

void addLinks(Joint joint, const PieceRun& links, std::uint32_t copies, Model& model) {
    for (std::uint32_t copy = 1; copy < copies; ++copy) {
        PieceRun before = links.copy(copy - 1, copies), after = links.copy(copy, copies);
        joint.onA = joint.onB = (before.center() + after.center()) / 2;
        joint.a = after.nearest(joint.onA);
        joint.b = before.nearest(joint.onB);
        model.joints.push_back(joint);
    }
}

} // namespace

void addJoints(const SceneContents& contents, std::span<const BodyPieces> bodies, Model& model) {
    std::map<std::uint32_t, PieceRun> runs;
    for (const BodyPieces& body : bodies) {
        runs.try_emplace(body.body, model, body.pieces);
    }
    for (std::uint32_t index = 0; index < contents.joints.size(); ++index) {
        const SceneJoint& stated = contents.joints[index];
        const Vec3 across = perpendicular(stated.axis);
        Joint joint{.source = index,
                    .onA = stated.from,
                    .onB = stated.to,
                    .axes = toQuaternion({across, cross(stated.axis, across), stated.axis}),
                    .law = stated.law,
                    .breakForce = stated.breakForce,
                    .collide = stated.collide.value_or(stated.kind->layout == JointKind::Layout::span)};
        PieceRun& first = runs.at(stated.bodies[0]);
        if (stated.kind->layout == JointKind::Layout::copies) {
            addLinks(joint, first, static_cast<std::uint32_t>(contents.bodies[stated.bodies[0]].copies()),
                     model);
            continue;
        }
        joint.a = first.nearest(stated.from);
        if (stated.bodies.size() > 1) {
            joint.b = runs.at(stated.bodies[1]).nearest(stated.to, joint.a);
        }
        if (joint.a == joint.b) {
            throw Error(Fault::input,
                        concat("joints[", index, "].", stated.kind->name, ".bodies names ",
                               quote(stated.names[0]),
                               " twice, but that is one piece; name it once to join it to the world"));
        }
        model.joints.push_back(joint);
    }
}

} // namespace rv::scene
