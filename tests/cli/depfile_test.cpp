#include "cli/workspace.hpp"

namespace rv::test {
namespace {

std::string sceneOfModel(const std::string& file) {
    return concat(R"({"frames": 3, "bodies": [{"shape": {"mesh": ")", file, R"("}}]})");
}

} // namespace

TEST_CASE("a depfile makes Make and Ninja bake again when a model changes, and only then") {
    const std::string tool = GENERATE("make", "ninja");
    if (!haveProgram(tool)) {
        return;
    }
    const Workspace here;
    const std::string model = GENERATE("odd #1 $name.obj", "SHELL=5.obj", "50%.obj", "old[2] (copy).obj");
    CAPTURE(tool, model);
    here.write("a.json", sceneOfModel(model));
    here.write(model, tetrahedronObj);
    const std::string command = "rigidvat bake a.json -o out --depfile a.d && echo >> runs\n";
    here.write("Makefile", "out/a.vat.json: a.json\n\t" + command + "-include a.d\n");
    here.write("build.ninja",
               "rule bake\n depfile = a.d\n command = " + command + "build out/a.vat.json: bake a.json\n");

    here.expect(0, tool + " && " + tool);
    CHECK(contentsOf(here / "runs").size() == 1);
    here.expect(0, "sleep 0.02; touch *.obj; sleep 0.02; " + tool + " && " + tool);
    CHECK(contentsOf(here / "runs").size() == 2);
}

TEST_CASE("a bake whose name Make would misread is refused with a depfile, before anything is written") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.write("b=1.json", tumblingScene(3, R"("name": "b",)"));
    for (const std::string arguments : {"a.json --set name=speed=5", "a.json --set name=50%",
                                        "a.json --set 'name=a;b'", "a.json -o x=1", "b=1.json"}) {
        CHECK_THAT(here.expect(2, "rigidvat bake --depfile a.d " + arguments).err,
                   mentions("--depfile cannot name"));
    }
    CHECK(here.tree("").size() == 2);
    here.expect(0, "rigidvat bake a.json --set name=speed=5");
}

TEST_CASE("a model that Make would take for another file is refused with a depfile") {
    const std::string model = GENERATE("rock[12].obj", "+=.obj", "a|b.obj");
    const Workspace here;
    here.write("a.json", sceneOfModel(model));
    here.write(model, tetrahedronObj);
    here.write("rock1.obj", tetrahedronObj);
    CHECK_THAT(here.expect(2, "rigidvat bake a.json --depfile a.d").err,
               mentions("--depfile cannot name") && mentions(model));
    CHECK(!here.has("a.d"));
}

} // namespace rv::test
