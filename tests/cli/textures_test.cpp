// A textured model, from the command line.
#include "workspace.hpp"

namespace rv::test {
namespace {

/// A PNG of one texel.
const std::string
    texelPng("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\2\0\0\0\x90\x77\x53\xde"
             "\0\0\0\x0cIDAT\x78\x9c\x63\xf8\xcf\xc0\0\0\3\1\1\0\xc9\xfe\x92\xef\0\0\0\0IEND\xae\x42\x60\x82",
             69);

/// NAME.obj, whose one material is called "paint" and wears `image`.
void writePaintedModel(const Workspace& here, const std::string& name, const std::string& image) {
    here.write(name + ".mtl", concat("newmtl paint\nmap_Kd ", image, '\n'));
    here.write(name + ".obj", concat("mtllib ", name, ".mtl\nusemtl paint\n", tetrahedronObj));
}

void writeCrateScene(const Workspace& here) {
    writePaintedModel(here, "crate", R"(C:\kit\Wood_pos.png)");
    here.write("a.json",
               R"({"frames": 3, "bodies": [{"shape": {"mesh": "crate.obj"}, "fracture": {"pieces": 4}}],
        "output": {"lods": [0.5], "rubble": true, "animated_mesh": true}})");
}

bool holds(const Workspace& here, const std::string& file, const std::string& bytes) {
    return contentsOf(here / file).find(bytes) != std::string::npos;
}

} // namespace

TEST_CASE("a model's image reaches every mesh of its bake, byte for byte") {
    const Workspace here;
    writeCrateScene(here);
    here.write("textures/wood_pos.png", texelPng);
    CHECK_THAT(here.expect(0, "rigidvat bake a.json -o out && rigidvat verify out").err,
               !mentions("warning"));
    CHECK(contentsOf(here / "out/images/a/wood_pos_map.png") == texelPng);
    for (const std::string stem : {"geo/a_mesh", "lod/a_lod1", "extras/a_rubble"}) {
        CHECK(holds(here, "out/" + stem + ".glb", texelPng));
        CHECK(holds(here, "out/" + stem + ".fbx", "../images/a/wood_pos_map.png"));
    }
    CHECK(holds(here, "out/extras/a_animated.glb", texelPng));

    here.expect(0, "rigidvat bake a.json -o out --set output.textures=false");
    CHECK(!here.has("out/images/a/wood_pos_map.png"));
    for (const auto& [file, hash] : here.tree("out")) {
        INFO(file);
        CHECK((!holds(here, "out/" + file, texelPng) && !holds(here, "out/" + file, "wood_pos_map")));
    }
}

TEST_CASE("a bake is stale when an image comes or changes, and its depfile names the image") {
    const Workspace here;
    writeCrateScene(here);
    const std::string bake = "rigidvat bake a.json -o out --depfile a.d";
    CHECK_THAT(here.expect(0, bake).err, mentions("\"Wood_pos.png\" is missing"));
    CHECK(!holds(here, "a.d", "Wood_pos.png"));
    for (const std::string& bytes : {texelPng, texelPng + "more"}) {
        here.write("textures/Wood_pos.png", bytes);
        here.expect(0, bake);
        CHECK(contentsOf(here / "out/images/a/Wood_pos_map.png") == bytes);
    }
    CHECK(holds(here, "a.d", "textures/Wood_pos.png"));
    const auto written = std::filesystem::last_write_time(here / "out/geo/a_mesh.glb");
    here.expect(0, bake);
    CHECK(std::filesystem::last_write_time(here / "out/geo/a_mesh.glb") == written);
}

TEST_CASE("two models whose materials and images share only their names keep both") {
    const Workspace here;
    for (const std::string name : {"one", "two"}) {
        writePaintedModel(here, name, name + "/skin.png");
        here.write(name + "/skin.png", texelPng + name);
    }
    here.write("a.json", R"({"frames": 1, "collisions": false,
        "bodies": [{"shape": {"mesh": "one.obj"}}, {"shape": {"mesh": "two.obj"}}]})");
    here.expect(0, "rigidvat bake a.json -o out");
    CHECK(contentsOf(here / "out/images/a/skin.png") == texelPng + "one");
    CHECK(contentsOf(here / "out/images/a/skin_2.png") == texelPng + "two");
    CHECK(holds(here, "out/geo/a_mesh.glb", "\"paint_2\""));
    CHECK(holds(here, "out/geo/a_mesh.fbx", "paint_2"));
}

} // namespace rv::test
