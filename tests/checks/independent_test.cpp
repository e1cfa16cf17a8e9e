// Runs the scripts in independent/, which judge our bakes with a decoder that is no part of this project.
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv {
namespace {

void runIndependently(const std::string& script) {
    const auto decoder = test::sharedFile("tools/vat_decode.py");
    const auto python = decoder ? test::pythonWith("numpy, OpenImageIO") : std::nullopt;
    if (!decoder || !python) {
        return;
    }
    const test::Outcome outcome =
        test::run({*python, "-B", toText(test::projectFile("tests/checks/independent/" + script)),
                   toText(test::rigidvatProgram()), toText(*decoder)});
    INFO(outcome.out << outcome.err);
    CHECK(outcome.exitCode == 0);
}

} // namespace

TEST_CASE("an independent decoder finds the promised accuracy, for every target and format", "[slow]") {
    runIndependently("accuracy.py");
}

TEST_CASE("an independent decoder plays each kind of scene that is hard for a baker", "[slow]") {
    runIndependently("field_cases.py");
}

TEST_CASE("an independent decoder plays retimed bakes and merged variants", "[slow]") {
    runIndependently("clips.py");
}

} // namespace rv
