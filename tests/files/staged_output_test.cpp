#include "formats/staged_output.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <atomic>
#include <thread>

namespace rv {

TEST_CASE("staged files replace earlier ones only at the commit") {
    const test::TempFolder folder;
    const Path texture = folder.write("tex/a.exr", "old");
    const Path obsolete = folder.write("tex/a.png", "old");
    const bool commit = GENERATE(false, true);
    {
        StagedOutput output(folder.path(), "a");
        output.create("tex/a.exr").write("new");
        output.finish();
        CHECK(test::contentsOf(texture) == "old");
        if (commit) {
            output.commit({}, {"tex/a.exr", "tex/a.png"});
        }
    }
    CHECK(test::contentsOf(texture) == (commit ? "new" : "old"));
    CHECK(std::filesystem::exists(obsolete) == !commit);
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("an abandoned output takes its new folders with it") {
    const test::TempFolder folder;
    StagedOutput(folder / "deep/er", "a").create("file").write("text");
    CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("an obstacle in the way of one file stops the commit before any is replaced") {
    const test::TempFolder folder;
    const Path first = folder.write("a", "old");
    folder.write("b/keep", "");
    StagedOutput output(folder.path(), "name");
    output.create("a").write("new");
    output.create("b").write("new");
    test::refusal([&] { output.commit({"b"}); }, Fault::resource);
    CHECK(test::contentsOf(first) == "old");
}

TEST_CASE("outputs of one name take turns") {
    const test::TempFolder folder;
    std::atomic<int> inside = 0;
    std::atomic<int> overlaps = 0;
    const auto work = [&] {
        for (int i = 0; i < 30; ++i) {
            const StagedOutput output(folder.path(), "same");
            overlaps += inside++;
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            --inside;
        }
    };
    std::thread second(work);
    std::thread third(work);
    work();
    second.join();
    third.join();
    CHECK(overlaps == 0);
}

TEST_CASE("a whole file is left as it was when writing it fails") {
    const test::TempFolder folder;
    const Path file = folder.write("table.csv", "old");
    const auto failHalfway = [](OutputFile& output) {
        output.write("new");
        throw Error(Fault::input, "stop");
    };
    test::refusal([&] { writeWholeFile(file, failHalfway); });
    CHECK(test::contentsOf(file) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

} // namespace rv
