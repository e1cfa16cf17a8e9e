#include "cli/workspace.hpp"

#include <regex>

namespace rv::test {

TEST_CASE("the starter scene bakes to the documented files and verifies") {
    const Workspace here;
    here.expect(0, "rigidvat init start.json && rigidvat check start.json");
    const Outcome baked = here.expect(0, "rigidvat bake start.json -o out --set name=a --set frames=10");
    for (const char* file : {"geo/a_mesh.fbx", "geo/a_mesh.glb", "tex/a_pos.exr", "tex/a_rot.exr",
                             "tex/a_col.exr", "data/a_data.json", "a.vat.json"}) {
        CHECK(here.has(concat("out/", file)));
    }
    CHECK_THAT(baked.out, mentions("10 frames"));
    CHECK(here.json("rigidvat verify out/a.vat.json")["max_error"] < 5e-5);
    CHECK_THAT(here.expect(2, "rigidvat init start.json").err, mentions("--force"));
}

TEST_CASE("check gives the mass properties of a box, at the first baked frame") {
    const Workspace here;
    here.write(
        "a.json",
        R"({"start_frame": 30, "gravity": [0, -10, 0], "bodies": [{"shape": {"box": [1, 2, 3]}, "mass": 12, "position": [1, 0, 0]}]})");
    const auto piece = here.json("rigidvat check a.json")["pieces"][0];
    CHECK(piece["mass"] == 12);
    CHECK(piece["volume"].get<double>() == Approx(6));
    CHECK(piece["inertia"][0][0].get<double>() == Approx(13));
    CHECK(piece["inertia"][2][2].get<double>() == Approx(5));
    CHECK(piece["center_of_mass"][0].get<double>() == Approx(1));
    CHECK(piece["center_of_mass"][1].get<double>() == Approx(-5));
}

TEST_CASE("a dash is standard input or output, which then carries nothing else") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    const Outcome piped = here.expect(0, "rigidvat simulate - -o - --json < a.json");
    here.expect(0, "rigidvat simulate a.json -o new/a.csv");
    CHECK(piped.out == contentsOf(here / "new/a.csv"));
    CHECK(piped.out.starts_with("frame,time,piece,px,py,pz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n"));
    CHECK(std::count(piped.out.begin(), piped.out.end(), '\n') == 1 + 3 * 12);

    here.expect(0, "rigidvat bake - -o out --set name=piped < a.json");
    here.expect(0, "rigidvat verify out/piped.vat.json --scene a.json");
    here.expect(3, "rigidvat simulate a.json > /dev/full");
}

TEST_CASE("shared flags work on either side of the command") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    CHECK(here.json("rigidvat --set frames=5 --threads 1 check --set fps=24 a.json")["frames"] == 5);
    const Outcome quiet = here.expect(0, "rigidvat --quiet bake a.json");
    CHECK((quiet.out + quiet.err).empty());
}

TEST_CASE("bad usage is exit 2 with one line that names the cause") {
    const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
        {"", "no command"},
        {"bakee a.json", "\"bakee\""},
        {"bake", "INPUT"},
        {"bake missing.json", "missing.json"},
        {"bake a.json --frobnicate", "--frobnicate"},
        {"bake a.json --threads -1", "--threads"},
        {"bake a.json --simd mmx", "scalar"},
        {"bake a.json --shard 0/2", "from 1 to 2"},
        {"bake a.json --shard 3", "K/N"},
        {"bake a.json -o ''", "empty"},
        {"bake a.json -o -", "folder"},
        {"bake a.json --variant x", "\"x\""},
        {"verify out --tolerance nan", "--tolerance"},
        {"inspect out --set a=1", "--set"},
        {"diff out", "BAKE"},
        {"simulate a.json -o ./a.json", "overwritten"},
        {"check .", "folder"},
        {"bake table.csv", "poses"},
        {"check a.json b.json", "b.json"},
    }));
    const Workspace here;
    here.write("a.json", tumblingScene());
    const Outcome outcome = here.expect(2, "rigidvat " + arguments);
    CHECK_THAT(outcome.err, mentions(cause));
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
    CHECK(!here.has("out"));
}

TEST_CASE("paths may hold spaces and any letters") {
    const Workspace here;
    here.write("сцены é/花 瓶.json", R"({"frames": 3, "bodies": [{"shape": {"mesh": "модель.obj"}}]})");
    here.write("сцены é/модель.obj", tetrahedronObj);
    here.expect(0, "rigidvat bake 'сцены é' -o 'выход ü' && rigidvat verify 'выход ü/花 瓶.vat.json'");
}

TEST_CASE("flying pieces give the same bytes on every machine, and others for another seed") {
    const Workspace here;
    here.write("a.json", tumblingScene(500));
    here.expect(
        0,
        "rigidvat bake a.json -o one --threads 1 && rigidvat bake a.json -o two --threads 2 --simd scalar");
    here.expect(0, "rigidvat bake a.json -o many --threads 16 && rigidvat bake a.json -o other --set seed=1");
    CHECK(here.tree("one") == here.tree("two"));
    CHECK(here.tree("one") == here.tree("many"));
    CHECK(here.tree("one").at("tex/a_rot.exr") != here.tree("other").at("tex/a_rot.exr"));
}

TEST_CASE("a progress bar shows on a terminal only", "[slow]") {
    if (!haveProgram("script")) {
        return;
    }
    const Workspace here;
    here.write("a.json", tumblingScene(200));
    // A reader that is slow to start holds the work up for long enough on any machine.
    const std::string command = "rigidvat simulate a.json | (sleep 0.4; cat >/dev/null)";
    CHECK_THAT(here.expect(0, "script -qec '" + command + "' /dev/null").out, mentions("% simulating, 0 s"));
    CHECK_THAT(here.expect(0, command).err, !mentions("%"));

    here.write(
        "b.json",
        R"({"frames": 2, "collisions": false, "bodies": [{"shape": {"box": 1}, "fracture": {"pieces": 20000}}]})");
    CHECK_THAT(here.expect(0, "script -qec 'rigidvat check b.json --threads 1' /dev/null").out,
               mentions("cutting shards"));
}

TEST_CASE("the man page, the command reference and the completion cover every command and flag") {
    const Workspace here;
    const auto complete = [&](const std::string& words, int index) {
        return here
            .expect(0,
                    concat("source '", projectFile("packaging/completion.bash"), "'; COMP_WORDS=(rigidvat ",
                           words, "); COMP_CWORD=", index, R"(; _rigidvat rigidvat; echo "${COMPREPLY[@]}")"))
            .out;
    };
    const std::string commands = complete("''", 1);
    REQUIRE(commands == "bake simulate check verify diff inspect preview init schema\n");
    CHECK(complete("bake --sh", 2) == "--shard\n");

    const std::string manual =
        std::regex_replace(contentsOf(projectFile("packaging/rigidvat.1")), std::regex(R"(\\-)"), "-");
    const std::string reference = contentsOf(projectFile("docs/commands.md"));
    std::istringstream commandWords(commands);
    for (std::string command; commandWords >> command;) {
        std::istringstream words(command + ' ' + complete(command + " --", 2));
        for (std::string word; words >> word;) {
            INFO(word);
            CHECK(manual.find(word) != std::string::npos);
            CHECK(reference.find(word) != std::string::npos);
        }
    }
}

TEST_CASE("diff matches pieces that grow from nothing, at whatever size they are stored") {
    const Workspace here;
    const auto growing = [](int edge, int scale) {
        return concat(R"({"frames": 12, "bodies": [{"angular_velocity": [1, 2, 3], "shape": {"box": )", edge,
                      R"(}, "life": {"scale": [[0, 0], [0.3, )", scale, "]]}}]}");
    };
    here.write("a.json", growing(1, 2));
    here.write("b.json", growing(2, 1));
    here.write("c.json", growing(3, 1));
    here.expect(0, "rigidvat bake a.json b.json c.json -o out --set output.target=threejs");
    here.expect(0, "rigidvat diff out/a.vat.json out/b.vat.json");
    CHECK(here.json("rigidvat diff out/a.vat.json out/c.vat.json", 1).at("max_error").get<double>() ==
          Approx(std::sqrt(3) / 2).epsilon(0.01));
}

TEST_CASE("what is asked for and not given is warned of") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    here.expect(0, "rigidvat simulate a.json -o a.csv");
    CHECK_THAT(here.expect(0, "rigidvat check a.json --set poses=a.csv --set output.events=true").err,
               mentions("no effect: output.events"));
    CHECK_THAT(here.expect(0, "rigidvat check a.json --set 'bodies.0.fracture.seeds=[[9,0,0],[10,0,0]]'").err,
               mentions("1 piece, not 2"));
    here.expect(0, "rigidvat bake a.json --set output.target=unreal --set bodies.0.velocity=3000,0,0");
    CHECK_THAT(here.expect(0, "rigidvat verify out").err, mentions("a 16-bit import cannot hold"));
}

TEST_CASE("a failed command prints the warnings gathered so far") {
    const Workspace here;
    here.write("set.obj", "o card\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no UCX_card\nf 1 3 2\n");
    here.write("a.json",
               R"({"frames": 2, "bodies": [{"shape": {"mesh": "set.obj"}}, {"shape": {"box": 1}}]})");
    // While reading models, while building pieces, and while simulating.
    for (const char* fault : {"bodies.1.shape.mesh=absent.obj",
                              "bodies.1.scale=1e6 --set bodies.1.shape.box=9", "bodies.1.torque=1e18,0,0"}) {
        for (const char* command : {"bake", "simulate -o a.csv"}) {
            const std::string line = concat("rigidvat ", command, " a.json --set ", fault);
            const std::string printed = here.expect(2, line).err;
            CHECK_THAT(printed, mentions("warning: a.json: set.obj (bodies[0]): collision nodes"));
            CHECK(printed.find("warning: ") < printed.find("error: "));
            CHECK_THAT(here.expect(2, line + " --quiet").err, !mentions("warning"));
        }
    }
    const auto failed = here.json("rigidvat bake a.json --set bodies.1.torque=1e18,0,0", 2).at("bakes").at(0);
    CHECK_THAT(failed.at("warnings").at(1).get<std::string>(), mentions("is open"));
}

} // namespace rv::test
