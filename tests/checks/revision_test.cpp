// Bakes that another solver revision made.
#include "check/diff.hpp"
#include "check/inspect.hpp"
#include "check/verify.hpp"
#include "checks/bakery.hpp"
#include "dynamics/revision.hpp"
#include "preview/preview.hpp"

#include <nlohmann/json.hpp>

namespace rv {
namespace {

using test::mentions;

void editManifest(const Path& file, const std::function<void(Manifest&)>& edit) {
    Manifest manifest = readManifest(file);
    edit(manifest);
    test::overwrite(file, manifestText(manifest));
}

/// A bake as if a solver of `revision` had given, for the scene with `recorded`, what ours gives with
/// `differing` too.
Path bakeAsOtherSolver(const test::Bakery& bakery, const std::string& differing, std::uint32_t revision = 1,
                       const std::vector<std::string>& recorded = {}) {
    std::vector<std::string> all = recorded;
    all.push_back(differing);
    Path bake = bakery.bakeInto("out", all);
    editManifest(bake, [&](Manifest& manifest) {
        manifest.provenance.overrides = recorded;
        manifest.provenance.solverRevision = revision;
    });
    return bake;
}

const std::string otherMotion = "bodies.0.velocity=[2,0,0]";

} // namespace

TEST_CASE("a bake of another solver that a fresh build no longer matches passes on its files, and says why") {
    const auto [differing, why] = GENERATE(table<std::string, std::string>({
        {otherMotion, "367 mm, piece 0"},
        {R"(bodies.0.grid={"count":[2,1,1]})", "4 pieces where the source has 3"},
        {R"(bodies.1.shape={"hull":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]})", "4 triangles"},
        {"bodies.0.shape.box=[0.2,0.4,0.62]", "10 mm, piece 0"},
    }));
    const test::Bakery bakery;
    for (const std::uint32_t revision : {1U, solverRevision + 1}) {
        const Verification result = verifyBake(bakeAsOtherSolver(bakery, differing, revision), {1e-6, 1e-6});
        CHECK(toReportEntry(result).verdict == Verdict::passed);
        CHECK_THAT(toText(result), mentions("could not be compared") &&
                                       mentions(concat("revision ", revision)) && mentions(why));
        const auto json = nlohmann::json::parse(toJson(result));
        CHECK((json.at("passed") == true && json.at("motion_compared") == false &&
               json.at("max_error").is_null()));
        CHECK(json.at("solver_revision") == revision);
        CHECK_THAT(json.at("why_not_compared").get<std::string>(), mentions(why));
    }
    CHECK_FALSE(verifyBake(bakeAsOtherSolver(bakery, differing, solverRevision)).passed());
}

TEST_CASE("a bake of another solver whose scene is now refused passes on its files") {
    const test::Bakery bakery;
    const Path bake = bakeAsOtherSolver(bakery, "bodies.0.mass=1", 1, {"bodies.0.mass=-1"});
    CHECK_THAT(verifyBake(bake).whyNotCompared, mentions("mass"));
    editManifest(bake, [](Manifest& manifest) { manifest.provenance.solverRevision = solverRevision; });
    CHECK_THAT(test::refusal([&] { verifyBake(bake); }), mentions("mass"));
}

TEST_CASE("a bake of another solver that still matches is measured, and held to the tolerances given") {
    const test::Bakery bakery;
    const Path bake = bakeAsOtherSolver(bakery, "output.format=exr16");
    const Verification result = verifyBake(bake);
    CHECK((result.passed() && result.accuracy && result.whyNotCompared.empty() && result.warnings.empty()));
    CHECK_FALSE(verifyBake(bake, {1e-6}).passed());
}

TEST_CASE("another solver excuses no damage, no NaN and no changed input") {
    const test::Bakery bakery;
    const Path bake = bakeAsOtherSolver(bakery, otherMotion);
    const std::string scene = test::contentsOf(bakery / "boxes.json");
    REQUIRE(verifyBake(bake).passed());
    VerifyOptions options;
    std::string reason = "on frames";
    SECTION("a file that verify does not play") {
        bakery.write("out/geo/boxes_mesh.glb", "cut");
        reason = "boxes_mesh.glb is damaged";
    }
    SECTION("a NaN that the manifest vouches for") {
        test::changeTexel(bake, &BakeFiles::position, 1, 4, [](float* rgba) { rgba[0] = std::nanf(""); });
        reason = "NaN for piece 1 \"green\" at frame";
    }
    SECTION("an edited scene") {
        bakery.write("boxes.json", scene + '\n');
    }
    SECTION("another scene") {
        options.scene = bakery.write("other.json", scene + '\n');
    }
    SECTION("a further override") {
        options.overrides = {"seed=4"};
    }
    SECTION("a scene of which the manifest has no hash") {
        editManifest(bake, [](Manifest& manifest) {
            manifest.provenance.source.clear();
            manifest.provenance.inputs.clear();
        });
        options.scene = bakery / "boxes.json";
    }
    const Verification result = verifyBake(bake, options);
    CHECK_THAT(asLines(result.failures), mentions(reason));
    CHECK(result.whyNotCompared.empty());
}

TEST_CASE("budgets hold for a bake of another solver, those of its error as they were measured") {
    const test::Bakery bakery;
    const auto verifyWith = [&](const std::string& budget, const std::string& differing = otherMotion) {
        Verification result = verifyBake(
            bakeAsOtherSolver(bakery, differing, 1, {"output.target=unity", "output.format=png8", budget}));
        REQUIRE((result.budgets.size() == 1 && !result.whyNotCompared.empty()));
        return result;
    };
    CHECK(verifyWith("budget.error=0.1").passed());
    CHECK_FALSE(verifyWith("budget.error=1e-6").passed());
    CHECK_FALSE(verifyWith("budget.triangles=35").passed());
    CHECK_FALSE(verifyWith("budget.at_rest_by=0.1").passed());
}

TEST_CASE("a bake of another solver that matches on frames alone keeps its budget between them") {
    const test::Bakery bakery;
    // A whole turn more in each frame.
    const Path bake =
        bakeAsOtherSolver(bakery, "bodies.1.angular_velocity=[0,6,0]", 1,
                          {"budget.error_between_frames=0.01", "output.format=exr16",
                           concat("bodies.1.angular_velocity=[0,", exactText(6 + 60 * pi), ",0]")});
    const Verification result = verifyBake(bake);
    CHECK(result.passed());
    CHECK_THAT(result.whyNotCompared, mentions("budget.error_between_frames"));
}

TEST_CASE("diff fails on another take whatever solver made it, and names the revisions") {
    const test::Bakery bakery;
    const Path today = bakery.bakeInto("today");
    const Diff moved = diffBakes(bakeAsOtherSolver(bakery, otherMotion), today);
    CHECK_FALSE(moved.passed());
    CHECK_THAT(asLines(moved.bakes.at(0).warnings), mentions(concat("revisions 1 and ", solverRevision)));
    CHECK(nlohmann::json::parse(toJson(moved))["bakes"][0]["solver_revisions"] ==
          nlohmann::json{1, solverRevision});

    const Diff same = diffBakes(bakeAsOtherSolver(bakery, "seed=0"), today);
    CHECK((same.passed() && same.bakes.at(0).warnings.empty()));
}

TEST_CASE("the first release's bakes open, play and verify until they or their inputs change") {
    const auto [name, pieces, input] = GENERATE(
        table<std::string, std::uint32_t, std::string>({{"heap", 5, "heap.json"}, {"tray", 3, "tray.obj"}}));
    const test::TempFolder here;
    std::filesystem::copy(test::projectFile("tests/checks/fixtures/release1"), here.path(),
                          std::filesystem::copy_options::recursive);
    const Path bake = manifestPath(here / "bakes", name);

    const Inspection found = inspectBake(bake);
    CHECK((found.pieces == pieces && found.solverRevision == 1U && found.warnings.empty()));
    writePreview(openBake(bake), here / "page.html");
    CHECK(isPreviewOf(here / "page.html", name));
    CHECK(diffBakes(bake, test::projectFile("tests/checks/fixtures/release1/bakes")).passed());

    const Verification result = verifyBake(bake);
    INFO(toText(result));
    CHECK(result.passed());
    // With a changed input, only motion that still matches can pass.
    here.write("scenes/" + input, test::contentsOf(here / ("scenes/" + input)) + '\n');
    CHECK(verifyBake(bake).passed() == result.accuracy.has_value());
    CHECK_FALSE(verifyBake(bake, {{}, {}, {}, {"gravity=[0,-1,0]"}}).passed());
}

} // namespace rv
