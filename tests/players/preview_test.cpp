// What the program puts into a preview: the framing, the drawn and the bytes.
#include "core/takes.hpp"
#include "dynamics/simulator.hpp"
#include "players/sample_bake.hpp"
#include "preview/framing.hpp"
#include "preview/preview.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

Framing framingOf(const SampleBake& sample) {
    return findFraming(sample.opened().animation, buildPageMesh(sample.opened(), nullptr));
}

/// A hundred 10 cm cubes at rest in a block from -0.05 to 1.85 m, and one more that leaves at 200 m/s.
const std::string strayScene = R"({"frames": 31, "gravity": [0, 0, 0], "collisions": false, "bodies": [
    {"shape": {"box": [0.1, 0.1, 0.1]}, "grid": {"count": [10, 1, 10], "spacing": [0.2, 0, 0.2]}},
    {"shape": {"box": [0.1, 0.1, 0.1]}, "position": [1, 0, 1], "velocity": [120, -160, 0]},
    {"shape": {"box": [4, 1, 2]}, "position": [0, -3, 0], "rotation_degrees": [0, 90, 0], "static": true}]})";

} // namespace

TEST_CASE("the preview frames the action, not a stray piece") {
    const std::string target = GENERATE("touchdesigner", "unity", "unreal");
    const Framing framing = framingOf(SampleBake({"output.target=" + target}, strayScene));
    CHECK(length(framing.action.low - Vec3{-0.05, -0.05, -0.05}) < 1e-4);
    CHECK(length(framing.action.high - Vec3{1.85, 0.05, 1.85}) < 1e-4);
    CHECK(std::all_of(framing.outline.begin(), framing.outline.end(),
                      [](const Bounds& box) { return box.high.x < 1.86; }));
    CHECK_FALSE(framing.follow);
}

TEST_CASE("the preview stays on a prop when a tenth of it flies far") {
    const Framing framing =
        framingOf(SampleBake({R"(bodies.1.grid={"count": [10, 1, 1], "spacing": [0.2, 0, 0]})",
                              "bodies.1.position=[0,0,1]", "bodies.1.velocity=[0,0,20]"},
                             strayScene));
    CHECK(framing.action.high.z < 3);
}

TEST_CASE("a crowd of specks does not keep a prop out of the preview's frame") {
    const SampleBake sample({}, R"({"frames": 2, "gravity": [0, 0, 0], "collisions": false,
        "bodies": [{"shape": {"box": [4, 4, 4]}}]})");
    // Each in turn is the one large piece among 10,000.
    for (const float prop : {1.0F, 2.0F, 3.0F, 9999.0F}) {
        decode::Animation animation = sample.opened().animation;
        animation.lookups.resize(10000, animation.lookups.front());
        PageMesh drawn;
        for (std::size_t piece = 0; piece < animation.lookups.size(); ++piece) {
            for (const float side : {-1.0F, 1.0F}) {
                PageVertex& vertex = drawn.vertices.emplace_back();
                vertex.piece = static_cast<float>(piece);
                vertex.position = Vec3f{1, 1, 1} * side * (vertex.piece == prop ? 2 : 0.001F);
            }
        }
        CHECK(findFraming(animation, drawn).action.high.y == Approx(2));
    }
}

TEST_CASE("the glimpses that overlays are made of are of the take that was baked") {
    const SampleBake sample({R"(ground={"height": 0})", "collisions=true", "frames=40"});
    const Model& model = sample.model();
    Simulator baked(model), glimpsed(model, true);
    for (std::uint32_t frame = 0; frame < model.timing.frames; ++frame) {
        const Poses& poses = baked.next();
        const Glimpse glimpse = glimpsed.glimpseAt(model.timing.timeOf(frame));
        REQUIRE(glimpse.pieces.size() == model.pieces.size());
        for (std::size_t piece = 0; piece < poses.count; ++piece) {
            REQUIRE(length(glimpse.pieces[piece].position - poses.position[piece]) == 0);
        }
    }
    CHECK_FALSE(glimpsed.history().events.empty());
}

TEST_CASE("the preview follows pieces that fall far") {
    const Framing framing =
        framingOf(SampleBake({}, R"({"frames": 61, "bodies": [{"shape": {"box": [1, 1, 1]}}]})"));
    CHECK(framing.follow);
    CHECK(framing.bulks.back().center().y == Approx(-19.62).margin(1e-3));
    CHECK(framing.action.low.y == Approx(-20.12).margin(1e-3));
}

TEST_CASE("the preview draws static bodies when it has the model, and never the bounds triangles") {
    const SampleBake sample({}, strayScene);
    CHECK(buildPageMesh(sample.opened(), nullptr).triangles.size() == 101 * 12);

    const PageMesh drawn = buildPageMesh(sample.opened(), &sample.model());
    CHECK(drawn.vertices.size() == 102 * 24);
    Bounds scenery;
    for (const PageVertex& vertex : drawn.vertices) {
        if (vertex.piece == PageVertex::scenery) {
            scenery.include(vertex.position.as<double>());
        }
    }
    CHECK(length(scenery.low - Vec3{-1, -3.5, -2}) < 1e-6);
    CHECK(length(scenery.high - Vec3{1, -2.5, 2}) < 1e-6);
}

TEST_CASE("a preview has the same bytes on every machine") {
    const SampleBake sample({});
    const TempFolder folder;
    const Takes takes = singleTake(sample.model());
    const PageExtras extras{.model = &sample.model(), .overlays = &takes};
    writePreview(sample.opened(), folder / "first.html", extras);
    forEachMachine([&] {
        writePreview(sample.opened(), folder / "again.html", extras);
        CHECK((contentsOf(folder / "again.html") == contentsOf(folder / "first.html")));
    });
}

TEST_CASE("a bake that no page could play is refused, and nothing is written") {
    const SampleBake sample({});
    const TempFolder folder;
    OpenBake huge = sample.opened();
    huge.animation.textures.width = huge.animation.textures.height = 16384;
    CHECK_THAT(refusal([&] { writePreview(huge, folder / "page.html"); }), mentions("at most 2 GiB"));
    OpenBake sideways = sample.opened();
    sideways.animation.axes = decode::Axes::zUp;
    CHECK_THAT(refusal([&] { writePreview(sideways, folder / "page.html"); }), mentions("Z-up"));
    CHECK(std::filesystem::is_empty(folder.path()));
}

} // namespace rv::test
