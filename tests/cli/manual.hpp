// Does what the manual shows. In each page, a code block that starts with "// NAME.json" is a scene, and each
// rigidvat line of an `sh` block is a command that must succeed.
#pragma once

#include "cli/workspace.hpp"

#include <set>

namespace rv::test {

/// `project` is a checkout, of this release or of an earlier one.
std::set<Path> manualPages(const Path& project);

struct ManualCounts {
    int scenes = 0, commands = 0;
};

/// `exampleFlags` go to each bake of a scene in examples/.
ManualCounts followManual(const Path& project, const std::string& exampleFlags = {});

} // namespace rv::test
