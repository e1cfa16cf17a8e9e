#include "check/budgets.hpp"

#include "check/convex_search.hpp"
#include "check/written_pieces.hpp"

namespace rv {
namespace {

using BudgetUnit = BudgetResult::Unit;

/// m. A piece rests once no point of it is further from its last place.
constexpr double restingDistance = 1e-3;

BudgetResult judgeBudget(std::string key, BudgetUnit unit, double measured, double limit,
                         std::string place = {}) {
    return {std::move(key), unit, measured, limit, measured <= limit, std::move(place)};
}

BudgetResult judgeDistance(std::string key, const Worst& worst, double limit) {
    return judgeBudget(std::move(key), BudgetUnit::metres, worst.distance, limit,
                       worst.distance > 0 ? placeText(worst) : "");
}

void judgeSizes(const Manifest& manifest, std::vector<BudgetResult>& results) {
    if (const auto& limit = manifest.budget.textureBytes) {
        results.push_back(judgeBudget("texture_bytes", BudgetUnit::bytes,
                                      static_cast<double>(manifest.textureBytes),
                                      static_cast<double>(*limit)));
    }
    if (const auto& limit = manifest.budget.triangles) {
        results.push_back(judgeBudget("triangles", BudgetUnit::count, static_cast<double>(manifest.triangles),
                                      static_cast<double>(*limit)));
    }
}

/// The last frame of `take` in which a piece is away from where it ends; a distance of 0 if there is none.
Worst lastMoveIn(FrameRange take, decode::Player& player, const std::vector<double>& radii) {
    const std::vector<decode::PiecePose> last = player.at(take.last);
    Worst lastMove;
    for (std::uint32_t frame = take.first; frame < take.last; ++frame) {
        const std::vector<decode::PiecePose>& poses = player.at(frame);
        Worst away{restingDistance};
        trackWorst(away, radii.size(), frame, [&](std::size_t i, double) {
            const double chord = 2 * length((poses[i].rotation * conjugate(last[i].rotation)).xyz());
            const double distance =
                length(poses[i].position - last[i].position) + chord * radii[i] * poses[i].scale;
            return std::isnan(distance) ? infinity : distance;
        });
        lastMove = away.distance > restingDistance ? away : lastMove;
    }
    return lastMove;
}

/// Each take has its own clock. Pieces that move into its last frame have not been seen to rest at all.
BudgetResult judgeRest(const OpenBake& bake, const std::vector<WrittenPiece>& pieces, double limit) {
    std::vector<double> radii(pieces.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        for (const Vec3 offset : pieces[i].offsets) {
            radii[i] = std::max(radii[i], length(offset));
        }
    }
    const Playback& playback = bake.manifest->playback;
    decode::Player player(bake.animation);
    double latest = 0;
    std::string place;
    for (std::uint32_t first = 0; first < playback.frames; first = bake.animation.takeAt(first).last + 1) {
        const FrameRange take = bake.animation.takeAt(first);
        const Worst lastMove = lastMoveIn(take, player, radii);
        const bool rests = lastMove.frame + 1 < take.last;
        const double time =
            rests ? (playback.startFrame + lastMove.frame - first + 1) / playback.fps : infinity;
        if (lastMove.distance > 0 && time > latest) {
            latest = time;
            place = placeText(namedIn(bake, lastMove));
        }
    }
    return judgeBudget("at_rest_by", BudgetUnit::seconds, latest, limit, place);
}

BudgetResult judgeContainment(const OpenBake& bake, const std::vector<WrittenPiece>& pieces,
                              const Bounds& allowed) {
    std::vector<BoxTree> trees;
    trees.reserve(pieces.size());
    for (const WrittenPiece& piece : pieces) {
        trees.push_back(BoxTree::ofPoints(piece.offsets));
    }
    decode::Player player(bake.animation);
    Worst worst;
    for (std::uint32_t frame = 0; frame < bake.animation.frames; ++frame) {
        const std::vector<decode::PiecePose>& poses = player.at(frame);
        trackWorst(worst, pieces.size(), frame, [&](std::size_t i, double toBeat) {
            const Placement placement = poses[i].placement();
            const auto outside = [&](Vec3 offset) {
                const Vec3 point = placement * offset;
                return largest(maxEach(allowed.low - point, point - allowed.high));
            };
            const auto value = [&](std::uint32_t vertex) { return outside(pieces[i].offsets[vertex]); };
            return isFinite(poses[i]) ? largestValue(trees[i], outside, value, toBeat) : infinity;
        });
    }
    // A piece that lies against a wall of the box is not out of it for having been rounded.
    return judgeDistance("within", namedIn(bake, worst), bake.manifest->errorBound);
}

bool needsSource(const Budget& budget) {
    return budget.error || budget.errorBetweenFrames || budget.crack;
}

bool needsPlayback(const Budget& budget) {
    return budget.atRestBy || budget.within;
}

void judgePlayback(const OpenBake& bake, std::vector<BudgetResult>& results) {
    const Budget& budget = bake.manifest->budget;
    if (needsPlayback(budget)) {
        const std::vector<WrittenPiece> pieces = writtenPieces(bake);
        if (budget.atRestBy) {
            results.push_back(judgeRest(bake, pieces, *budget.atRestBy));
        }
        if (budget.within) {
            results.push_back(judgeContainment(bake, pieces, *budget.within));
        }
    }
}

std::string amountText(double amount, BudgetUnit unit) {
    switch (unit) {
    case BudgetUnit::metres:
        return amount < infinity ? lengthText(amount) : "NaN";
    case BudgetUnit::seconds:
        return concat(amount, " s");
    default:
        return concat(static_cast<std::uint64_t>(std::min(amount, 0x1p63)),
                      unit == BudgetUnit::bytes ? " bytes" : "");
    }
}

} // namespace

std::vector<BudgetResult> checkErrorBudgets(const Budget& budget, const Accuracy& accuracy) {
    std::vector<BudgetResult> results;
    if (budget.error) {
        results.push_back(
            judgeDistance("error", accuracy.afterImport.value_or(accuracy.onFrames), *budget.error));
    }
    if (budget.errorBetweenFrames) {
        results.push_back(
            judgeDistance("error_between_frames", accuracy.betweenFrames, *budget.errorBetweenFrames));
    }
    if (budget.crack) {
        results.push_back(judgeDistance("crack", accuracy.crack, *budget.crack));
    }
    return results;
}

std::vector<BudgetResult> checkBudgets(const OpenBake& bake, const AccuracyMeter& meter) {
    const Budget& budget = bake.manifest->budget;
    std::vector<BudgetResult> results;
    judgeSizes(*bake.manifest, results);
    if (needsSource(budget)) {
        const std::vector<BudgetResult> errors = checkErrorBudgets(budget, meter(bake));
        results.insert(results.end(), errors.begin(), errors.end());
    }
    judgePlayback(bake, results);
    return results;
}

std::vector<BudgetResult> checkBudgets(const Manifest& manifest, const Path& manifestFile,
                                       const AccuracyMeter& meter) {
    if (!needsSource(manifest.budget) && !needsPlayback(manifest.budget)) {
        std::vector<BudgetResult> results;
        judgeSizes(manifest, results);
        return results;
    }
    const BakeFiles files{manifest.name, manifestFile.parent_path(), manifestFile};
    return checkBudgets(openBake(files, manifest, {}), meter);
}

std::vector<BudgetResult> checkBudgetsWithoutSource(const OpenBake& bake) {
    std::vector<BudgetResult> results;
    judgeSizes(*bake.manifest, results);
    for (const BudgetResult& recorded : bake.manifest->budgetResults) {
        if (recorded.key == "error" || recorded.key == "error_between_frames" || recorded.key == "crack") {
            results.push_back(recorded);
        }
    }
    judgePlayback(bake, results);
    return results;
}

std::string toText(const BudgetResult& budget) {
    const std::string measured = amountText(budget.measured, budget.unit);
    const std::string limit = amountText(budget.limit, budget.unit);
    std::string finding = concat(measured, budget.met ? " is within" : " is over", " the limit of ", limit);
    if (budget.key == "within") {
        finding =
            budget.met ? "every piece stays in the box" : concat("a piece leaves the box by ", measured);
    } else if (budget.key == "at_rest_by" && budget.measured == infinity) {
        finding = concat("pieces still move in the last frame, and the limit is ", limit);
    }
    return concat("budget.", budget.key, ": ", finding,
                  budget.met || budget.place.empty() ? "" : concat(" (", budget.place, ')'));
}

} // namespace rv
