// Faults that users of other bakers have reported, where only the whole program can show their absence.
#include "cli/workspace.hpp"

namespace rv::test {
namespace {

constexpr const char* droppedSlab = R"({"frames": 6, "ground": {}, "bodies": [{"shape": {"box": [2, 0.2, 2]},
    "position": [0, 0.2, 0], "velocity": [0, -5, 0], "material": "concrete", "fracture": {"pieces": 500},
    "bonds": {"strength": 1e4}}], "output": {"target": "unity", "events": true}})";

} // namespace

TEST_CASE("500 shards that break and collide give the same bytes on every machine", "[slow]") {
    const Workspace here;
    here.write("a.json", droppedSlab);
    here.expect(0, "rigidvat bake a.json -o one --threads 1");
    here.expect(0, "rigidvat bake a.json -o two --threads 2 --simd scalar");
    here.expect(0, "cd one && rigidvat bake ../a.json -o ../far/away --threads 16");
    REQUIRE_THAT(contentsOf(here / "one/data/a_events.json"), mentions("break") && mentions("impact"));
    CHECK(here.tree("one") == here.tree("two"));

    // Only the manifest's path to its source may differ.
    here.expect(0, R"(sed 's|"\.\./\.\./a\.json"|"../a.json"|' far/away/a.vat.json | cmp - one/a.vat.json)");
    here.expect(0, "diff -r -x a.vat.json one far/away");
}

TEST_CASE("a bake in which nothing moves is warned of, and a misspelt key is refused") {
    const Workspace here;
    here.write("a.json", droppedSlab);
    const std::string bake = "rigidvat bake a.json --set bodies.0.fracture.pieces=8 ";
    CHECK_THAT(here.expect(0, bake + "--set bodies.0.bonds.strength=1e12").err,
               mentions("never breaks") && mentions("peak") && mentions("1e+12"));
    CHECK_THAT(here.expect(0, bake + "--set gravity=0,0,0 --set bodies.0.velocity=0,0,0").err,
               mentions("nothing moves"));
    CHECK_THAT(here.expect(0, bake).err, !mentions("nothing moves") && !mentions("never breaks"));
    CHECK_THAT(here.expect(2, bake + "--set bodies.0.velocty=0,0,0").err, mentions("\"velocity\""));
}

TEST_CASE("the motion that simulate writes bakes to the same motion") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.expect(0, "rigidvat bake a.json -o direct && rigidvat simulate a.json -o a.csv");
    // With other gravity, only the table can give the same fall.
    here.expect(0, "rigidvat bake a.json -o table --set poses=a.csv --set gravity=0,0,0");
    here.expect(0, "rigidvat diff direct table --tolerance 1e-5 --tolerance-between-frames 1e-3");
}

} // namespace rv::test
