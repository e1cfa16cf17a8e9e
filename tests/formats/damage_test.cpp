// Whatever is done to a file, it is refused or read into something sound.
#include "core/random.hpp"
#include "formats/raw_mesh.hpp"
#include "samples.hpp"

namespace rv::test {
namespace {

bool isSoundMesh(const Mesh& mesh) {
    const auto inRange = [&mesh](const Triangle& t) {
        return std::max({t[0], t[1], t[2]}) < mesh.positions.size();
    };
    return std::all_of(mesh.triangles.begin(), mesh.triangles.end(), inRange) && std::isfinite(areaOf(mesh));
}

std::vector<std::pair<std::string, std::string>> filesToDamage(const TempFolder& folder) {
    const Mesh mesh = sampleTetrahedron();
    std::vector<std::pair<std::string, std::string>> files{
        {"a.obj", cubeObj}, {"a.ply", cubePly}, {"a.stl", tetrahedronStl}, {"text.fbx", animatedFbx}};
    for (const char* name : {"a.fbx", "a.glb"}) {
        files.emplace_back(name, contentsOf(writeMeshFile(folder / name, {.parts = sampleParts(mesh)})));
    }
    return files;
}

} // namespace

TEST_CASE("models with random damage are refused or sound") {
    const TempFolder folder;
    Random random(11);
    for (const auto& [name, whole] : filesToDamage(folder)) {
        int refused = 0;
        for (int trial = 0; trial < 400; ++trial) {
            std::string bytes = whole;
            for (int hit = 0; hit <= trial % 3; ++hit) {
                bytes[random.bits() % bytes.size()] =
                    static_cast<char>(trial % 2 == 0 ? random.bits() : '0' + random.bits() % 10);
            }
            try {
                const ModelFile model = parseModel(bytes, toPath(name));
                CHECK(std::all_of(model.meshes.begin(), model.meshes.end(), isSoundMesh));
                // A VAT's mesh is refused for flaws that a model's is not.
                const bool isRawSound = !model.rig || isSoundMesh(parseRawMesh(bytes, toPath(name)).mesh);
                CHECK(isRawSound);
            } catch (const Error&) {
                ++refused;
            }
        }
        CHECK(refused > 50);
    }
}

TEST_CASE("an FBX or GLB that is cut short is refused") {
    const TempFolder folder;
    constexpr std::size_t fbxFooterBytes = 180;
    const auto files = filesToDamage(folder);
    for (const auto& [name, whole] : std::span(files).last(3)) {
        for (std::size_t size = 0; size < whole.size() - (name == "a.fbx" ? fbxFooterBytes : 1); size += 7) {
            modelRefusal(whole.substr(0, size), name);
        }
    }
}

} // namespace rv::test
