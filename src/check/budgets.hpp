// Holds a bake to the budgets that its scene states.
#pragma once

#include "check/accuracy.hpp"

#include <functional>
#include <string>
#include <vector>

namespace rv {

/// Measures a bake against its source, which takes a simulation.
using AccuracyMeter = std::function<Accuracy(const OpenBake&)>;

/// One result for each budget in `manifest`, whose files lie beside `manifestFile`. That file itself is not
/// read, so a bake can be judged while it is staged. Memory and triangles cost nothing; `at_rest_by` and
/// `within` play the textures; only the error and crack budgets call `meter`.
std::vector<BudgetResult> checkBudgets(const Manifest& manifest, const Path& manifestFile,
                                       const AccuracyMeter& meter);

/// The same for a bake that is open, and has a manifest.
std::vector<BudgetResult> checkBudgets(const OpenBake& bake, const AccuracyMeter& meter);

/// Only those that take the source to measure: the errors and the crack.
std::vector<BudgetResult> checkErrorBudgets(const Budget& budget, const Accuracy& accuracy);

/// For a bake whose source now moves otherwise: the error and crack budgets keep their results in the
/// manifest.
std::vector<BudgetResult> checkBudgetsWithoutSource(const OpenBake& bake);

/// One line, with no line break: "budget.triangles: 1200 is over the limit of 1000".
std::string toText(const BudgetResult& budget);
/// A JSON array.
std::string toJson(const std::vector<BudgetResult>& budgets);

} // namespace rv
