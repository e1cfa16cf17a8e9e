#include "check/diff.hpp"

#include "check/motion_gap.hpp"
#include "core/chore.hpp"
#include "core/parallel.hpp"
#include "stored/damage.hpp"

#include <map>

namespace rv {
namespace {

using BakePair = std::array<std::optional<BakeFiles>, 2>;

bool isFolderPath(const Path& path) {
    std::error_code unknown;
    return std::filesystem::is_directory(path, unknown);
}

/// By their places in the two folders. A bake given as a file is paired by its name alone.
std::map<std::string, BakePair> pairBakes(const std::array<Path, 2>& paths) {
    std::array<std::vector<BakeFiles>, 2> found;
    for (std::size_t side = 0; side < 2; ++side) {
        found[side] =
            isFolderPath(paths[side]) ? findBakes(paths[side]) : std::vector{locateBake(paths[side])};
    }
    for (std::size_t side = 0; side < 2; ++side) {
        if (!isFolderPath(paths[side]) && found[1 - side].size() > 1) {
            std::erase_if(found[1 - side],
                          [&](const BakeFiles& bake) { return bake.name != found[side][0].name; });
        }
    }
    if (found[0].size() == 1 && found[1].size() == 1) {
        return {{found[0][0].name, {found[0][0], found[1][0]}}};
    }
    std::map<std::string, BakePair> pairs;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const BakeFiles& bake : found[side]) {
            const Path place = (bake.folder / toPath(bake.name)).lexically_normal();
            const Path relative = place.lexically_proximate(paths[side].lexically_normal());
            pairs[isFolderPath(paths[side]) ? toText(relative) : bake.name][side] = bake;
        }
    }
    if (pairs.empty()) {
        throw Error(Fault::input, concat("neither ", paths[0], " nor ", paths[1], " holds a bake"));
    }
    return pairs;
}

OpenBake openForDiff(const BakeFiles& files, const OpenOptions& options, BakeDifference& result) {
    OpenBake bake = openBake(files, options);
    const std::string label = concat(files.folder / toPath(files.name), ": ");
    for (const std::string& note : bake.notes) {
        result.warnings.push_back(label + note);
    }
    if (bake.manifest) {
        for (const std::string& damage : findDamage(*bake.manifest, files.folder)) {
            result.failures.push_back(label + damage);
        }
    }
    return bake;
}

std::optional<std::uint32_t> solverRevisionOf(const OpenBake& bake) {
    return bake.manifest ? std::optional(bake.manifest->provenance.solverRevision) : std::nullopt;
}

/// Another take is a difference whatever made it, but the user need not search the scene for the cause.
void warnOfOtherSolver(BakeDifference& result) {
    const auto& [first, second] = result.solverRevisions;
    if (first && second && *first != *second) {
        result.warnings.push_back(
            concat("solver revisions ", *first, " and ", *second,
                   " made these bakes, so they may differ even if the scene is the same"));
    }
}

void diffPair(const BakePair& pair, const std::array<Path, 2>& paths, const DiffOptions& options,
              BakeDifference& result) {
    if (pair[0] && pair[1]) {
        const OpenBake first = openForDiff(*pair[0], options.open, result);
        const OpenBake second = openForDiff(*pair[1], options.open, result);
        const std::size_t damage = result.failures.size();
        compareMotion(first, second, options, result);
        result.solverRevisions = {solverRevisionOf(first), solverRevisionOf(second)};
        if (result.failures.size() > damage) {
            warnOfOtherSolver(result);
        }
    } else {
        result.failures.push_back(concat("it is missing from ", paths[pair[0] ? 1 : 0]));
    }
    result.verdict = result.failures.empty() ? Verdict::passed : Verdict::failed;
}

std::string gapText(const BakeDifference& bake) {
    if (!bake.gap) {
        return {};
    }
    return concat("  on frames:      ", toText(bake.gap->onFrames), " (limit ", lengthText(bake.tolerance),
                  ")\n", "  between frames: ", toText(bake.gap->betweenFrames), '\n');
}

} // namespace

bool Diff::passed() const {
    return std::all_of(bakes.begin(), bakes.end(),
                       [](const BakeDifference& bake) { return bake.verdict == Verdict::passed; });
}

Diff diffBakes(const Path& first, const Path& second, const DiffOptions& options) {
    const Chore chore("comparing");
    const std::array<Path, 2> paths{first, second};
    Diff diff;
    std::vector<BakePair> pairs;
    for (const auto& [name, pair] : pairBakes(paths)) {
        diff.bakes.push_back({name});
        pairs.push_back(pair);
    }
    parallelForEach(pairs.size(), [&](std::size_t i) {
        try {
            diffPair(pairs[i], paths, options, diff.bakes[i]);
        } catch (const Error& error) {
            if (pairs.size() == 1) {
                throw;
            }
            diff.bakes[i].verdict = Verdict::error;
            diff.bakes[i].failures.emplace_back(error.what());
        }
    });
    return diff;
}

std::string toText(const Diff& diff) {
    std::string text;
    std::size_t same = 0;
    for (const BakeDifference& bake : diff.bakes) {
        same += bake.verdict == Verdict::passed ? 1 : 0;
        text +=
            concat(bake.name, ": ", nameOf(bake.verdict), '\n', asLines(bake.failures, "  "), gapText(bake));
    }
    return diff.bakes.size() == 1 ? text : concat(text, same, " of ", diff.bakes.size(), " bakes match\n");
}

Report toReport(const Diff& diff) {
    Report report{"diff"};
    for (const BakeDifference& bake : diff.bakes) {
        report.entries.push_back({bake.name, bake.verdict, asLines(bake.failures) + gapText(bake)});
    }
    return report;
}

} // namespace rv
