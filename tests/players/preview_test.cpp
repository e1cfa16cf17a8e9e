// What the program puts into a preview: the framing, the drawn and the bytes.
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
    writePreview(sample.opened(), folder / "first.html");
    forEachMachine([&] {
        writePreview(sample.opened(), folder / "again.html");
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
