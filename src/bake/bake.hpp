// One source to one set of files.
#pragma once

#include "source/source.hpp"

#include <functional>
#include <memory>

namespace rv {

/// Told the share of the work that is done, from 0 to 1. It may throw, to stop the work.
using ProgressObserver = std::function<void(double)>;

/// Makes the motion afresh. A bake needs it twice only to measure an error budget.
using MotionFactory = std::function<std::unique_ptr<PoseSource>()>;

/// Simulates `source` and writes its files in `folder`, all of them or none. A broken budget is recorded in
/// the manifest, not thrown, and the files are kept to be looked at. `motion` replaces the simulation.
Manifest bake(const Source& source, const Path& folder, const ProgressObserver& progress = {},
              const MotionFactory& motion = {});

/// Throws Fault::check, naming `source` and every budget that the bake broke.
void failOnBrokenBudgets(const Manifest& manifest, const Path& source);

/// The manifest of the bake in `folder`, if baking this variant of `scene` again would change nothing.
std::optional<Manifest> findCurrentBake(const OpenScene& scene, const Variant& variant, const Path& folder);

} // namespace rv
