// Runs the tests in editors/, which put a bake's scripts and assets before mocks of the editors.
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {

TEST_CASE("a bake sets itself up in mocks of TouchDesigner, Unity and Unreal", "[slow]") {
    const std::string engine = GENERATE("touchdesigner", "unity", "unreal");
    const std::optional<std::string> python = pythonWith("yaml");
    if (python && haveProgram("glslangValidator")) {
        const Path script = projectFile(concat("tests/players/editors/", engine, "_test.py"));
        const Outcome outcome = run({*python, "-B", toText(script), toText(rigidvatProgram())});
        INFO(outcome.err);
        CHECK(outcome.exitCode == 0);
    }
}

} // namespace rv::test
