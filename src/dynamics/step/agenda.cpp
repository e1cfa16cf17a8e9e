#include "dynamics/step/agenda.hpp"

#include <cassert>

namespace rv::sim {

void Agenda::add(std::uint32_t level, std::span<const BodyId> bodies, bool mayRest) {
    assert(level >= clock_.coarsestLevel());
    Level& steps = levels_[level];
    assert(steps.stepCount == 0 || steps.from == clock_.now());
    steps.from = clock_.now();
    steps.to = clock_.endOf(level);
    steps.steps.resize(std::max(steps.steps.size(), steps.stepCount + 1));
    Step& step = steps.steps[steps.stepCount++];
    step.bodies.assign(bodies.begin(), bodies.end());
    step.mayRest = mayRest;
    for (const BodyId id : bodies) {
        assert(!has(id));
        entries_[id] = {&step, nullptr, 0, level};
    }
}

const Path& Agenda::keep(std::uint32_t level, Path& path) {
    Level& steps = levels_[level];
    steps.paths.resize(std::max(steps.paths.size(), steps.pathCount + 1));
    std::swap(steps.paths[steps.pathCount], path);
    return steps.paths[steps.pathCount++];
}

void Agenda::setPath(BodyId id, const Path& path, std::uint32_t slot) {
    assert(has(id));
    entries_[id].path = &path;
    entries_[id].slot = slot;
}

MotionAndTurn Agenda::onPath(BodyId id, const Motion& start, double time) const {
    const Entry& entry = entries_[id];
    const Level& steps = levels_[entry.level];
    const double share = (time - steps.from) / (steps.to - steps.from);
    MotionAndTurn found = entry.path->at(entry.slot, start, share);
    found.motion.position += bendOf(id) * std::min(share, 1.0);
    return found;
}

void Agenda::drop(BodyId id) {
    if (has(id)) {
        entries_[id].step->mayRest = false;
        entries_[id] = {};
    }
}

std::uint32_t Agenda::finestLevel() const {
    std::uint32_t level = Clock::finestLevel;
    while (level > 0 && levels_[level].stepCount == 0) {
        --level;
    }
    return level;
}

void Agenda::clear(std::uint32_t level) {
    forEachStep(level, [this](const Step& step) {
        for (const BodyId id : step.bodies) {
            entries_[id] = {};
        }
    });
    for (Level& steps : std::span(levels_).subspan(level)) {
        steps.stepCount = steps.pathCount = 0;
    }
}

} // namespace rv::sim
