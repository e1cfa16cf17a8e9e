// What Unity does to a bake's files, as its own .meta files show it. Real Godot does the same in CI.
#include "checks/bakery.hpp"
#include "stored/damage.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

struct EditedBake {
    Bakery bakery;
    Path manifest = bakery.bakeInto("out", {"output.target=unity"});

    std::string text(const std::string& file) const { return contentsOf(bakery / ("out/" + file)); }

    void edit(const std::string& file, const std::string& old, const std::string& replacement) const {
        std::string contents = text(file);
        bakery.write("out/" + file, contents.replace(contents.find(old), old.size(), replacement));
    }

    std::string damage() const {
        std::string all;
        for (const std::string& each : findDamage(readManifest(manifest), manifest.parent_path())) {
            all += each + '\n';
        }
        return all;
    }
};

const std::string editedTexture = "tex/boxes_pos.exr.meta", editedModel = "geo/boxes_mesh.fbx.meta";

} // namespace

TEST_CASE("an editor's rewrite is no damage, with any line ends") {
    const EditedBake bake;
    bake.edit(editedTexture, "    sRGBTexture: 0\n", "    sRGBTexture: 0\r\n    linearTexture: 0\r\n");
    bake.edit(editedTexture, "buildTarget: iPhone", "buildTarget: iOS");
    bake.edit(editedTexture, "Standalone\n    maxTextureSize: 8192", "Standalone\n    maxTextureSize: 2048");
    bake.edit(editedModel, "  importAnimation",
              "  humanDescription:\n    globalScale: 0.01\n  importAnimation");
    bake.edit("unity/boxes_mat.mat", "_playbackSpeed: 1", "_playbackSpeed: 2");
    CHECK(bake.damage().empty());
}

TEST_CASE("a needed setting that is undone is named, and a rebake restores it alone") {
    const auto [file, old, undone, named] =
        GENERATE(table<std::string, std::string, std::string, std::string>(
            {{editedTexture, "sRGBTexture: 0", "sRGBTexture: 1", R"(sRGBTexture is "1", and must be 0)"},
             {editedTexture, "textureFormat: 20", "textureFormat: 12", "textureFormat for Standalone"},
             {editedTexture, "guid: ", "guid: 0", "guid is"},
             {editedModel, "isReadable: 1", "isReadable: 0", "isReadable"},
             {"unity/boxes_mat.mat", "_frameCount: ", "_frameCount: 1", "_frameCount"}}));
    const EditedBake bake;
    const std::string manifest = bake.text("boxes.vat.json"), theirs = bake.text(file) + "  userData: mine\n";
    bake.bakery.write("out/" + file, theirs);
    bake.edit(file, old, undone);
    CHECK_THAT(bake.damage(), mentions(file) && mentions(named));
    bake.bakery.bakeInto("out", {"output.target=unity"});
    CHECK(bake.text(file) == theirs);
    CHECK(bake.text("boxes.vat.json") == manifest);
}

TEST_CASE("a rebake keeps the user's choices in a .meta, and adds what has changed") {
    const EditedBake bake;
    bake.edit(editedModel, "2100000, guid: ", "2100000, guid: 0");
    bake.edit(editedModel, "name: \"default\"", "name: default");
    bake.edit(editedTexture, "aniso: 0", "aniso: 2");
    bake.bakery.bakeInto("out", {"output.target=unity", "output.format=exr16", "frames=7",
                                 R"(bodies.0.fracture={"pieces": 2})"});
    CHECK(bake.damage().empty());
    CHECK_THAT(bake.text(editedModel),
               mentions("name: default\n") && !mentions("name: \"default\"") && mentions("name: \"inside\""));
    CHECK_THAT(bake.text(editedTexture), mentions("aniso: 2"));
    CHECK_THAT(bake.text("unity/boxes_mat.mat"), mentions("_frameCount: 7\n"));
}

TEST_CASE("a settings file that is cut short is damage, and is written anew") {
    const EditedBake bake;
    const std::string whole = bake.text(editedModel);
    bake.bakery.write("out/" + editedModel, whole.substr(0, whole.size() / 2));
    CHECK_THAT(bake.damage(), mentions("useFileScale is missing"));
    bake.bakery.bakeInto("out", {"output.target=unity"});
    CHECK(bake.text(editedModel) == whole);
}

} // namespace rv::test
