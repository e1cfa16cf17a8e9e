// The commands that read bakes.
#include "bake/failure.hpp"
#include "check/diff.hpp"
#include "check/inspect.hpp"
#include "check/verify.hpp"
#include "cli/commands.hpp"
#include "core/system.hpp"
#include "preview/preview.hpp"
#include "stored/damage.hpp"
#include "stored/json.hpp"

#include <algorithm>

namespace rv::cli {
namespace {

OpenOptions openOptions(const Arguments& arguments) {
    return {arguments.frames, arguments.fps, arguments.target};
}

int reportExitCode(const Report& report) {
    int code = 0;
    for (const ReportEntry& entry : report.entries) {
        if (entry.verdict == Verdict::failed || entry.verdict == Verdict::error) {
            code = std::max(code,
                            static_cast<int>(entry.verdict == Verdict::failed ? Fault::check : Fault::input));
        }
    }
    return code;
}

/// A summary holds the reasons for a failure, but --quiet and --json hide summaries and never errors.
void showHiddenFailures(const Report& report, const Arguments& arguments, Console& console) {
    for (const ReportEntry& entry : report.entries) {
        if ((arguments.quiet || arguments.json) && reportExitCode({{}, {entry}}) != 0) {
            console.error(concat(entry.name, ": ", entry.message.substr(0, entry.message.find('\n'))));
        }
    }
}

std::vector<Path> bakesToVerify(const Arguments& arguments) {
    std::vector<Path> bakes;
    for (const std::string& input : arguments.inputs) {
        std::error_code unknown;
        const auto found = std::filesystem::is_directory(toPath(input), unknown) ? findBakes(toPath(input))
                                                                                 : std::vector<BakeFiles>{};
        for (const BakeFiles& files : found) {
            bakes.push_back(files.manifest.empty() ? files.position : files.manifest);
        }
        if (found.empty()) {
            bakes.push_back(toPath(input));
        }
    }
    return bakes;
}

bool isBakesOwnPage(const Path& page, const BakeFiles& files) {
    std::error_code unknown;
    return !files.manifest.empty() && page.filename() == toPath(previewFileName(files.name)) &&
           std::filesystem::equivalent(page.parent_path() / ".", files.folder / ".", unknown);
}

} // namespace

int runVerify(const Arguments& arguments, Console& console) {
    const VerifyOptions options{arguments.tolerance, arguments.toleranceBetweenFrames,
                                toPath(arguments.scene), arguments.overrides};
    const std::vector<Path> bakes = bakesToVerify(arguments);
    Report report{"verify"};
    Json results = Json::array();
    for (const Path& bake : bakes) {
        os::stopIfInterrupted();
        console.progress(static_cast<double>(results.size()) / static_cast<double>(bakes.size()));
        try {
            const Verification result = verifyBake(bake, options);
            console.warn(result.name, result.warnings);
            console.summary(toText(result));
            report.entries.push_back(toReportEntry(result));
            showHiddenFailures({{}, {report.entries.back()}}, arguments, console);
            results.push_back(Json::parse(toJson(result)));
        } catch (const Error& error) {
            if (error.fault() == Fault::resource) {
                throw;
            }
            console.error(error.what());
            report.entries.push_back({toText(bake), Verdict::error, error.what()});
            results.push_back({{"manifest", toText(bake)}, {"passed", false}, {"error", error.what()}});
        }
    }
    const int code = reportExitCode(report);
    // The keys of a lone bake stand at the top too, so that a script need not look in the list.
    Json json = bakes.size() == 1 ? results[0] : Json{{"passed", code == 0}};
    json["bakes"] = std::move(results);
    console.json(jsonText(json));
    writeJunitIfAsked(arguments, report);
    return code;
}

int runDiff(const Arguments& arguments, Console& console) {
    const Diff diff =
        diffBakes(toPath(arguments.inputs[0]), toPath(arguments.inputs[1]),
                  {arguments.tolerance, arguments.toleranceBetweenFrames, openOptions(arguments)});
    for (const BakeDifference& bake : diff.bakes) {
        console.warn(bake.name, bake.warnings);
    }
    const Report report = toReport(diff);
    console.summary(toText(diff));
    showHiddenFailures(report, arguments, console);
    console.json(toJson(diff));
    writeJunitIfAsked(arguments, report);
    return reportExitCode(report);
}

int runInspect(const Arguments& arguments, Console& console) {
    const Inspection inspection = inspectBake(toPath(arguments.inputs[0]), openOptions(arguments));
    console.warn(inspection.name, inspection.warnings);
    console.summary(toText(inspection));
    console.json(toJson(inspection));
    return 0;
}

int runPreview(const Arguments& arguments, Console& console) {
    const BakeFiles files = locateBake(toPath(arguments.inputs[0]));
    const std::string page = arguments.output.empty() ? previewFileName(files.name) : arguments.output;
    // Any other page is a copy that no rebake looks after, and the bake's folder may be read-only.
    std::optional<StagedOutput> bakesLock;
    if (isBakesOwnPage(toPath(page), files)) {
        bakesLock.emplace(files.folder, files.name);
    }
    const OpenBake bake = openBake(files, openOptions(arguments));
    console.warn(bake.files.name, bake.notes);
    if (bake.manifest) {
        console.warn(bake.files.name, findDamage(*bake.manifest, bake.files.folder));
    }
    writePreview(bake, toPath(page));
    if (page != "-") {
        console.summary(concat("Wrote ", page, "; open it in a browser.\n"));
        console.json(jsonText({{"preview", page}}));
    }
    return 0;
}

} // namespace rv::cli
