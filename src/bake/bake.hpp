// One source to one set of files.
#pragma once

#include "dynamics/stage_times.hpp"
#include "source/source.hpp"

#include <functional>
#include <memory>

namespace rv {

/// Told the share of the work that is done, from 0 to 1. It may throw, to stop the work.
using ProgressObserver = std::function<void(double)>;

/// Makes the motion afresh. A bake needs it twice only to measure an error budget.
using MotionFactory = std::function<std::unique_ptr<PoseSource>()>;

/// Runs under the bake's lock, with its files staged and whole. What it adds is committed with them, but is
/// not listed in the manifest.
using BeforeCommit = std::function<void(const Manifest&, StagedOutput&)>;

/// Simulates `source` and writes its files in `folder`, all of them or none. A broken budget is recorded in
/// the manifest, not thrown, and the files are kept to be looked at. `motion` replaces the simulation, and
/// tells of no progress. The preview of the bake that it replaces is removed. `stageTimes`, if given, is set
/// to the simulation's.
Manifest bake(const Source& source, const Path& folder, const ProgressObserver& progress = {},
              const MotionFactory& motion = {}, const BeforeCommit& beforeCommit = {},
              StageTimes* stageTimes = nullptr);

/// Throws Fault::check, naming `source` and every budget that the bake broke.
void failOnBrokenBudgets(const Manifest& manifest, const Path& source);

/// The manifest of the bake in `folder`, if baking this variant of `scene` again would change nothing.
/// It takes no lock, and to it a bake that is being replaced is not current.
std::optional<Manifest> findCurrentBake(const OpenScene& scene, const Variant& variant, const Path& folder);

} // namespace rv
