// The keys of a body, and the checks between them.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

using Inertia = std::variant<Ranged<Vec3>, Mat3>;

/// Relative. Lets through a flat plate's tensor that was rounded to six digits.
constexpr double inertiaSlack = 1e-5;
constexpr const char* inertiaRule = "no solid has that inertia: each principal moment must be above 0 and at "
                                    "most the sum of the other two";

bool isPositiveDefinite(const Mat3& m) {
    return m.x.x > 0 && m.x.x * m.y.y - m.x.y * m.y.x > 0 && determinant(m) > 0;
}

Inertia checkedMoments(const Ranged<Vec3>& moments, const Value& value) {
    for (int axis = 0; axis < 3; ++axis) {
        const double others = moments.min[(axis + 1) % 3] + moments.min[(axis + 2) % 3];
        if (moments.max[axis] > others * (1 + inertiaSlack)) {
            value.refuse(inertiaRule);
        }
    }
    return moments;
}

Inertia checkedTensor(const std::vector<Vec3>& rows, const Value& value) {
    const Mat3 given{rows[0], rows[1], rows[2]};
    const Mat3 tensor = (given + transposed(given)) * 0.5, skew = given - tensor;
    const double trace = tensor.x.x + tensor.y.y + tensor.z.z;
    if (length(skew.x) + length(skew.y) + length(skew.z) > std::abs(trace) * inertiaSlack) {
        value.refuse("an inertia tensor must be symmetric");
    }
    // Half the trace less the tensor is the second moment of the mass, which is never negative.
    if (!isPositiveDefinite(tensor) ||
        !isPositiveDefinite(Mat3::identity() * (trace * (0.5 + inertiaSlack)) - tensor)) {
        value.refuse(inertiaRule);
    }
    return tensor;
}

Type<Inertia> inertiaType() {
    return either(convert(ranged(vector({1e-30, 1e30, "kg m^2"})), checkedMoments),
                  convert(list(vector({-1e30, 1e30, "kg m^2"}), "a 3 by 3 matrix", 3, 3), checkedTensor));
}

Type<Orientation> orientationType() {
    const auto stated =
        convert(rangeOf<QuatRange>(quaternionType()), [](QuatRange range) { return Orientation(range); });
    return either(stated, convert(choice<int>({"random"}), [](int) { return Orientation(AnyRotation{}); }));
}

Fields<Body> placingFields() {
    const auto degrees =
        convert(ranged(vector(angles)), [](const Ranged<Vec3>& range) { return Orientation(range); });
    const auto spin = ranged(vector({-1e6, 1e6, "rad/s"}));
    return {
        field("scale", &Body::scale, sizeType({1e-6, 1e6}), "Multiplies the shape along its own axes."),
        field("position", &Body::position, ranged(vector(coordinates)), "Of the shape's own origin."),
        field("orientation", &Body::orientation, orientationType(), "It is normalised.")
            .byDefault("[0, 0, 0, 1]"),
        field("rotation_degrees", &Body::orientation, degrees, "Turns about the world's X, then Y, then Z."),
        field("velocity", &Body::velocity, ranged(vector(velocities)), "Of the centre of mass."),
        field("angular_velocity", &Body::angularVelocity, spin, "In world axes."),
        field("body_angular_velocity", &Body::angularVelocity, spin, "In the shape's axes.").byDefault(""),
        field("color", &Body::color, paletteType(),
              "A range blends from one colour to the other, and each piece picks one from a list.")
            .byDefault("[1, 1, 1]")};
}

Fields<Body> matterFields() {
    const Substance plain;
    return {
        field("material", &Body::material, text("the name of a material"),
              "Sets the defaults of density, friction, restitution, rolling resistance and bond strength."),
        field("mass", &Body::mass, ranged(number({1e-15, 1e18, "kg"})),
              "Of each copy, which its shards or parts share by volume."),
        field("density", &Body::density, ranged(number(densities)), "Gives the mass from the volume.")
            .byDefault(numberText(plain.density)),
        field("friction", &Body::friction, ranged(number(frictions)),
              "Two surfaces use the geometric mean of theirs.")
            .byDefault(numberText(plain.surface.friction)),
        field("restitution", &Body::restitution, ranged(number(restitutions)),
              "Two surfaces use the larger of theirs.")
            .byDefault(numberText(plain.surface.restitution)),
        field("rolling_resistance", &Body::rollingResistance, ranged(number(rollingResistances)),
              "Slows rolling: the lever arm of the resisting torque over the radius.")
            .byDefault(numberText(plain.surface.rollingResistance))};
}

Fields<BodyOptions> physicsFields() {
    const auto coefficient = ranged(number({0, 1e3})), damping = ranged(number({0, 1e4, "1/s"}));
    const auto groups = oneOrMore(text("the name of a group"), "a list of names", 32);
    return {
        field("inertia", &BodyOptions::inertia, inertiaType(),
              "Replaces the computed tensor: about the centre of mass, in the shape's axes."),
        field("force", &BodyOptions::force, ranged(vector({-1e18, 1e18, "N"})),
              "Constant, in world axes, at the centre of mass. Shards or parts share it by volume."),
        field("torque", &BodyOptions::torque, ranged(vector({-1e18, 1e18, "N m"})),
              "Constant, in world axes, and shared likewise."),
        field("drag", &BodyOptions::drag, coefficient, "The coefficient of air drag on motion."),
        field("spin_drag", &BodyOptions::spinDrag, coefficient, "The coefficient of air drag on spin."),
        field("linear_damping", &BodyOptions::linearDamping, damping, "The rate at which velocity decays."),
        field("angular_damping", &BodyOptions::angularDamping, damping, "The rate at which spin decays."),
        field("group", &BodyOptions::groupNames, groups, "The collision groups that the body is in.")
            .byDefault(R"("default")"),
        field("collides_with", &BodyOptions::collidesWithNames, groups,
              "By default all groups. Two bodies collide only if each accepts the other.")};
}

void addOptionFields(Fields<Body>& fields, Fields<BodyOptions> more) {
    for (Field<BodyOptions>& each : more) {
        each.key.read = [read = std::move(each.key.read)](const Value& value, void* body) {
            read(value, &static_cast<Body*>(body)->editOptions());
        };
        fields.push_back({std::move(each.key)});
    }
}

void checkBodyOptions(const Body& body, const Value& value) {
    const BodyOptions& options = body.options();
    const auto refuseIf = [&value](bool wrong, const char* key, const char* reason) {
        if (wrong) {
            value[key].refuse(reason);
        }
    };
    if (body.shape.solid.kind != Solid::Kind::mesh) {
        const char* reason = R"(it applies only to a shape that is a "mesh")";
        refuseIf(options.metresPerUnit.has_value(), "units", reason);
        refuseIf(options.upAxis.has_value(), "up_axis", reason);
        refuseIf(options.include.has_value(), "include", reason);
        refuseIf(options.exclude.has_value(), "exclude", reason);
        refuseIf(!options.rules.empty(), "rules", reason);
        refuseIf(options.parts != Parts::whole, "parts", reason);
        refuseIf(options.animation.has_value(), "animation", reason);
    }
    refuseIf(!options.rules.empty() && options.parts == Parts::whole, "parts",
             R"(rules are for the parts of a body, so it must be "nodes" or "islands")");
    refuseIf(options.fixed && (options.keyframes || options.animation), "static",
             R"(a static body cannot move; "export": false keeps a moving one out of the bake)");
    if (body.drive() != Drive::simulated) {
        const char* reason = options.fixed
                                 ? "a static body cannot break"
                                 : R"(a keyframed or animated body cannot break until it has a "release")";
        refuseIf(options.fracture != nullptr, "fracture", reason);
        refuseIf(options.bonds.has_value(), "bonds", reason);
    }
    refuseIf(options.inertia && (options.fracture || options.parts != Parts::whole ||
                                 (options.animation && options.statesRelease)),
             "inertia", "shards and parts take their inertia from their shapes, so leave it out");
    refuseIf(options.animationRepeats && !options.animation, "animation_repeats",
             R"(the body has no "animation")");
    if (options.animation) {
        const auto uniform = [](Vec3 scale) { return smallest(scale) == largest(scale); };
        const Ranged<Vec3>& scale = body.scale;
        refuseIf(!uniform(scale.min) || !uniform(scale.max) || (scale.varies() && !scale.together), "scale",
                 "an animated body takes one scale for all three axes");
        refuseIf(value.has("parts") && options.parts != Parts::nodes, "parts",
                 "an animated body has one piece for each node, so leave it out");
    }
}

void finishBody(Body& body, const Value& value) {
    body.spinsInOwnAxes = value.has("body_angular_velocity");
    if (body.ownOptions) {
        body.ownOptions->statesRelease = value.has("release");
        if (!body.options().rules.empty() && !value.has("parts")) {
            body.ownOptions->parts = Parts::nodes;
        }
        checkBodyOptions(body, value);
    }
}

/// Every piece of a body holds a copy of its name.
std::string checkedBodyName(std::string name, const Value& value) {
    constexpr std::size_t longest = 255;
    if (name.size() > longest) {
        value.refuse(concat("the limit for a name is ", longest, " bytes"));
    }
    return name;
}

Type<Body> makeBodyType() {
    Fields<Body> fields = bodyFields();
    addOptionFields(fields, {rulesField()});
    return record(std::move(fields), finishBody);
}

} // namespace

Fields<Body> bodyFields() {
    Fields<Body> fields{
        field("shape", &Body::shape, shapeType(), R"(For example {"box": [1, 2, 3]}.)").required(),
        field("name", &Body::name, convert(text("text"), checkedBodyName),
              "Names its pieces, and stands for its number in a key path.")};
    addFields(fields, placingFields());
    addFields(fields, matterFields());
    addOptionFields(fields, modelFields());
    addOptionFields(fields, physicsFields());
    addOptionFields(fields, copyFields());
    addOptionFields(fields, driveFields());
    addOptionFields(fields, destructionFields());
    return fields;
}

const Type<Body>& bodyType() {
    static const Type<Body> type = makeBodyType();
    return type;
}

} // namespace rv::scene
