// The keys at the top of a scene.
#include "scene/keys/keys.hpp"
#include "scene/keys/time_keys.hpp"
#include "scene/names.hpp"

namespace rv::scene {
namespace {

Fields<Preamble> preambleFields() {
    const auto version = convert(whole({1, 1e9}), [](std::uint32_t stated, const Value& value) {
        if (stated > formatVersion) {
            value.refuse(
                concat("this rigidvat reads scenes up to version ", formatVersion, ", so use a newer one"));
        }
        return stated;
    });
    const auto name = convert(text("text"), [](std::string stated, const Value& value) {
        if (const std::string fault = fileNameFault(stated); !fault.empty()) {
            value.refuse(fault);
        }
        return stated;
    });
    const auto changes = convert(named(anything(), "an object of changes"), [](const auto&) { return 0; });
    const auto values = convert(list(anything(), "a list of values", 1), [](const auto&) { return 0; });
    const auto variants =
        convert(oneOrMore(named(either(changes, values), "an object"), "a list of them", 64),
                [](const auto&, const Value& value) { return value.json(); });
    return {field("$schema", &Preamble::schema, text("text"),
                  "Where an editor finds the output of `rigidvat schema`."),
            field("version", &Preamble::version, version, "The version of the scene format."),
            field("name", &Preamble::name, name,
                  "Starts the name of each file of the bake. By default the scene file's name."),
            field("extends", &Preamble::bases, oneOrMore(filePath(), "a list of paths", limits::bases),
                  "Scenes that this one changes. Later ones win."),
            field("abstract", &Preamble::isAbstract, flag(),
                  "Marks a base for other scenes, which is passed over when its folder is baked."),
            field("variants", &Preamble::variants, variants,
                  "Makes [several bakes](scene.md#variants) from one scene, each with its own changes.")};
}

Fields<SubstanceChanges> surfaceFields() {
    using Changes = SubstanceChanges;
    return {field("friction", &Changes::friction, number(frictions), "As for a body."),
            field("restitution", &Changes::restitution, number(restitutions), "As for a body."),
            field("rolling_resistance", &Changes::rollingResistance, number(rollingResistances),
                  "As for a body.")};
}

Type<SubstanceChanges> substanceType() {
    Fields<SubstanceChanges> fields{
        field("density", &SubstanceChanges::density, number(densities), "As for a body.")};
    addFields(fields, surfaceFields());
    fields.push_back(field("strength", &SubstanceChanges::strength, number(strengths), "Of bonds."));
    fields.push_back(field("bend_degrees", &SubstanceChanges::bendDegrees, number(bendAngles), "Of bonds."));
    fields.push_back(field("breaks_like", &SubstanceChanges::breaksLike,
                           choice<BreaksLike>({"stone", "wood", "glass"}),
                           "The style of its cracks, with `fracture.natural` and `fracture.rough`."));
    return record(std::move(fields));
}

Type<SceneGround> groundType() {
    Fields<SceneGround> fields{
        field("height", &SceneGround::height, number(coordinates), "Along Y."),
        field("material", &SceneGround::material, text("the name of a material"), "As for a body.")};
    addFields(fields, &SceneGround::changes, surfaceFields());
    return record(std::move(fields));
}

Type<Air> airType() {
    struct StatedAir {
        double density = 1.2;
        Vec3 wind;
    };
    return convert(record<StatedAir>(
                       {field("density", &StatedAir::density, number({0, 1e5, "kg/m^3", "water is 1000"}),
                              "Thicker air slows everything more."),
                        field("wind", &StatedAir::wind, vector(velocities), "Carries light pieces along.")}),
                   [](const StatedAir& air) {
                       return Air{air.density, air.wind};
                   });
}

Type<SolverSettings> solverType() {
    using Solver = SolverSettings;
    return record<Solver>(
        {field(
             "integrator", &Solver::integrator, choice<Integrator>({"rk4", "euler"}),
             "Leave it, unless you must [match a Houdini VEX set-up](flight.md). `euler` is far less exact."),
         field("gyroscopic", &Solver::gyroscopic, choice<Gyroscopic>({"physical", "mirrored", "off"}),
               "How a spinning piece wobbles: as in reality, the opposite way as in some VEX set-ups, or not "
               "at all."),
         field("substeps", &Solver::substeps, whole({1, limits::stepsPerFrame}),
               "Fixes the number of steps a frame. More makes tall stacks firmer. By default the solver "
               "chooses."),
         field("sleep", &Solver::sleep, flag(),
               "Pieces at rest stop being simulated, and hold exactly still."),
         field("bounce_threshold", &Solver::bounceThreshold, number({0, 1e6, "m/s"}),
               "Nothing bounces below this speed. By default it follows the size of the pieces.")});
}

Fields<Model> worldFields() {
    Fields<Model> fields;
    addFields(
        fields, &Model::timing,
        {field("frames", &Timing::frames, whole({1, limits::frames}),
               concat("How many are baked. By default up to the last key of `retime`, or the whole "
                      "animation or pose table, or else ",
                      defaultFrames, '.')),
         field("fps", &Timing::fps, number({0.001, 1e6}), "Frames a second."),
         field("start_frame", &Timing::startFrame, whole({0, limits::frames - 1}),
               "The first frame baked. The simulation always starts at time 0."),
         field(
             "retime", &Timing::retime, retimeType(),
             "[Slows, freezes or reverses](time.md#retime) the shot. Each key gives two times in seconds.")});
    const auto kill =
        record<KillPlane>({field("height", &KillPlane::height, number(coordinates), "Along Y.").required(),
                           field("shrink", &KillPlane::shrink, flag(), "Also shrinks the piece away.")});
    addFields(
        fields,
        {field("seed", &Model::seed, whole<std::uint64_t>(seeds),
               "Decides every random choice. Change it for another try with the same settings."),
         field("gravity", &Model::gravity, vector({-1e6, 1e6, "m/s^2"}),
               "How quickly things fall, and which way. The Moon has [0, -1.6, 0]."),
         field("collisions", &Model::collisions, flag(),
               "False lets everything pass through everything else."),
         field("air", &Model::air, airType(),
               "Adds air, which slows light pieces and makes flat ones flutter. By default there is none."),
         field("kill", &Model::kill, kill,
               "Stops a piece, or bonded ones together, whose centre falls below a height."),
         field("settle_by", &Model::settleBy, number(times),
               "[Brings to rest](time.md#settling) all that has landed by this simulated time."),
         field("solver", &Model::solver, solverType(),
               "Settings of the simulation itself, which you will seldom need.")});
    return fields;
}

Fields<SceneContents> fixedSceneFields() {
    Fields<SceneContents> fields;
    for (Field<Preamble>& each : preambleFields()) {
        each.key.read = [](const Value& value, void*) { value.fail("cannot be set in a variant"); };
        fields.push_back({std::move(each.key)});
    }
    addFields(fields, &SceneContents::world, worldFields());
    addFields(
        fields,
        {field("ground", &SceneContents::ground, groundType(),
               "An endless, level floor. By default there is none."),
         field("materials", &SceneContents::materials,
               named(substanceType(), "an object of materials by name"),
               "Adds named materials, or changes the built-in ones."),
         field("bodies", &SceneContents::bodies, list(bodyType(), "a list of bodies", 1, limits::pieces),
               "The things in the scene. Their pieces are numbered by body, then by copy, then by part or "
               "shard.")
             .required(),
         field("bonds", &SceneContents::bonds, sceneBondsType(),
               "Glues different bodies where they touch. The later entry wins."),
         field("joints", &SceneContents::joints, list(jointType(), "a list of joints", 0, limits::joints),
               "Each is an object whose one key names the kind."),
         field("poses", &SceneContents::poseFile, filePath(),
               "A CSV table that moves every baked piece, in place of a simulation."),
         field("output", &SceneContents::output, outputType(), "What is written, and for which engine."),
         field("budget", &SceneContents::budget, budgetType(), "Limits that the bake must keep to.")});
    return fields;
}

} // namespace

const Type<Preamble>& preambleType() {
    static const Type<Preamble> type = record(preambleFields());
    return type;
}

Type<SceneContents> sceneType(std::span<const ForceKind> forceKinds) {
    static const Fields<SceneContents> fixed = fixedSceneFields();
    Fields<SceneContents> fields = fixed;
    const auto bodies = std::find_if(fields.begin(), fields.end(),
                                     [](const auto& each) { return each.key.name == "bodies"; });
    fields.insert(bodies + 1, field("forces", &SceneContents::forces,
                                    list(forceType(forceKinds), "a list of forces", 0, 1000),
                                    "Each is an object whose one key names the kind."));
    return record(std::move(fields));
}

} // namespace rv::scene
