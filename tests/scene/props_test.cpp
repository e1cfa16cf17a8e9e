// Meshes as artists publish them, from the scene file to the end of the simulation.
#include "dynamics/simulator.hpp"
#include "geometry/triangle.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

struct Ending {
    Poses poses;
    double furthest = 0;      ///< m that any piece is from where it started.
    double lowest = infinity; ///< m, of any vertex.
    std::string warnings;
};

Ending playOut(const Model& model) {
    Simulator simulator(model);
    Ending ending;
    for (std::uint32_t frame = 0; frame < model.timing.frames; ++frame) {
        ending.poses = simulator.next();
    }
    for (std::size_t index = 0; index < model.bakedCount; ++index) {
        const Piece& piece = model.pieces[index];
        const Vec3 place = ending.poses.position[index];
        ending.furthest = std::max(ending.furthest, length(place - piece.position));
        for (const Vec3 point : model.shapes[piece.shape].mesh.positions) {
            ending.lowest = std::min(
                ending.lowest,
                (place + rotate(ending.poses.orientation[index], multiplyEach(point, piece.stretch))).y);
        }
    }
    for (const std::string& warning : simulator.warnings()) {
        ending.warnings += warning + '\n';
    }
    return ending;
}

std::optional<Built> sharedScene(const std::string& name, std::vector<std::string> overrides = {}) {
    const auto file = sharedFile(concat("faults/meshes/", name, ".json"));
    return file ? std::optional(buildFile(*file, std::move(overrides))) : std::nullopt;
}

double volumeOfPieces(const Model& model) {
    double volume = 0;
    for (const Piece& piece : model.pieces) {
        volume += piece.volume;
    }
    return volume;
}

/// Of the faces that are not in the inside material, those for which `counts(normal, centre)`.
template <typename Counts>
double outerArea(const Model& model, Counts counts) {
    double area = 0;
    for (const Piece& piece : model.pieces) {
        const Mesh& mesh = model.shapes[piece.shape].mesh;
        for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
            const TrianglePoints face = TrianglePoints::of(mesh.positions, mesh.triangles[index]);
            const bool inside = !mesh.triangleMaterials.empty() &&
                                mesh.materials[mesh.triangleMaterials[index]].name == "inside";
            area += !inside && counts(face.normal(), face.center() + piece.position) ? face.area() : 0;
        }
    }
    return area;
}

bool hasPositiveInertia(const Piece& piece) {
    const Mat3& m = piece.inertia;
    return piece.mass > 0 && m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.x.y && determinant(m) > 0;
}

/// Scaled to 1.5 m, tilted, and dropped 2 m for 90 frames: first in one piece, then as 30 bonded ones of
/// brick.
void dropProp(const Path& file) {
    INFO(toText(file));
    const Bounds own = worldBounds(buildText(oneMesh(file, R"("keyframes": [{"time": 0, "scale": 1}])")), 0);
    const double scale = 1.5 / largest(own.size());
    const Vec3 place = Vec3{0, 2, 0} - Vec3{own.center().x, own.low.y, own.center().z} * scale;
    const std::string scene =
        oneMesh(file,
                concat(R"("material": "brick", "rotation_degrees": [12, 0, 8], "scale": )", scale,
                       R"(, "position": [)", place.x, ',', place.y, ',', place.z, ']'),
                R"("frames": 90, "seed": 1, "ground": {})");
    CHECK(playOut(buildText(scene)).lowest > -0.005);

    const Built built = buildText(scene, {"bodies.0.fracture.pieces=30", "bodies.0.bonds=true"});
    CHECK(std::all_of(built.pieces.begin(), built.pieces.end(), hasPositiveInertia));
    if (built.pieces.size() != Approx(30).margin(6)) {
        CHECK_THAT(built.warnings, mentions("pieces, not 30; "));
    }
    CHECK_THAT(built.warnings, !mentions("lost about"));
    const Ending ending = playOut(built);
    CHECK(ending.lowest > -0.005);
    CHECK_THAT(ending.warnings, !mentions("inside each other"));
    double gain = 0;
    for (std::size_t index = 0; index < built.pieces.size(); ++index) {
        const Piece& piece = built.pieces[index];
        gain += piece.mass * (lengthSquared(ending.poses.velocity[index]) / 2 +
                              9.81 * (ending.poses.position[index].y - piece.position.y));
    }
    CHECK(gain < 0);
}

TEST_CASE("Some published props break on the ground and stay above it", "[slow]") {
    for (const char* name :
         {"dungeon/stairs.gltf.glb", "dungeon/floor_tile_grate.gltf.glb", "castle/siegeCatapult.fbx",
          "dungeon/table_long_tablecloth_decorated_A.gltf.glb"}) {
        if (const auto file = sharedFile(concat("props/", name))) {
            dropProp(*file);
        }
    }
}

TEST_CASE("All published props break on the ground and stay above it", "[.props]") {
    if (const auto folder = sharedFile("props")) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
            if (entry.path().extension() == ".glb" || entry.path().extension() == ".fbx") {
                CHECK_NOTHROW(dropProp(entry.path()));
            }
        }
    }
}

TEST_CASE("A bonded model is joined across small gaps, and parts that are further off are named") {
    const TempFolder folder;
    const Path file = folder.write("lamp.obj", concat("o foot\n", boxObj({0, 0, 0}, {1, 1, 1}), "o shade\n",
                                                      boxObj({0.2, 1.03, 0.2}, {0.8, 1.5, 0.8}), "o moth\n",
                                                      boxObj({0, 2, 0}, {0.2, 2.2, 0.2})));
    const std::string scene =
        oneMesh(file, R"("material": "wood", "fracture": {"pieces": 20}, "bonds": true)",
                R"("frames": 10, "ground": {})");
    CHECK_THAT(buildText(scene).warnings, mentions("bodies[0].bonds leave it in 2 unconnected groups") &&
                                              mentions("\"moth\"") && !mentions("shade"));
    const Built lamp = buildText(scene, {"bodies.0.exclude=moth"});
    CHECK(lamp.warnings.empty());
    CHECK(playOut(lamp).furthest < 0.001);
    CHECK_THAT(buildText(scene, {"bodies.0.exclude=moth", R"(bodies.0.bonds={"gap": 0.01})"}).warnings,
               mentions("\"shade\""));

    if (const auto shared = sharedScene("floating_part")) {
        CHECK(playOut(*shared).furthest < 0.001);
    }
}

TEST_CASE("A count of pieces that is off by more than a fifth is explained") {
    const TempFolder folder;
    std::string row;
    for (int index = 0; index < 10; ++index) {
        row += boxObj({2.0 * index, 0, 0}, {2.0 * index + 1, 1, 1});
    }
    CHECK_THAT(buildText(oneMesh(folder.write("row.obj", row), R"("fracture": {"pieces": 4})")).warnings,
               mentions("pieces, not 4; each separate lump"));
}

TEST_CASE("A marble falls through a chain link, and a second link hangs in it") {
    if (const auto marble = sharedScene("link_hole")) {
        CHECK(playOut(*marble).poses.position[1].y == Approx(0.02).margin(0.002));
    }
    if (const auto links = sharedScene("two_links")) {
        const Ending ending = playOut(*links);
        CHECK(ending.warnings.find("inside") == std::string::npos);
        CHECK(length(ending.poses.position[1] - Vec3{0, 0.7, 0}) < 0.06);
    }
}

TEST_CASE("A pane sits in its window") {
    for (const char* seed : {"seed=0", "seed=1", "seed=2"}) {
        if (const auto window = sharedScene("pane_in_window", {seed, "frames=10"})) {
            CHECK(playOut(*window).furthest < 0.001);
        }
    }
}

TEST_CASE("Things whose meshes do not overlap do not push each other apart") {
    const TempFolder folder;
    folder.write("tub.obj", boxObj({0, 0, 0}, {1, 1, 1}, 5));
    folder.write("card.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
    const auto furthest = [&](const std::string& scene) {
        return playOut(buildText(scene, {"frames=15"}, folder.path())).furthest;
    };
    CHECK(
        furthest(
            R"({"gravity": [0, 0, 0], "bodies": [{"shape": {"mesh": "tub.obj"}}, {"shape": {"box": 0.9}, "position": [0.5, 0.452, 0.5]}]})") <
        0.001);
    // The walls and the block in the corner fall in one cell, but make two pieces.
    folder.write("corner.obj", "v 0 0 0\nv 1 0 0\nv 1 .1 0\nv .1 .1 0\nv .1 1 0\nv 0 1 0\nv 0 0 9\nv 1 0 "
                               "9\nv 1 .1 9\nv .1 .1 9\nv .1 1 9\nv 0 1 9\n"
                               "f 1 6 5 4 3 2\nf 7 8 9 10 11 12\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 "
                               "10\nf 5 6 12 11\nf 6 1 7 12\n" +
                                   boxObj({0.15, 0.15, 4}, {0.4, 0.4, 5}));
    CHECK(
        furthest(
            R"({"gravity": [0, 0, 0], "bodies": [{"shape": {"mesh": "corner.obj"}, "fracture": {"pieces": 1}}]})") <
        0.001);
    CHECK(furthest(R"({"ground": {}, "bodies": [{"shape": {"mesh": "card.obj"}}]})") < 0.001);
    CHECK(
        furthest(
            R"({"gravity": [0, 0, 0], "bodies": [{"shape": {"sphere": 0.5}, "fracture": {"pieces": 6, "thickness": 0.02}},
                                                         {"shape": {"sphere": 0.46}}]})") < 0.001);
}

TEST_CASE("A tile with a pit faces as it did, and has a mass that a solid can have") {
    if (const auto whole = sharedScene("pit_turned_over")) {
        CHECK(outerArea(*whole, [](Vec3 normal, Vec3) { return normal.y > 0.99; }) == Approx(2.25));
    }
    if (const auto dropped = sharedScene("pit_blows_up")) {
        CHECK(std::all_of(dropped->pieces.begin(), dropped->pieces.end(), hasPositiveInertia));
        CHECK(playOut(*dropped).lowest > -0.005);
    }
}

TEST_CASE("T-junctions, two-sided walls and stand-in nodes leave the right solid") {
    if (const auto cube = sharedScene("t_junctions")) {
        CHECK(volumeOfPieces(*cube) == Approx(1));
    }
    if (const auto rooms = sharedScene("two_sided_part_vanishes")) {
        CHECK(volumeOfPieces(*rooms) == Approx(2.027));
        const auto isBoxSkin = [](Vec3 normal, Vec3 place) {
            return place.x < 2.5 && !Bounds{{0, 0, 0}, {2, 1, 1}}.contains(place + normal * 1e-6);
        };
        CHECK(outerArea(*rooms, isBoxSkin) == Approx(10));
    }
    if (const auto crate = sharedScene("lods_and_collider")) {
        CHECK(volumeOfPieces(*crate) == Approx(1));
        CHECK(outerArea(*crate, [](Vec3, Vec3) { return true; }) == Approx(6));
        CHECK_THAT(crate->warnings, mentions(R"("Crate_LOD1" and "UCX_Crate")"));
    }
}

} // namespace
} // namespace rv::test
