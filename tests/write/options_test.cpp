// The options of a scene's `output`, one by one.
#include "formats/raw_mesh.hpp"
#include "geometry/primitives.hpp"
#include "write/trial.hpp"

namespace rv::test {
namespace {

Bounds boxAround(const RawMesh& file) {
    Bounds box;
    for (const Vec3& position : file.mesh.positions) {
        box.include(position);
    }
    return box;
}

} // namespace

TEST_CASE("The rest mesh is the first baked frame, scale included") {
    std::vector<Flyer> cubes = thrownBoxes(5);
    cubes[2].scale = [](double time) { return 3 - time; };
    Trial trial(cubes);
    trial.model.timing.startFrame = 10;
    const std::vector<Vec3> played = trial.bake().verticesAt(0);
    for (std::size_t vertex = 0; vertex < played.size(); ++vertex) {
        REQUIRE(length(played[vertex] - trial.opened().restPosition(vertex).as<double>()) < 1e-6);
    }
    CHECK(trial.worstError() < 2e-6);
    CHECK(trial.written.playback.startFrame == 10);
    CHECK(trial.written.triangles == 60);
}

TEST_CASE("Bakes of one and two frames play") {
    CHECK(Trial(thrownBoxes(3), Target::unreal, Format::exr32, 1).bake().worstError() < 2e-6);
    CHECK(Trial(thrownBoxes(3), Target::unreal, Format::exr32, 2).bake().worstError() < 2e-6);
}

TEST_CASE("Hundreds of rows a frame are found through the bounds") {
    Trial trial(thrownBoxes(701), Target::unreal, Format::exr32, 3);
    trial.settings.textureWidth = 3;
    CHECK(trial.bake().opened().animation.numbers.rowsPerFrame == 234);
    CHECK(trial.worstError() < 2e-6);
}

TEST_CASE("Textures padded to a power of two decode the same") {
    for (const Target target : {Target::unity, Target::unreal, Target::godot}) {
        Trial trial(thrownBoxes(37), target, Format::exr32, 50);
        const std::vector<Vec3> plain = trial.bake().verticesAt(48.5);
        trial.settings.powerOfTwo = true;
        CHECK(trial.bake().verticesAt(48.5) == plain);
        const ImageFormat format = trial.texture("rot").format;
        CHECK((format.width == 64 && format.height == 64));
        CHECK(trial.written.textureBytes == 64 * 64 * 16 * 3);
    }
}

TEST_CASE("Smooth trajectories follow a parabola, and move colour into the mesh") {
    std::vector<Flyer> cubes = thrownBoxes(4);
    cubes[0].color = [](double time) { return Color{0.5F, static_cast<float>(time), 0, 1}; };
    Trial trial(cubes, Target::unity);
    trial.settings.smoothTrajectories = true;
    const Image col = trial.bake().texture("col");
    CHECK(col.texel(1, 0)[1] == 0);
    CHECK(col.texel(1, 5)[1] == Approx(-9.81).margin(1e-3));
    CHECK(col.texel(1, 11)[1] == 0);
    const Vec3 corner = trial.model.shapes[0].mesh.positions[0] * 0.3;
    CHECK(length(trial.verticesAt(5.5)[0] - cubes[0].at(5.5 / 30) * corner) < 2e-6);
    CHECK(trial.opened().mesh.value().mesh.colors[0] == Color{0.5F, 0, 0, 1});
    CHECK_THAT(trial.warnings, mentions("colours change"));
}

TEST_CASE("Colour goes in col alone, frame by frame, or in the mesh when col is left out") {
    std::vector<Flyer> cubes = thrownBoxes(2);
    cubes[1].color = [](double time) {
        return time < 0.19 ? Color{0.2F, 0.4F, 2, 1} : Color{0, 0.6F, 0, 0.8F};
    };
    for (const Format format : {Format::exr32, Format::png8}) {
        Trial trial(cubes, Target::godot, format);
        const Image col = trial.bake().texture("col");
        CHECK(col.texel(1, 5)[1] == Approx(0.4));
        CHECK(col.texel(1, 6)[3] == Approx(0.8));
        CHECK(trial.opened().mesh.value().mesh.colors[24] == Color{});
        CHECK(trial.warnings.empty() == (format == Format::exr32));

        trial.settings.colorTexture = false;
        CHECK(trial.bake().opened().files.color.empty());
        CHECK(trial.opened().mesh.value().mesh.colors[24].g == Approx(0.4));
    }
}

TEST_CASE("Pieces grow past their first size, except where the shader cannot show it") {
    std::vector<Flyer> cubes = thrownBoxes(3);
    cubes[1].scale = [](double time) { return 1 + 6 * time; };
    Trial trial(cubes, Target::unreal);
    CHECK(trial.bake().worstError() < 1e-5);
    CHECK(trial.opened().animation.numbers.maxScale == Approx(4));
    CHECK_THAT(refusal([&] { Trial(cubes).bake(); }), mentions("piece 1") && mentions("touchdesigner"));

    Trial planned(thrownBoxes(1));
    planned.model.pieces[0].life = std::make_shared<Life>(Life{Life::Clock::scene, {{0, 1}, {0.2, 2}}});
    CHECK_THAT(refusal([&] { checkOutput(singleTake(planned.model), {}); }),
               mentions("bodies[0].life.scale"));

    cubes[1].scale = [](double time) { return std::min(1.0, 6 * time); };
    CHECK(Trial(cubes).bake().worstError() < 0.0021 * 0.26);
    CHECK_THAT(Trial(cubes, Target::unreal).bake().warnings, mentions("Animate First Frame"));
}

TEST_CASE("A loop turns on into its first frame, and motion that does not repeat is warned of") {
    const Flyer wheel{{0, 1, 0}, {}, {0, 2 * pi, 0}};
    Trial trial({wheel}, Target::threejs, Format::exr32, 24);
    trial.model.timing.fps = 24;
    CHECK(trial.bake().texture("rot").texel(0, 23)[3] == 0);

    trial.settings.loop = true;
    CHECK(trial.bake().warnings.empty());
    CHECK(trial.framesDrawn == 25);
    CHECK(trial.texture("rot").format.height == 24);
    CHECK(trial.worstError(0.5) < 1e-6);

    trial.flyers[0].velocity = {1, 0, 0};
    CHECK_THAT(trial.bake().warnings, mentions("does not repeat") && mentions("piece 0") && mentions("1 m"));
    trial.settings.smoothTrajectories = true;
    const Image col = trial.bake().texture("col");
    CHECK(col.texel(0, 0)[0] == Approx(24 * 24));
    CHECK(col.texel(0, 23)[0] == Approx(-24 * 24));
}

TEST_CASE("The spare texture holds speed, the time of the first impact and a random number") {
    Trial trial({Flyer{{}, {3, 4, 0}}, Flyer{{}, {0, 0, 1}}}, Target::godot, Format::exr32, 30);
    trial.model.timing.startFrame = 15;
    trial.settings.spareTexture = true;
    trial.history.firstImpactTime = {0.9, infinity};
    const Image spare = trial.bake().texture("col2");
    CHECK(spare.texel(0, 7)[0] == 5);
    CHECK(spare.texel(0, 0)[1] == Approx(0.4));
    CHECK(spare.texel(1, 29)[1] == -1);
    CHECK(spare.texel(0, 0)[2] == spare.texel(0, 29)[2]);
    CHECK(spare.texel(0, 0)[2] != spare.texel(1, 0)[2]);

    trial.settings.format = Format::png8;
    const Image shares = trial.bake().texture("col2");
    CHECK(shares.texel(1, 7)[0] == Approx(0.2));
    CHECK(shares.texel(0, 7)[1] == Approx(0.4));
    CHECK(shares.texel(1, 7)[1] == 1);
    CHECK_THAT(trial.text("data/trial_data.json"), mentions("\"Top Speed\": 5.0"));
}

TEST_CASE("Lower-detail meshes keep the lookups and the bounds, out of the way of a decoder's search") {
    Trial trial(thrownBoxes(3), Target::unreal);
    trial.name = "my_mesh";
    trial.model.shapes[0].mesh = makeSphere(0.5, 32).mesh;
    trial.settings.lods = {0.25};
    trial.settings.rubble = trial.settings.animatedMesh = true;
    const RawMesh full = trial.bake().opened().mesh.value(),
                  low = readRawMesh(trial.path("lod/my_mesh_lod1.fbx"));
    CHECK(static_cast<double>(low.mesh.triangles.size()) ==
          Approx(0.25 * static_cast<double>(full.mesh.triangles.size())).epsilon(0.2));
    CHECK((boxAround(low).low == boxAround(full).low && boxAround(low).high == boxAround(full).high));
    CHECK(low.uvSets[1][0].u == full.uvSets[1][0].u);
    CHECK(std::distance(std::filesystem::directory_iterator(trial.path("geo")), {}) == 2);
}

TEST_CASE("Instancing in Unreal adds the tangent as two more UV sets") {
    Trial trial(thrownBoxes(1), Target::unreal);
    CHECK(trial.bake().opened().mesh.value().uvSets.size() == 4);
    trial.settings.instancing = true;
    const RawMesh file = readRawMesh(trial.bake().path("geo/trial_mesh.fbx"));
    REQUIRE(file.uvSets.size() == 6);
    const Vec3 tangent{file.uvSets[4][0].u, 1 - file.uvSets[4][0].v, file.uvSets[5][0].u};
    const Mesh& box = trial.model.shapes[0].mesh;
    const Vec3 modelled = box.tangents[box.triangles[0][0]].direction.as<double>();
    CHECK(length(tangent - rotate(trial.flyers[0].orientation, modelled)) < 1e-6);
    CHECK_THAT(refusal([&] {
                   trial.settings.target = Target::unity;
                   trial.bake();
               }),
               mentions("output.instancing"));
}

TEST_CASE("The rubble is the last frame, less the pieces that have shrunk away") {
    std::vector<Flyer> cubes{Flyer{{}, {30, 0, 0}}, Flyer{{0, 9, 0}}};
    cubes[1].scale = [](double time) { return time > 0.1 ? 0.0 : 1.0; };
    Trial trial(cubes, Target::unreal);
    trial.settings.rubble = trial.settings.loop = true;
    const Bounds box = boxAround(readRawMesh(trial.bake().path("extras/trial_rubble.glb")));
    CHECK(length(box.center() - Vec3{11, 0, 0}) < 1e-5);
    CHECK(length(box.size() - Vec3{0.3, 0.3, 0.3}) < 1e-5);

    trial.flyers[0].scale = cubes[1].scale;
    CHECK_THAT(trial.bake().warnings, mentions("no rubble"));
}

} // namespace rv::test
