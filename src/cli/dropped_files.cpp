#include "cli/dropped_files.hpp"

#include "formats/clip.hpp"
#include "formats/staged_output.hpp"
#include "scene/starter/model_scene.hpp"

#include <algorithm>

namespace rv::cli {
namespace {

Path sceneOfDroppedFile(const Path& file) {
    if (!isModelFile(file)) {
        return file;
    }
    const ModelFile model = importModel(file, ModelImages::skip);
    if (!clipNames(model).empty()) {
        return file;
    }
    Path scene = file.parent_path() / toPath(toText(file.stem()) + "_break.json");
    if (std::error_code unknown; !std::filesystem::exists(scene, unknown)) {
        const std::string text = sceneForModel(file, file.parent_path()).text;
        writeWholeFile(scene, [&text](OutputFile& output) { output.write(text); });
    }
    return scene;
}

} // namespace

bool areDroppedFiles(const std::vector<std::string>& words) {
    return !words.empty() && std::all_of(words.begin(), words.end(), [](const std::string& word) {
        std::error_code unknown;
        return toPath(word).is_absolute() && std::filesystem::is_regular_file(toPath(word), unknown);
    });
}

std::vector<std::string> commandForDroppedFiles(const std::vector<std::string>& files) {
    std::vector<std::string> words{"bake", "--preview", "-o", toText(toPath(files[0]).parent_path() / "out")};
    for (const std::string& file : files) {
        words.push_back(toText(sceneOfDroppedFile(toPath(file))));
    }
    return words;
}

} // namespace rv::cli
