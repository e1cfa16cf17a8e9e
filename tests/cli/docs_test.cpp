#include "cli/manual.hpp"

#include <regex>

namespace rv::test {

TEST_CASE("the manual's scenes and commands work", "[slow]") {
    const auto [scenes, commands] = followManual(projectFile(""));
    CHECK(scenes >= 5);
    CHECK(commands >= 10);
}

TEST_CASE("the manual's links lead somewhere") {
    const std::regex link(R"(\]\(([^):#]+)[#)])");
    for (const Path& page : manualPages(projectFile(""))) {
        const std::string text = contentsOf(page);
        for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
            INFO(toText(page) << " links to " << found->str(1));
            CHECK(std::filesystem::exists(page.parent_path() / found->str(1)));
        }
    }
}

} // namespace rv::test
