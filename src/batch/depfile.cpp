#include "batch/depfile.hpp"

#include <set>

namespace rv {
namespace {

/// In the escapes that both tools read.
std::string depfileWord(const Path& path) {
    std::string word;
    for (const char letter : toText(path)) {
        if (std::string_view("\n\r\t;|").find(letter) != std::string_view::npos) {
            throw Error(Fault::input,
                        concat("--depfile cannot name ", quote(toText(path)),
                               ": Make has no way to write a line break, a tab, ; or |; rename the file"));
        }
        const bool isDriveColon = word.size() == 1 && path.has_root_name();
        if (letter == ' ' || letter == '#' || (letter == ':' && !isDriveColon)) {
            word += '\\';
        }
        word.append(letter == '$' ? 2 : 1, letter);
    }
    return word;
}

} // namespace

void writeDepfile(const Path& file, std::span<const JobOutcome> outcomes) {
    std::string text;
    std::set<std::string> inputs;
    for (const JobOutcome& outcome : outcomes) {
        if (!outcome.manifest) {
            continue;
        }
        text += depfileWord(outcome.manifestFile) + ':';
        for (const Path& input : inputPaths(outcome.manifest->provenance, outcome.source)) {
            if (std::error_code unknown;
                std::filesystem::exists(input, unknown)) { // Or it is always out of date.
                text += ' ' + *inputs.insert(depfileWord(input)).first;
            }
        }
        text += '\n';
        if (outcome.skipped && !outcome.failure) {
            std::error_code ignored;
            std::filesystem::last_write_time(outcome.manifestFile,
                                             std::filesystem::file_time_type::clock::now(), ignored);
        }
    }
    // Empty rules keep Make going when a model is deleted along with its mention in the scene.
    for (const std::string& input : inputs) {
        text += input + ":\n";
    }
    writeWholeFile(file, [&text](OutputFile& output) { output.write(text); });
}

} // namespace rv
