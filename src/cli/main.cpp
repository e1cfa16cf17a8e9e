#include "bake/failure.hpp"
#include "cli/commands.hpp"
#include "cli/output_guard.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/system.hpp"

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

} // namespace
} // namespace rv::cli

int main(int argc, char** argv) {
    int code = 0;
    try {
        if (const auto arguments = rv::cli::parseArguments(rv::os::startProcess(argc, argv))) {
            code = rv::cli::runCommand(*arguments);
        }
    } catch (...) {
        const rv::Error failure = rv::currentFailure();
        std::fprintf(stderr, "error: %s\n", failure.what());
        code = static_cast<int>(failure.fault());
    }
    if (rv::os::interrupted()) {
        rv::os::exitAsInterrupted();
    }
    return code;
}
