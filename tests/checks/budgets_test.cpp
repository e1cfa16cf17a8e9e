// Budgets, on scenes whose figures have closed forms.
#include "check/verify.hpp"
#include "checks/bakery.hpp"

namespace rv {
namespace {

BudgetResult onlyBudget(const std::vector<std::string>& overrides) {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", overrides);
    const std::vector<BudgetResult> results = readManifest(bake).budgetResults;
    REQUIRE(results.size() == 1);
    CHECK(verifyBake(bake).passed() == results[0].met);
    return results[0];
}

/// A cube that is carried 1 m in 0.2 s, and left there.
constexpr const char* carriedCube = R"(bodies=[{"shape": {"box": [1, 1, 1]}, "keyframes":
    [{"time": 0, "position": [0, 0, 0]}, {"time": 0.2, "position": [1, 0, 0]}]}])";

} // namespace

TEST_CASE("a size may reach its budget but not pass it") {
    CHECK(onlyBudget({"budget.triangles=36"}).met);
    CHECK(toText(onlyBudget({"budget.triangles=35"})) == "budget.triangles: 36 is over the limit of 35");
    const BudgetResult memory = onlyBudget({"budget.texture_bytes=1000"});
    CHECK((!memory.met && memory.measured == 3 * 12 * 16 * 3));
}

TEST_CASE("a budget costs no more than it needs") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", {"budget.triangles=40"});
    Manifest manifest = readManifest(bake);
    int simulations = 0;
    const AccuracyMeter meter = [&](const OpenBake&) {
        ++simulations;
        return Accuracy{};
    };
    CHECK(checkBudgets(manifest, bakery / "nowhere/boxes.vat.json", meter).at(0).met);

    manifest.budget.within = Bounds{{-9, -9, -9}, {9, 9, 9}};
    CHECK(checkBudgets(manifest, bake, meter).at(1).met);
    CHECK(simulations == 0);
    manifest.budget.error = manifest.budget.crack = 1;
    CHECK(checkBudgets(manifest, bake, meter).size() == 4);
    CHECK(simulations == 1);
}

TEST_CASE("an error budget holds after the engine's import") {
    CHECK(onlyBudget({"budget.error=1e-5"}).met);
    CHECK(!onlyBudget({"budget.error=1e-5", "output.target=unity"}).met);
    CHECK(!onlyBudget({"budget.error_between_frames=0.001", "gravity=[0,-9.81,0]"}).met);
}

TEST_CASE("rest is counted in the scene's time, and must be seen before the last frame") {
    const BudgetResult early = onlyBudget({carriedCube, "budget.at_rest_by=0.1", "start_frame=2"});
    CHECK((!early.met && early.measured == Approx(0.2)));
    CHECK(onlyBudget({carriedCube, "budget.at_rest_by=0.2"}).met);
    CHECK_THAT(toText(onlyBudget({"budget.at_rest_by=100", "bodies.0.velocity=[0,0,0]"})),
               test::mentions("still move in the last frame"));
}

TEST_CASE("a box holds every vertex, and may be touched") {
    CHECK(onlyBudget({carriedCube, R"(budget.within={"min":[-0.5,-0.5,-0.5],"max":[1.5,0.5,0.5]})"}).met);
    CHECK(toText(onlyBudget({carriedCube, R"(budget.within={"min":[-1,-1,-1],"max":[1.25,1,1]})"})) ==
          "budget.within: a piece leaves the box by 250 mm (piece 0 at frame 6)");
}

} // namespace rv
