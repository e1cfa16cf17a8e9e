// Input that is past a limit or damaged ends the real program with exit code 2 and a message that says why.
#include "cli/workspace.hpp"
#include "core/limits.hpp"

namespace rv::test {
namespace {

/// Caps the memory at 2 GB, unless a sanitizer's shadow memory keeps the program from starting under that.
std::string memoryCap(const Workspace& here) {
    const std::string cap = "ulimit -v 2000000; ";
    return here.shell(cap + "rigidvat --version").exitCode == 0 ? cap : "";
}

std::string sceneOfBody(const std::string& body, const std::string& more = "") {
    return concat("{", more, R"("bodies": [{)", body, "}]}");
}

std::string sceneOfBox(const std::string& body, const std::string& more = "") {
    return sceneOfBody(R"("shape": {"box": [1, 2, 3]}, )" + body, more);
}

std::string numbersUpTo(int last) {
    std::string list = "[1";
    for (int number = 2; number <= last; ++number) {
        list += concat(',', number);
    }
    return list + "]";
}

struct PastLimit {
    std::string scene, key, limit;
};

std::vector<PastLimit> scenesPastLimits() {
    const std::string triangles = "triangles; the limit is 20000000", plain = R"("mass": 1)";
    return {
        {sceneOfBox(R"("grid": {"count": [65536, 65536, 1]})"), "bodies[0].grid.count", "limit is 1000000"},
        {sceneOfBox(R"("grid": {"count": [40, 40, 1]}, "fracture": {"pieces": 1000})"),
         "bodies[0].grid.count", "limit is 1000000"},
        {sceneOfBox(R"("fracture": {"pieces": 100001})"), "bodies[0].fracture.pieces", "at most 100000"},
        {sceneOfBox(R"("grid": {"count": [20, 10, 20]}, "bonds": {"gap": 50})"), "bonds.gap",
         "limit is the mean size"},
        {sceneOfBox(plain, R"("frames": 1000001,)"), "frames", "at most 1000000"},
        {sceneOfBox(plain, R"("frames": 9, "start_frame": 999999,)"), "start_frame", "limit is 1000000"},
        {sceneOfBody(R"("shape": {"sphere": 1, "segments": 64}, "grid": {"count": [100, 100, 10]})"),
         "bodies[0]", triangles},
        {sceneOfBody(
             R"("shape": {"sphere": 1, "segments": 64}, "fracture": {"pieces": 5}, "grid": {"count": [100, 100, 1]})"),
         "bodies[0]", triangles},
        {sceneOfBox(R"("grid": {"count": [100, 100, 1]})", R"("frames": 100000,)"), "frames", "16384"},
        {sceneOfBox(plain, R"("output": {"texture_width": 16385},)"), "output.texture_width",
         "at most 16384"},
        {sceneOfBox(R"("name": )" + std::string(100'000, '[')), "bodies[0]", "more than 64 deep"},
        {sceneOfBox(plain, concat(R"("variants": {"seed": )", numbersUpTo(101), R"(, "frames": )",
                                  numbersUpTo(100), "},")),
         "variants", "more than 10000"},
        {sceneOfBox(R"("angular_velocity": [1e12, 0, 0])"), "bodies[0].angular_velocity", "at most 1000000"},
        {sceneOfBox(R"("angular_velocity": [9e5, 1e5, 0])"), "bodies[0].angular_velocity", "limit is 100000"},
        {sceneOfBox(R"("angular_velocity": [2e4, 2e4, 2e4], "grid": {"count": [100, 1, 100]})"),
         "angular_velocity", "limit is 250000000"},
        {sceneOfBox(R"("grid": {"count": [100, 1, 100]})", R"("solver": {"substeps": 100000},)"),
         "solver.substeps", "limit is 250000000"},
        {sceneOfBox(R"("scatter": {"count": 3000, "box": [1, 1, 1], "overlap": true})"), "scatter.count",
         "limit is 100 "},
        {sceneOfBox(R"("scatter": {"count": 20000, "box": [110, 110, 110]})"), "scatter.count",
         "far more than fit"},
        {sceneOfBox(R"("scatter": {"count": 20000, "sphere": 65})"), "scatter.count", "far more than fit"}};
}

} // namespace

TEST_CASE("each limit is refused by key, under a memory cap, before anything is written", "[slow]") {
    const Workspace here;
    const std::string bake = memoryCap(here) + "rigidvat bake a.json -o out";
    for (const PastLimit& each : scenesPastLimits()) {
        here.write("a.json", each.scene);
        CHECK_THAT(here.expect(2, bake).err, mentions(each.key) && mentions(each.limit));
    }
    std::filesystem::resize_file(here / "a.json", (256U << 20) + 1);
    CHECK_THAT(here.expect(2, bake).err, mentions("a.json") && mentions("limit of 256 MiB"));
    here.write("a.gltf", "[" + std::string(limits::jsonValues + 1, ','));
    CHECK_THAT(here.expect(2, "rigidvat bake a.gltf -o out").err,
               mentions("more values than the limit of 20000000"));
    CHECK((!here.has("out") || here.tree("out").empty()));
}

TEST_CASE("a bake that its target cannot hold or play is refused before it is fractured") {
    const auto [output, reason] = GENERATE(table<std::string, std::string>(
        {{R"("frames": 4000,)", "100000 pieces over 4000 frames"},
         {R"("frames": 240, "output": {"target": "unreal"},)", "Full Precision UVs"},
         {R"("retime": [[0, 0], [1, 1e6]], "collisions": false,)", "past the limit of 1000000 frames"},
         {R"("retime": [[0, 0], [1, 1e6]],)", "the limit is 86400 s"},
         {R"("frames": 100, "fps": 0.001,)", "the limit is 86400 s"},
         {R"("frames": 1000, "variants": {"seed": [1, 2, 3]}, "output": {"merge_variants": true},)",
          "with 3 variants merged, frames is 3000"},
         {R"("frames": 2, "variants": [{"seed": [1, 2, 3, 4]}, {"fps": [1, 2, 3]}],
             "output": {"merge_variants": true},)",
          "with 12 variants merged, there are 1200000 pieces"},
         {R"("output": {"texture_width": 16},)", "output.texture_width"},
         {R"("output": {"format": "png8"},)", "8-bit"}}));
    const Workspace here;
    // Cutting this model is an error of its own, so the message shows what came first.
    here.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    here.write("a.json",
               sceneOfBody(R"("shape": {"mesh": "line.obj"}, "fracture": {"pieces": 100000})", output));
    for (const std::string command : {"bake", "bake --preview", "check"}) {
        CHECK_THAT(here.expect(2, concat("rigidvat ", command, " a.json")).err,
                   mentions("error: a.json") && mentions(reason));
    }
    CHECK_THAT(here.expect(2, "rigidvat simulate a.json --set variants=null --set output=null").err,
               mentions("area"));
}

TEST_CASE("the limits on triangles and on seconds with bonds are refused before anything is fractured") {
    const Workspace here;
    here.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    // Cutting the first body is an error of its own, so the message shows what came first.
    here.write("a.json", R"({"frames": 100, "collisions": false, "bodies": [
        {"shape": {"mesh": "line.obj"}, "fracture": {"pieces": 5}},
        {"shape": {"sphere": 1, "segments": 64}, "fracture": {"pieces": 2}, "grid": {"count": [100, 1, 1]}}]})");
    const auto refusal = [&](const std::string& changes) {
        return here.expect(2, "rigidvat bake a.json " + changes).err;
    };
    const std::string manyCopies = "--set bodies.1.grid.count=[100,100,1]", slow = "--set fps=0.001";
    CHECK_THAT(refusal(manyCopies), mentions("bodies[1]") && mentions("the limit is 20000000"));
    CHECK_THAT(refusal(manyCopies + " --set bodies.1.fracture=null"), mentions("the limit is 20000000"));
    CHECK_THAT(refusal(manyCopies + " --set bodies.1.export=false"), mentions("area"));
    CHECK_THAT(refusal(slow + " --set bodies.1.bonds=true"), mentions("the limit is 86400 s"));
    CHECK_THAT(refusal(slow), mentions("area"));
}

TEST_CASE("shards that are not baked do not count against the target's textures") {
    const Workspace here;
    here.write("a.json",
               R"({"frames": 16384, "output": {"texture_width": 1}, "bodies": [{"shape": {"box": 1}},
        {"shape": {"box": 1}, "position": [5, 0, 0], "fracture": {"pieces": 4}, "export": false}]})");
    here.expect(0, "rigidvat check a.json");
    here.expect(2, "rigidvat check a.json --set bodies.1.export=true");
}

TEST_CASE("a model that is baked by itself is named once in a message") {
    const Workspace here;
    here.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    here.write("still.obj", tetrahedronObj);
    for (const std::string name : {"bad.obj", "still.obj"}) {
        const std::string message = here.expect(2, "rigidvat bake -o out " + name).err;
        CHECK(message.starts_with("error: " + name));
        CHECK(message.find(name) == message.rfind(name));
    }
}

} // namespace rv::test
