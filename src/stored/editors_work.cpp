#include "stored/editors_work.hpp"

#include "core/limits.hpp"
#include "engines/engine.hpp"
#include "engines/file_names.hpp"

#include <algorithm>

namespace rv {
namespace {

std::string textOrNothing(const Path& file) {
    try {
        std::error_code unknown;
        return std::filesystem::is_regular_file(file, unknown) ? readFile(file, limits::jsonBytes) : "";
    } catch (const Error&) {
        return {};
    }
}

BakeFacts factsOf(const Manifest& manifest, const Path& folder) {
    const Playback& playback = manifest.playback;
    return {playback.format, std::max(playback.textureWidth, playback.textureHeight),
            textOrNothing(folder / toPath(dataPath(manifest.name)))};
}

std::optional<EditorFile> editorFileAt(const std::string& path, Target target, const BakeFacts& facts) {
    const auto describe = engineOf(target).editorFile;
    return describe != nullptr ? describe(path, facts) : std::nullopt;
}

} // namespace

std::optional<std::string> judgeEditedFile(const Manifest& manifest, const std::string& path,
                                           const Path& folder) {
    const std::optional<EditorFile> file =
        editorFileAt(path, manifest.playback.target, factsOf(manifest, folder));
    if (!file) {
        return std::nullopt;
    }
    std::string message;
    for (const std::string& undone : undoneSettings(textOrNothing(folder / toPath(path)), file->needed)) {
        message += concat(message.empty() ? path + " has lost what the VAT needs: " : "; ", undone);
    }
    return message.empty() ? message : message + "; baking again restores it";
}

void keepEditorsWork(const Manifest& manifest, const std::vector<FileRecord>& earlierFiles,
                     const Path& folder, StagedOutput& output) {
    const BakeFacts facts = factsOf(manifest, output.stagingFolder());
    for (const FileRecord& record : manifest.files) {
        const std::optional<EditorFile> file = editorFileAt(record.path, manifest.playback.target, facts);
        const std::string theirs = file ? textOrNothing(folder / toPath(record.path)) : "";
        const auto earlier = std::find_if(earlierFiles.begin(), earlierFiles.end(),
                                          [&](const FileRecord& each) { return each.path == record.path; });
        const Digest written = earlier != earlierFiles.end() ? earlier->digest : Digest{};
        if (!file || theirs.empty() || digestOf(theirs) == written) {
            continue;
        }
        const auto keepIfSound = [&](const std::string& text) {
            const std::string restored = withSettingsRestored(text, file->needed);
            const bool sound = undoneSettings(restored, file->needed).empty();
            if (sound) {
                OutputFile& staged = output.create(record.path);
                staged.write(restored);
                staged.close();
            }
            return sound;
        };
        const bool kept = written == record.digest && keepIfSound(theirs);
        if (!kept && file->merge != nullptr) {
            keepIfSound(file->merge(theirs, textOrNothing(output.stagingFolder() / toPath(record.path))));
        }
    }
}

} // namespace rv
