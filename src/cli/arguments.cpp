#include "cli/arguments.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/number.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "formats/model_file.hpp"
#include "source/version.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace rv::cli {
namespace {

constexpr int mostThreads = 1024;

/// Strictly, where CLI11 would take "nan", "0x10" and "010".
template <typename Number>
Number parseNumber(const std::string& flag, std::string_view text, Number low, Number high) {
    const std::optional<Number> value = readNumber<Number>(text);
    if (!value || !(*value >= low && *value <= high)) {
        throw Error(Fault::input,
                    concat(flag, " is ", quote(text), "; it must be a ",
                           std::is_integral_v<Number> ? "whole " : "", "number from ", low, " to ", high));
    }
    return *value;
}

using Reader = std::function<void(const std::string&)>;

void addOption(CLI::App& app, const std::string& flag, const std::string& kind, const std::string& help,
               const Reader& read) {
    app.add_option_function<std::string>(flag, read, help)->type_name(kind)->take_last();
}

void addText(CLI::App& app, const std::string& flag, const std::string& kind, const std::string& help,
             std::string& value) {
    addOption(app, flag, kind, help, [&value, flag](const std::string& text) {
        if (text.empty()) {
            throw Error(Fault::input,
                        concat(flag.substr(flag.find("--")), " is empty; is a variable unset?"));
        }
        value = text;
    });
}

template <typename Value, typename Number>
void addNumber(CLI::App& app, const std::string& flag, const std::string& kind, const std::string& help,
               Value& value, Number low, Number high) {
    addOption(app, flag, kind, help,
              [=, &value](const std::string& text) { value = parseNumber(flag, text, low, high); });
}

void addSharedFlags(CLI::App& app, Arguments& arguments) {
    app.add_option_function<std::vector<std::string>>(
           "--set",
           [&arguments](const std::vector<std::string>& each) {
               arguments.overrides.insert(arguments.overrides.end(), each.begin(), each.end());
           },
           "Override a scene key, as in output.target=unity or bodies.0.mass=3")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    addNumber(app, "--threads", "N", "Threads to use; 0, the default, is one for each core",
              arguments.threads, 0, mostThreads);
    addText(app, "--simd", "NAME", "Instruction set: auto, scalar, or one such as avx2", arguments.simd);
    app.add_flag_callback(
        "--json", [&arguments] { arguments.json = true; }, "Print the result as JSON");
    app.add_flag_callback(
        "-q,--quiet", [&arguments] { arguments.quiet = true; }, "Print only errors and what was asked for");
}

void addInputs(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help,
               int least, int most) {
    const auto read = [&arguments, &app, most](const std::vector<std::string>& words) {
        for (const std::string& word : words) {
            const std::vector<std::string> paths = os::expandWildcards(word);
            if (most >= 0 && paths.size() > 1) {
                throw Error(Fault::input, concat(quote(word), " matches ", paths.size(), " files, and ",
                                                 app.get_name(), " takes one there"));
            }
            arguments.inputs.insert(arguments.inputs.end(), paths.begin(), paths.end());
        }
    };
    app.add_option_function<std::vector<std::string>>(name, read, help)
        ->required()
        ->expected(least, most)
        ->allow_extra_args(most < 0)
        ->type_name("");
}

void addVariant(CLI::App& app, Arguments& arguments) {
    addText(app, "--variant", "ID", "Only this variant of the scene", arguments.variant);
}

void addJunit(CLI::App& app, Arguments& arguments) {
    addText(app, "--junit", "FILE", "Also write a JUnit XML report", arguments.junit);
}

void addComparisonFlags(CLI::App& app, Arguments& arguments) {
    addNumber(app, "--tolerance", "M", "Limit in metres for the worst vertex on frames", arguments.tolerance,
              0.0, limits::coordinate);
    addNumber(app, "--tolerance-between-frames", "M", "The same between frames; none by default",
              arguments.toleranceBetweenFrames, 0.0, limits::coordinate);
    addJunit(app, arguments);
}

void addForeignBakeFlags(CLI::App& app, Arguments& arguments) {
    addNumber(app, "--frames", "N", "Frame count, for another tool's bake that does not state it",
              arguments.frames, 1U, static_cast<std::uint32_t>(limits::frames));
    addNumber(app, "--fps", "RATE", "Frame rate, likewise", arguments.fps, 1e-3, 1e6);
    addOption(app, "--target", "NAME", "Engine that it was exported for, likewise",
              [&arguments](const std::string& text) {
                  const auto found = std::find(targetNames.begin(), targetNames.end(), lowerCase(text));
                  if (found == targetNames.end()) {
                      throw Error(Fault::input, concat("--target is ", quote(text), "; it must be one of ",
                                                       CLI::detail::join(targetNames, ", ")));
                  }
                  arguments.target = static_cast<Target>(found - targetNames.begin());
              });
}

void describeBake(CLI::App& app, Arguments& arguments) {
    addInputs(app, arguments, "INPUT", "Scenes, animated models or folders of scenes; - is standard input", 1,
              -1);
    addText(app, "-o,--output", "DIR", "Folder to write in; the default is out", arguments.output);
    app.add_flag("--preview", arguments.preview, "Also write DIR/NAME.html, which plays the bake");
    app.add_flag("--overlays", arguments.overlays,
                 "Write that page with collision parts, bonds, forces and more");
    app.add_flag("--force", arguments.force, "Bake even what is up to date");
    app.add_flag("--watch", arguments.watch, "Bake again on each save; an open preview follows");
    addVariant(app, arguments);
    addOption(app, "--shard", "K/N", "Bake share K of N of the batch, counting from 1",
              [&arguments](const std::string& text) {
                  const std::size_t slash = text.find('/');
                  if (slash == std::string::npos) {
                      throw Error(Fault::input,
                                  concat("--shard is ", quote(text), "; it must be K/N, as in 2/8"));
                  }
                  arguments.shareCount = parseNumber("N in --shard K/N", text.substr(slash + 1), 1U,
                                                     static_cast<std::uint32_t>(limits::bakesPerBatch));
                  arguments.shareIndex =
                      parseNumber("K in --shard K/N", text.substr(0, slash), 1U, arguments.shareCount);
              });
    addText(app, "--depfile", "FILE", "Also write the files read, for Make or Ninja", arguments.depfile);
    addJunit(app, arguments);
}

void describeCommands(CLI::App& program, Arguments& arguments) {
    const std::string scene = "A scene; - is standard input";
    const std::string bake = "A manifest, a bake's folder or one of its files";
    const std::string toStandardOutput = "File to write; the default is -, standard output";

    describeBake(*program.add_subcommand("bake", "Simulate scenes and write their meshes and textures"),
                 arguments);

    CLI::App& simulate = *program.add_subcommand("simulate", "Write the motion alone, as CSV");
    addInputs(simulate, arguments, "SCENE", scene, 1, 1);
    addText(simulate, "-o,--output", "FILE", toStandardOutput, arguments.output);
    addVariant(simulate, arguments);

    CLI::App& check = *program.add_subcommand("check", "Validate a scene without simulating it");
    addInputs(check, arguments, "SCENE", scene, 1, 1);
    addVariant(check, arguments);

    CLI::App& verify = *program.add_subcommand("verify", "Decode bakes and compare them with their source");
    addInputs(verify, arguments, "MANIFEST", "Manifests, or folders of bakes", 1, -1);
    addText(verify, "--scene", "FILE", "The source, if not where the manifest says", arguments.scene);
    addComparisonFlags(verify, arguments);

    CLI::App& diff = *program.add_subcommand("diff", "Compare two bakes, or two folders of them, as motion");
    addInputs(diff, arguments, "BAKE", bake, 2, 2);
    addComparisonFlags(diff, arguments);
    addForeignBakeFlags(diff, arguments);

    CLI::App& inspect = *program.add_subcommand("inspect", "Describe a bake, ours or Houdini's");
    addInputs(inspect, arguments, "BAKE", bake, 1, 1);
    addForeignBakeFlags(inspect, arguments);

    CLI::App& preview = *program.add_subcommand("preview", "Write one offline page that plays a bake");
    addInputs(preview, arguments, "BAKE", bake, 1, 1);
    addText(preview, "-o,--output", "FILE", "Page to write; the default is NAME.html", arguments.output);
    addForeignBakeFlags(preview, arguments);

    CLI::App& init = *program.add_subcommand("init", "Write a starter scene, or one that breaks a model");
    init.add_option("FILE", arguments.inputs, "A model to break, or the scene to write, or both")
        ->type_name("")
        ->expected(1, 2);
    addText(init, "-o,--output", "FILE", toStandardOutput, arguments.output);
    init.add_flag("--force", arguments.force, "Replace a file that exists");

    CLI::App& schema = *program.add_subcommand("schema", "Write the JSON Schema of scenes");
    addText(schema, "-o,--output", "FILE", toStandardOutput, arguments.output);
}

/// Leaves its model, if any, as the only input.
void sortFilesOfInit(Arguments& arguments) {
    std::vector<std::string>& files = arguments.inputs;
    if (!files.empty() && !isModelFile(toPath(files.back()))) {
        arguments.output = arguments.output.empty() ? files.back() : arguments.output;
        files.pop_back();
    }
    if (files.size() > 1 ||
        (!files.empty() && (!isModelFile(toPath(files[0])) || isModelFile(toPath(arguments.output))))) {
        throw Error(Fault::input,
                    "init takes one model and one scene to write, as in: rigidvat init prop.glb prop.json");
    }
}

[[noreturn]] void refuseUsage(CLI::App& program, const CLI::ParseError& error) {
    if (!program.get_subcommands().empty()) {
        throw Error(Fault::input, concat(error.what(), "; see rigidvat ",
                                         program.get_subcommands()[0]->get_name(), " --help"));
    }
    const std::vector<std::string> unknown = program.remaining();
    const std::string commands = CLI::detail::join(
        program.get_subcommands({}), [](const CLI::App* command) { return command->get_name(); }, ", ");
    throw Error(Fault::input,
                concat(unknown.empty() ? "no command was given" : quote(unknown[0]) + " is not a command",
                       "; use one of ", commands, ", or --help",
                       unknown.empty() ? ", or drop a scene or a model on the program" : ""));
}

} // namespace

std::optional<Arguments> parseArguments(std::vector<std::string> words) {
    Arguments arguments;
    CLI::App program("Simulates rigid bodies and bakes them to vertex animation textures.", "rigidvat");
    program.set_version_flag("--version", concat("rigidvat ", buildVersion()));
    program.require_subcommand(1);
    describeCommands(program, arguments);
    addSharedFlags(program, arguments);
    for (CLI::App* command : program.get_subcommands({})) {
        addSharedFlags(*command, arguments);
    }
    program.footer(
        "Exit codes: 0 done, 1 a comparison or budget failed, 2 bad input or usage, 3 could not write.");

    try {
        std::reverse(words.begin(), words.end()); // CLI11 takes them from the back.
        program.parse(words);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        refuseUsage(program, error);
    }
    arguments.command = program.get_subcommands()[0]->get_name();
    if (arguments.command == "init") {
        sortFilesOfInit(arguments);
    }
    return arguments;
}

} // namespace rv::cli
