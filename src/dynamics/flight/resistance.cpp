#include "dynamics/flight/resistance.hpp"

#include "dynamics/body/rigid_body.hpp"
#include "dynamics/tuning.hpp"

namespace rv {
namespace {

/// A body as the air meets it along each of its axes.
struct Silhouette {
    Vec3 size;
    Vec3 area;
};

Vec3 evenedOut(Vec3 v) {
    const double mean = (v.x + v.y + v.z) / 3;
    return largest(v) - smallest(v) < tuning::air.roundness * mean ? Vec3{mean, mean, mean} : v;
}

Silhouette silhouetteOf(const Model& model, const RigidBody& body) {
    Bounds bounds;
    Vec3 area;
    for (const Member& member : body.members) {
        const Piece& piece = model.pieces[member.piece];
        const Mesh& mesh = model.shapes[piece.shape].mesh;
        const Mat3 place = toMatrix(member.orientation) * Mat3::diagonal(piece.stretch);
        for (const Triangle& triangle : mesh.triangles) {
            const Vec3 a = place * mesh.positions[triangle[0]];
            const Vec3 b = place * mesh.positions[triangle[1]];
            const Vec3 c = place * mesh.positions[triangle[2]];
            // A convex surface covers its shadow twice.
            area += absEach(cross(b - a, c - a)) * 0.25;
            for (const Vec3 corner : {a, b, c}) {
                bounds.include(corner + member.offset);
            }
        }
    }
    if (bounds.empty()) {
        return {};
    }
    // Faces that shelter each other, as inside a cluster, cannot show more than the box round them.
    const Vec3 size = bounds.size();
    return {evenedOut(size), evenedOut(minEach(area, {size.y * size.z, size.z * size.x, size.x * size.y}))};
}

void addAir(Resistance& resistance, const Silhouette& shape, double mass, double dragDensity,
            double spinDensity) {
    // Air can only turn a body as far as it also resists the turning, or it would give more than it takes.
    const double steerDensity = std::min(dragDensity, spinDensity);
    for (int axis = 0; axis < 3; ++axis) {
        const double area = shape.area[axis];
        const double along = shape.size[axis];
        const double width = shape.size[(axis + 1) % 3];
        const double height = shape.size[(axis + 2) % 3];
        resistance.drag[axis] =
            dragDensity / 2 * std::max(area, tuning::air.skinFriction * largest(shape.area));
        // Drag summed over the faces that sweep the air as they turn about the axis.
        resistance.spinDrag[axis] = spinDensity / 64 *
                                    (shape.area[(axis + 2) % 3] * width * width * width +
                                     shape.area[(axis + 1) % 3] * height * height * height);
        resistance.vane[axis] = steerDensity / 2 * area * tuning::air.pressureLead * std::min(width, height);
        // Lift that swung the path round as fast as the body turns would hold a light sheet in an edge-on
        // dive.
        const double lift = steerDensity * tuning::air.tumblingCirculation * along *
                            std::abs(width * width - height * height);
        resistance.lift[axis] = lift * mass / (mass + 2 * lift);
    }
    // Only the differences between axes turn a body.
    const double common = smallest(resistance.vane);
    resistance.vane -= Vec3{common, common, common};
}

} // namespace

Resistance measureResistance(const Model& model, const RigidBody& body) {
    Resistance resistance;
    double drag = 0;
    double spinDrag = 0;
    for (const Member& member : body.members) {
        const Piece& piece = model.pieces[member.piece];
        const double share = piece.mass / body.mass;
        drag += share * piece.drag;
        spinDrag += share * piece.spinDrag;
        resistance.linearDamping += share * piece.linearDamping;
        resistance.angularDamping += share * piece.angularDamping;
    }
    if (model.air.density > 0 && (drag > 0 || spinDrag > 0)) {
        addAir(resistance, silhouetteOf(model, body), body.mass, model.air.density * drag,
               model.air.density * spinDrag);
        const Vec3 vane = resistance.vane;
        const Vec3 swing =
            divideEach(absEach(Vec3{vane.y - vane.z, vane.z - vane.x, vane.x - vane.y}), body.moments);
        resistance.stiffnessPerSpeed = 2 * largest(resistance.drag) / body.mass + std::sqrt(largest(swing));
        resistance.stiffnessPerSpin =
            2 * largest(divideEach(resistance.spinDrag, body.moments)) + largest(resistance.lift) / body.mass;
    }
    return resistance;
}

} // namespace rv
