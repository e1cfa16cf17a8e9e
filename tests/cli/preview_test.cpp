// A bake's page is of that bake, or is not there.
#include "cli/workspace.hpp"

namespace rv::test {

TEST_CASE("a rebake removes the page of the bake that it replaces, and a skipped one keeps it") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.expect(0, GENERATE("rigidvat bake a.json --preview",
                            "rigidvat bake a.json && cd out && rigidvat preview a.vat.json"));
    here.expect(0, "cp out/a.html out/kept.html && rigidvat bake a.json");
    CHECK(here.has("out/a.html"));
    here.expect(2, "rigidvat bake a.json --set frames=0");
    CHECK(here.has("out/a.html"));
    here.expect(0, "rigidvat bake a.json --set seed=2");
    CHECK((!here.has("out/a.html") && here.has("out/kept.html")));
}

TEST_CASE("a rebake leaves a page of its name that is not its preview") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.expect(0, "rigidvat bake a.json --set name=b --preview");
    here.expect(0, GENERATE("echo '<h1>Notes</h1>' > out/a.html", "cp out/b.html out/a.html"));
    here.expect(0, "rigidvat bake a.json && rigidvat bake a.json --force");
    CHECK(here.has("out/a.html"));
}

TEST_CASE("the preview of a skipped bake is that of a fresh one, and leaves the manifest as it is") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.expect(0, "rigidvat bake a.json -o late && rigidvat bake a.json -o fresh --preview");
    const auto bake = here.json("rigidvat bake a.json -o late --preview")["bakes"][0];
    CHECK((bake["status"] == "skipped" && bake["preview"] == "late/a.html"));
    CHECK(here.tree("late") == here.tree("fresh"));
}

TEST_CASE("bakes that race into one folder leave the page of the last, or none") {
    const std::string flag = GENERATE("", " --preview");
    const Workspace here;
    here.write("big.json", tumblingScene(1000, R"("name": "s",)"));
    here.write("small.json", tumblingScene(1, R"("name": "s",)"));
    here.expect(0, "rigidvat bake small.json -o alone" + flag);
    // The small bake starts once the big one is writing its files, and so has to come second.
    here.expect(0, "rigidvat bake big.json --set frames=40 --preview & big=$!; "
                   "until [[ -e out/.s.staging/tex ]] || ! kill -0 $big; do :; done; "
                   "rigidvat bake small.json" +
                       flag + " && wait $big");
    CHECK(here.tree("out") == here.tree("alone"));
}

} // namespace rv::test
