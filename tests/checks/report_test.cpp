// JUnit XML, as an XML parser reads it.
#include "check/junit.hpp"
#include "check/report.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv {

TEST_CASE("a JUnit report is well formed and keeps its text, whatever the names hold") {
    const auto python = test::pythonWith("xml.etree.ElementTree");
    if (!python) {
        return;
    }
    const Report report{
        "bake",
        {{"plain", Verdict::passed, ""},
         {"<a href=\"x\">&amp;\té</a>", Verdict::failed, "first ]]>\nsecond"},
         {"bell\x07 cut\xC3 long\xC0\x80 half\xED\xA0\x80 non\xEF\xBF\xBF", Verdict::error, "no"},
         {"same", Verdict::skipped, "unchanged"},
         {"noted", Verdict::passed, "0.1 mm"}}};
    const test::TempFolder folder;
    const char* const reader = R"(
import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
print(*(suite.get(key) for key in ("tests", "failures", "errors", "skipped")))
for case in suite:
    print(ascii([case.get("name").replace("\ufffd", ""), *((c.tag, c.get("message"), c.text) for c in case)]))
)";
    const test::Outcome read =
        test::run({*python, "-c", reader, toText(folder.write("a.xml", junitXml(report)))});
    INFO(read.err);
    CHECK(read.out == R"(5 1 1 1
['plain']
['<a href="x">&amp;\t\xe9</a>', ('failure', 'first ]]>', 'first ]]>\nsecond')]
['bell cut long half non', ('error', 'no', 'no')]
['same', ('skipped', 'unchanged', 'unchanged')]
['noted', ('system-out', None, '0.1 mm')]
)");
}

} // namespace rv
