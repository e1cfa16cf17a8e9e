#include "bake/failure.hpp"
#include "cli/commands.hpp"
#include "cli/dropped_files.hpp"
#include "cli/output_guard.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/system.hpp"
#include "preview/preview.hpp"

#include <algorithm>
#include <array>

namespace rv::cli {
namespace {

struct Command {
    std::string_view name;
    int (*run)(const Arguments&, Console&);
    bool readsScene;
    std::string_view defaultOutput;
};

constexpr std::array<Command, 9> commands{{
    {"bake", runBake, true, "out"},
    {"simulate", runSimulate, true, "-"},
    {"check", runCheck, true, ""},
    {"verify", runVerify, true, ""},
    {"diff", runDiff, false, ""},
    {"inspect", runInspect, false, ""},
    {"preview", runPreview, false, ""},
    {"init", runInit, false, "-"},
    {"schema", runSchema, false, "-"},
}};

int runCommand(Arguments arguments) {
    const Command& command = *std::find_if(commands.begin(), commands.end(), [&](const Command& each) {
        return each.name == arguments.command;
    });
    if (!command.readsScene && !arguments.overrides.empty()) {
        throw Error(Fault::input, concat("--set changes a scene, and ", command.name, " reads none"));
    }
    if (arguments.output.empty()) {
        arguments.output = command.defaultOutput;
    }
    checkOutputNames(arguments);
    setThreadCount(arguments.threads);
    selectSimd(arguments.simd);
    Console console(arguments);
    try {
        return command.run(arguments, console);
    } catch (const Error& error) {
        console.warn({}, error.warnings());
        throw;
    }
}

int runWords(std::vector<std::string> words) {
    const std::optional<Arguments> arguments = parseArguments(std::move(words));
    return arguments ? runCommand(*arguments) : 0;
}

/// The page of the bake that is named after the last file, or else the folder.
Path resultOfDrop(const std::vector<std::string>& words) {
    const Path folder = toPath(parseArguments(words)->output);
    const Path page = folder / toPath(previewFileName(toText(toPath(words.back()).stem())));
    std::error_code unknown;
    return std::filesystem::exists(page, unknown) ? page : folder;
}

} // namespace
} // namespace rv::cli

int main(int argc, char** argv) {
    using namespace rv;
    int code = 0;
    bool fromDesktop = false;
    Path result;
    try {
        std::vector<std::string> words = os::startProcess(argc, argv);
        const bool dropped = cli::areDroppedFiles(words);
        fromDesktop = dropped || words.empty();
        if (dropped) {
            words = cli::commandForDroppedFiles(words);
        }
        code = cli::runWords(words);
        if (dropped && code == 0) {
            result = cli::resultOfDrop(words);
        }
    } catch (...) {
        haltIfInterrupted();
        const Error failure = currentFailure();
        std::fprintf(stderr, "error: %s\n", failure.what());
        code = static_cast<int>(failure.fault());
    }
    if (fromDesktop) {
        os::lingerOnDesktop(result);
    }
    haltIfInterrupted();
    return code;
}
