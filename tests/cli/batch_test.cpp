#include "cli/workspace.hpp"

namespace rv::test {

TEST_CASE("one bad scene fails by name while the rest finish") {
    const Workspace here;
    here.write("scenes/a.json", tumblingScene());
    here.write("scenes/bad.json", "{\"frames\": ");
    here.write("scenes/deeper/c.json", tumblingScene());
    here.write("scenes/heavy.json", tumblingScene(3, R"("budget": {"triangles": 35},)"));
    const auto result = here.json("rigidvat bake scenes -o out --junit report.xml", 2);
    CHECK(result["baked"] == 2);
    CHECK(result["failed"] == 2);
    CHECK(result["bakes"][1]["name"] == "bad");
    CHECK(result["bakes"][3]["exit_code"] == 1);
    here.expect(0, "rigidvat verify out/a.vat.json out/c.vat.json");
    CHECK_THAT(contentsOf(here / "report.xml"), mentions("bad.json") && mentions("budget.triangles"));

    // Skipping the bake must not forgive its budget.
    CHECK_THAT(here.expect(1, "rigidvat bake scenes/heavy.json -o out").err, mentions("36"));
}

TEST_CASE("two scenes that would write the same files are refused before either does") {
    const Workspace here;
    here.write("one/Crate.json", tumblingScene());
    here.write("two/crate.json", tumblingScene());
    CHECK_THAT(here.expect(2, "rigidvat bake one two -o out").err,
               mentions("one/Crate.json") && mentions("two/crate.json"));
    CHECK(!here.has("out"));
    CHECK(here.json("rigidvat bake one ./one/Crate.json -o out")["baked"] == 1);
}

TEST_CASE("a folder's bases, bakes and schema are not taken for scenes") {
    const Workspace here;
    here.write("base.json", tumblingScene(3, R"("abstract": true,)"));
    here.write("a.json",
               R"({"extends": "base.json", "variants": {"slow": {"fps": 10}, "fast": {"fps": 60}}})");
    here.expect(0, "rigidvat schema -o scene.schema.json && rigidvat bake . -o old");
    const auto result = here.json("rigidvat bake . -o out");
    REQUIRE(result["bakes"].size() == 2);
    CHECK(result["bakes"][0]["name"] == "a_fast");
    CHECK(result["bakes"][0]["fps"] == 60);
    CHECK(here.json("rigidvat verify out")["bakes"].size() == 2);
    CHECK_THAT(here.expect(2, "rigidvat simulate a.json").err, mentions("--variant"));
}

TEST_CASE("a bake is skipped only while all that it depends on is unchanged") {
    const Workspace here;
    here.write("base.json", R"({"frames": 4})");
    here.write("a.json", R"({"extends": "base.json", "bodies": [{"shape": {"mesh": "a.obj"}}]})");
    here.write("a.obj", concat("mtllib absent.mtl\n", tetrahedronObj));
    here.expect(0, "rigidvat bake a.json -o out");

    const auto [change, flags, status] = GENERATE(table<std::string, std::string, std::string>({
        {"touch a.json a.obj", "--threads 1 --simd scalar", "skipped"},
        {"true", "--force", "baked"},
        {"echo 'newmtl red' > absent.mtl", "", "baked"},
        {"true", "--set seed=2", "baked"},
        {"echo >> a.json", "", "baked"},
        {"sed -i s/4/5/ base.json", "", "baked"},
        {"sed -i 's/0 0 3/0 0 4/' a.obj", "", "baked"},
        {"rm out/geo/a_mesh.glb", "", "baked"},
        {"printf X | dd of=out/tex/a_rot.exr bs=1 seek=400 conv=notrunc", "", "baked"},
        {R"(sed -i -E 's/("solver_revision": )[0-9]+/\11/' out/a.vat.json)", "", "baked"},
        {"echo '{' > out/a.vat.json", "", "baked"},
        {R"(sed -i -E 's/[0-9.]+[+][0-9a-f]{8}"/0.0.1+00000000"/' out/a.vat.json)", "", "baked"},
    }));
    INFO(change << ' ' << flags);
    here.expect(0, change);
    CHECK(here.json("rigidvat bake a.json -o out " + flags)["bakes"][0]["status"] == status);
    here.expect(0, "rigidvat verify out");
}

TEST_CASE("a new bake removes the files of the old one that it does not replace, and no others") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.write("out/tex/mine.exr", "mine");
    here.expect(0, "rigidvat bake a.json -o out --set output.target=godot");
    here.expect(0, "rigidvat bake a.json -o out --set output.target=godot --set output.format=png8");
    CHECK(here.has("out/tex/a_pos.png"));
    CHECK(!here.has("out/tex/a_pos.exr"));
    CHECK(here.has("out/tex/mine.exr"));
}

TEST_CASE("the shards together are one machine's batch") {
    const Workspace here;
    here.write("scenes/a.json", tumblingScene(3, R"("variants": {"seed": [1, 2, 3]},)"));
    here.write("scenes/b.json", tumblingScene());
    here.expect(0, "rigidvat bake scenes -o whole");
    CHECK(here.json("rigidvat bake scenes -o parts --shard 1/3")["baked"] == 2);
    CHECK(here.json("rigidvat bake scenes/b.json scenes/a.json -o parts --shard 2/3")["baked"] == 1);
    CHECK(here.json("rigidvat bake scenes -o parts --shard 3/3")["baked"] == 1);
    CHECK(here.json("rigidvat bake scenes -o parts --shard 9/9")["bakes"].empty());
    CHECK(here.tree("parts") == here.tree("whole"));
}

TEST_CASE("no scene is passed over for its name or for lacking a variant, and variants are named plainly") {
    const Workspace here;
    here.write("scenes/data/crash_data.json", tumblingScene());
    here.write("a.json", tumblingScene(3, R"("variants": {"bodies.0.grid.count.0": [2]},)"));
    here.expect(0, "rigidvat bake scenes a.json -o out");
    CHECK((here.has("out/crash_data.vat.json") && here.has("out/a_count0_2.vat.json")));
    CHECK_THAT(here.expect(2, "rigidvat bake a.json scenes/data/crash_data.json --variant count0_2").err,
               mentions("crash_data.json has no variant"));
}

TEST_CASE("watching bakes again after each save, and outlives a bad one", "[slow]") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.expect(0, R"(
        rigidvat bake a.json -o out --watch > log 2>&1 & watcher=$!
        trap 'kill $watcher' EXIT
        await() { for _ in $(seq 600); do (($(grep -c Watching log) >= $1)) && return; sleep 0.05; done; exit 1; }
        await 1; cp out/a.html first.html
        sed -i 's/12/"many"/' a.json; await 2
        sed -i 's/"many"/7/' a.json; await 3
        mv a.json later.txt; echo '{"extends": "base.json"}' > a.json; await 4
        sleep 0.5; sed 's/"frames": 7/"frames": 5/' later.txt > base.json
        for _ in $(seq 600); do grep -q "5 frames" log && break; sleep 0.05; done
        ! cmp -s out/a.html first.html)");
    CHECK_THAT(contentsOf(here / "log"),
               mentions("\"many\"") && mentions("7 frames") && mentions("5 frames"));
}

} // namespace rv::test
