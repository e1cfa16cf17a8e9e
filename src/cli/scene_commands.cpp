// The commands that work on scenes without baking them.
#include "bake/dry_run.hpp"
#include "bake/simulate.hpp"
#include "cli/commands.hpp"
#include "cli/output_guard.hpp"
#include "core/system.hpp"
#include "dynamics/force_catalogue.hpp"
#include "scene/schema.hpp"
#include "scene/starter/model_scene.hpp"
#include "stored/timeline_json.hpp"

namespace rv::cli {
namespace {

std::string sourceHeadline(const Source& source) {
    const Timeline timeline = source.takes().timeline;
    return concat(source.scene.name, ": ", countText(source.model.bakedCount, "piece"), ", ",
                  countText(timeline.frames(), "frame"), " at ", source.model.timing.fps, " fps",
                  timeline.clips.empty() ? "" : ", " + countText(timeline.clips.size(), "clip"));
}

} // namespace

int runSimulate(const Arguments& arguments, Console& console) {
    const Source source = loadSource(toPath(arguments.inputs[0]), arguments.overrides, arguments.variant);
    for (const Path& input : source.scene.files) {
        protectInput(arguments, input);
    }
    const Warnings warnings = simulateToTable(source, toPath(arguments.output), [&console](double share) {
        os::stopIfInterrupted();
        console.progress(share);
    });
    console.warn(sceneLabel(source.file, source.scene.variant), warnings);
    console.summary(concat(sourceHeadline(source), ", written to ",
                           arguments.output == "-" ? "standard output" : arguments.output, " in ",
                           secondsText(console.secondsElapsed()), '\n'));
    const Timeline timeline = source.takes().timeline;
    console.json(jsonText({{"name", source.scene.name},
                           {"pieces", source.model.bakedCount},
                           {"frames", timeline.frames()},
                           {"fps", source.model.timing.fps},
                           {"clips", clipsJson(timeline.clips)},
                           {"file", arguments.output},
                           {"warnings", warnings}}));
    return 0;
}

int runCheck(const Arguments& arguments, Console& console) {
    const OpenScene scene = openScene(toPath(arguments.inputs[0]), arguments.overrides);
    std::string json;
    for (const Variant& variant :
         arguments.variant.empty() ? bakesOf(scene) : std::vector<Variant>{{arguments.variant}}) {
        os::stopIfInterrupted();
        Source source = loadSource(scene, variant.id, checkBakeAsStated);
        checkBakeable(source);
        const std::vector<Standing> standings = checkStanding(source);
        console.warn(sceneLabel(source.file, source.scene.variant), source.warnings);
        console.summary(sourceHeadline(source) + ", ready to bake\n" + marginsAsText(source, standings));
        if (arguments.json && json.empty()) {
            json = piecesAsJson(source, standings);
        }
    }
    console.json(json);
    return 0;
}

int runInit(const Arguments& arguments, Console& console) {
    const std::string& file = arguments.output;
    std::error_code unknown;
    if (file != "-" && !arguments.force && std::filesystem::is_regular_file(toPath(file), unknown)) {
        throw Error(Fault::input, file + " exists; choose another name, or replace it with --force");
    }
    if (arguments.inputs.empty()) {
        writeTextFile(file, starterScene());
    } else {
        const ModelScene scene = sceneForModel(toPath(arguments.inputs[0]), toPath(file).parent_path());
        writeTextFile(file, scene.text);
        console.summary(scene.guesses + ". If that is wrong, change it in the scene.\n");
    }
    if (file != "-") {
        console.summary(concat("Wrote ", file, ". Next: rigidvat bake ", file, " -o out --preview\n"));
        console.json(jsonText({{"file", file}}));
    }
    return 0;
}

int runSchema(const Arguments& arguments, Console& /*console*/) {
    writeTextFile(arguments.output, sceneSchema(forceKinds()));
    return 0;
}

} // namespace rv::cli
