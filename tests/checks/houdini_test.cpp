// Real Houdini exports, which the decoder must play before it may judge a bake of ours.
#include "check/diff.hpp"
#include "check/inspect.hpp"
#include "check/written_pieces.hpp"
#include "core/rotation.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv {
namespace {

/// The most by which a step between frames differs from its rot.a, or its middle from half of it, in turns.
double worstStepMismatch(const OpenBake& bake) {
    decode::Player player(bake.animation);
    double worst = 0;
    for (std::uint32_t frame = 0; frame + 1 < bake.animation.frames; ++frame) {
        const std::vector<decode::PiecePose> from = player.at(frame), middle = player.at(frame + 0.5);
        const std::vector<decode::PiecePose>& to = player.at(frame + 1);
        for (std::size_t i = 0; i < from.size(); ++i) {
            const auto turnsTo = [&](const decode::PiecePose& pose) {
                return angleBetween(from[i].rotation.as<double>(), pose.rotation.as<double>()) / (2 * pi);
            };
            const double stored = std::abs(from[i].revolutions);
            const double mismatch =
                std::abs(turnsTo(to[i]) - stored) + std::abs(turnsTo(middle[i]) - stored / 2);
            worst = mismatch <= worst ? worst : (std::isnan(mismatch) ? infinity : mismatch);
        }
    }
    return worst;
}

/// Houdini writes steps of up to 0.14 degrees as 0.
constexpr double houdiniStepTolerance = 0.0005;

} // namespace

TEST_CASE("a complete Houdini export plays as rigid pieces") {
    const auto folder = test::sharedFile("reference/houdini-rigid-complete");
    if (!folder) {
        return;
    }
    const OpenBake bake = openBake(*folder);
    REQUIRE(bake.pieceCount() == 72);
    REQUIRE(bake.animation.frames == 150);
    CHECK(bake.animation.fps == 30);
    CHECK(bake.notes.empty());
    CHECK(worstStepMismatch(bake) < houdiniStepTolerance);

    decode::Player player(bake.animation);
    const std::vector<decode::PiecePose> first = player.at(0), last = player.at(149);
    double fromRest = 0, travel = 0, lowest = infinity;
    for (std::size_t vertex = 0; vertex < bake.pieceOfVertex.size(); ++vertex) {
        if (const std::uint32_t piece = bake.pieceOfVertex[vertex]; piece != OpenBake::noPiece) {
            const Vec3f rest = bake.restPosition(vertex), landed = last[piece].place(bake.offset(vertex));
            fromRest = std::max<double>(fromRest, length(first[piece].place(bake.offset(vertex)) - rest));
            travel = std::max<double>(travel, length(landed - rest));
            lowest = std::min<double>(lowest, landed.y);
        }
    }
    CHECK(fromRest < 1e-6);
    CHECK(travel > 2);
    CHECK(std::abs(lowest) < 0.03); // They end on the ground.
}

TEST_CASE("Houdini textures with no mesh and no data play, with the frame count given or inferred") {
    const auto folder = test::sharedFile("reference/houdini-rigid");
    if (!folder) {
        return;
    }
    CHECK(worstStepMismatch(openBake(*folder, {330})) < houdiniStepTolerance);

    const Inspection found = inspectBake(*folder / "tex/houdini_rot.exr");
    CHECK(found.pieces == 316);
    CHECK(found.frames == 330);
    CHECK((!found.fps && !found.triangles));
    CHECK(found.smallestScale < 0.01); // They shrink away at the end.
    CHECK(found.commonShaderError.value_or(0) == Approx(1.7).epsilon(0.05));
    CHECK_THAT(found.warnings.at(0), test::mentions("inferred"));
    CHECK_THAT(test::refusal([&] { openBake(*folder, {100}); }), test::mentions("100 frames"));
}

TEST_CASE("a Houdini export opens from whichever of its files were kept, and matches itself") {
    const auto folder = test::sharedFile("reference/houdini-rigid-complete");
    if (!folder) {
        return;
    }
    const auto kept =
        GENERATE(as<std::string>{}, "geo/vat3_rigidBody_mesh.glb", "data/vat3_rigidBody_data.json");
    const test::TempFolder copy;
    for (const std::string& file :
         std::vector<std::string>{kept, "tex/vat3_rigidBody_pos.exr", "tex/vat3_rigidBody_rot.exr"}) {
        std::string name = toText(toPath(file).filename());
        name = name.ends_with(".glb") ? "vat3_rigidBody_mesh_150F_30FPS.glb" : name;
        copy.write(name, test::contentsOf(*folder / file));
    }
    const Inspection found = inspectBake(copy.path());
    CHECK((found.pieces == 72 && found.frames == 150 && found.target == "custom"));

    const Diff diff = diffBakes(copy.path(), *folder, {1e-6});
    INFO(toText(diff));
    CHECK(diff.passed());
}

} // namespace rv
