#include "references.hpp"

#include "formats/bytes.hpp"

namespace rv::test {

nlohmann::json runBlender(const char* job, const TempFolder& folder) {
    const Outcome outcome =
        run({"blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
             toText(projectFile("tests/formats/blender_jobs.py")), "--", job, toText(folder.path())});
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.exitCode == 0);
    return nlohmann::json::parse(contentsOf(folder / "report.json"));
}

std::optional<Path> convertWithFbxSdk(const Path& fbx, const TempFolder& folder) {
    if (!haveNodePackage("fbx2gltf")) {
        return std::nullopt;
    }
    // The package does not mark its program as one.
    const Path program = folder / "FBX2glTF";
    std::filesystem::copy_file(projectFile("node_modules/fbx2gltf/bin/Linux/FBX2glTF"), program,
                               std::filesystem::copy_options::skip_existing);
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    const Outcome outcome = run({toText(program), "--binary", "--anim-framerate", "bake30", "--fbx-temp-dir",
                                 toText(folder.path()), "--input", toText(fbx), "--output", "sdk"},
                                folder.path());
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.exitCode == 0);
    return folder / "sdk.glb";
}

void checkWithKhronosValidator(const std::vector<Path>& files) {
    std::vector<std::string> command{"node", toText(projectFile("tests/formats/validate_gltf.js"))};
    for (const Path& file : files) {
        command.push_back(toText(file));
    }
    const Outcome outcome = run(command);
    INFO(outcome.err);
    CHECK(outcome.out == concat(files.size(), " files checked\n"));
    CHECK(outcome.exitCode == 0);
}

nlohmann::json glbJson(const Path& file) {
    const std::string bytes = contentsOf(file);
    return nlohmann::json::parse(bytes.substr(20, loadBytes<std::uint32_t>(&bytes.at(12))));
}

Vec3 vectorIn(const nlohmann::json& list) {
    return {list[0].get<double>(), list[1].get<double>(), list[2].get<double>()};
}

std::vector<Vec3> worldPoints(const ModelFile& model, std::optional<std::size_t> node) {
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        if (node.value_or(i) == i) {
            for (const Vec3 point : model.meshes[model.nodes[i].mesh].positions) {
                points.push_back(model.nodes[i].transform * point);
            }
        }
    }
    return points;
}

} // namespace rv::test
