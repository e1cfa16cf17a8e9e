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
        field("position", &Body::position, ranged(vector(coordinates)),
              "Where the shape's own origin starts, in the world."),
        field("orientation", &Body::orientation, orientationType(),
              "Its rotation at the start; it is normalised. `rotation_degrees` is easier to write.")
            .byDefault("[0, 0, 0, 1]"),
        field("rotation_degrees", &Body::orientation, degrees, "Turns about the world's X, then Y, then Z."),
        field("velocity", &Body::velocity, ranged(vector(velocities)),
              "How fast it moves at the start, and which way."),
        field("angular_velocity", &Body::angularVelocity, spin,
              "Its spin at the start, about the world's axes. 6.28 is one turn a second."),
        field("body_angular_velocity", &Body::angularVelocity, spin,
              "Its spin at the start, about its own axes.")
            .byDefault(""),
        field("color", &Body::color, paletteType(),
              "Tints its pieces. Each takes a blend from a range, or one colour from a list.")
            .byDefault("[1, 1, 1]")};
}

Fields<Body> matterFields() {
    const Substance plain;
    return {field("material", &Body::material, text("the name of a material"),
                  "[What it is made of](scene.md#built-in-materials). Sets its density, grip, bounce and "
                  "strength, but not its colour."),
            field("mass", &Body::mass, ranged(number({1e-15, 1e18, "kg"})),
                  "The mass of each copy. Its shards or parts share that by volume."),
            field("density", &Body::density, ranged(number(densities)),
                  "The mass of a cubic metre of it. Water has 1000.")
                .byDefault(numberText(plain.density)),
            field("friction", &Body::friction, ranged(number(frictions)),
                  "[Grip](collisions.md#grip-bounce-and-rolling): 0.05 is ice, and 1 is rubber.")
                .byDefault(numberText(plain.surface.friction)),
            field("restitution", &Body::restitution, ranged(number(restitutions)),
                  "Bounce: 0 is none, and 1 loses no speed. Of two surfaces, the larger counts.")
                .byDefault(numberText(plain.surface.restitution)),
            field("rolling_resistance", &Body::rollingResistance, ranged(number(rollingResistances)),
                  "Slows rolling. At 0 a ball rolls for ever; try 0.1.")
                .byDefault(numberText(plain.surface.rollingResistance))};
}

Fields<BodyOptions> physicsFields() {
    const auto coefficient = ranged(number({0, 1e3})), damping = ranged(number({0, 1e4, "1/s"}));
    const auto groups = oneOrMore(text("the name of a group"), "a list of names", 32);
    return {field("inertia", &BodyOptions::inertia, inertiaType(),
                  "How hard it is to spin about each of its own axes, through its centre of mass. By default "
                  "it is worked out from the shape."),
            field("force", &BodyOptions::force, ranged(vector({-1e18, 1e18, "N"})),
                  "A steady push on its centre of mass, in world axes. Shards or parts share it by volume."),
            field("torque", &BodyOptions::torque, ranged(vector({-1e18, 1e18, "N m"})),
                  "A steady twist, in world axes. Shards or parts share it by volume."),
            field("drag", &BodyOptions::drag, coefficient,
                  "How strongly the scene's `air` slows it. A smooth ball has 0.47."),
            field("spin_drag", &BodyOptions::spinDrag, coefficient,
                  "How strongly the scene's `air` slows its spin."),
            field("linear_damping", &BodyOptions::linearDamping, damping,
                  "Slows it, even without air. 0.7 halves its speed each second."),
            field("angular_damping", &BodyOptions::angularDamping, damping,
                  "Slows its spin, even without air. 0.7 halves it each second."),
            field("group", &BodyOptions::groupNames, groups, "The collision groups that the body is in.")
                .byDefault(R"("default")"),
            field("collides_with", &BodyOptions::collidesWithNames, groups,
                  "The groups that it may hit; by default all. Two bodies collide only if each accepts the "
                  "other.")};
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
              "Names its pieces, and lets joints, bonds and `--set` refer to it.")};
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
