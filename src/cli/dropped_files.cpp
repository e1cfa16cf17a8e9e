#include "cli/dropped_files.hpp"

#include "formats/clip.hpp"
#include "formats/staged_output.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rv::cli {
namespace {

constexpr double leastFallMetres = 1.5; ///< Enough to break a small prop.

/// Where the model's origin must start, in whole centimetres, for it to fall by its own height or more.
double startingHeight(const ModelFile& model) {
    const Mat3 toWorld = model.toYUp.value_or(Mat3::identity());
    double low = std::numeric_limits<double>::infinity(), high = -low;
    for (const ModelNode& node : model.nodes) {
        for (const auto& point : model.meshes[node.mesh].positions) {
            const double height = (toWorld * (node.transform * point)).y * model.metresPerUnit.value_or(1);
            low = std::min(low, height);
            high = std::max(high, height);
        }
    }
    return std::ceil((std::max(leastFallMetres, high - low) - low) * 100) / 100;
}

std::string breakingScene(const ModelFile& model) {
    return concat(
        R"(// The model falls and breaks. Change this file, and drop it on rigidvat to bake it again.
{
  "version": 1,
  "frames": 120,
  "fps": 30,
  "seed": 1,
  "ground": {"material": "stone"},
  "bodies": [
    {
      "shape": {"mesh": )",
        nlohmann::json(toText(model.path.filename())).dump(), R"(},
      "material": "ceramic",
      "position": [0, )",
        exactText(startingHeight(model)), R"(, 0],
      "angular_velocity": [0.2, 0.5, 0.4],
      "fracture": {"pieces": 60},
      // Pa. Weaker bonds give more and smaller chunks.
      "bonds": {"strength": 3e5}
    }
  ],
  // The target is touchdesigner, unity, unreal, godot or threejs.
  "output": {"target": "touchdesigner"}
}
)");
}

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
        writeWholeFile(scene, [&model](OutputFile& output) { output.write(breakingScene(model)); });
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
