// The steps that are under way: which bodies are in them, when they end, and where they lead.
//
// A body that is awake and in none flies on to the end of the tick.
#pragma once

#include "dynamics/clock.hpp"
#include "dynamics/solver/islands.hpp"
#include "dynamics/solver/path.hpp"

#include <array>
#include <deque>
#include <utility>

namespace rv::sim {

class Agenda {
public:
    struct Step {
        std::vector<BodyId> bodies;
        bool mayRest = false; ///< It leans on something still, and nothing drives it.
    };

    Agenda(const Clock& clock, std::size_t bodyCount) : clock_(clock), entries_(bodyCount) {}

    /// Starts a step from now. Its bodies fly, unless they are then given a path.
    void add(std::uint32_t level, std::span<const BodyId> bodies, bool mayRest);
    /// Keeps a path until the steps of `level` end, and leaves a spent one in its place.
    const Path& keep(std::uint32_t level, Path& path);
    void setPath(BodyId id, const Path& path, std::uint32_t slot);

    bool has(BodyId id) const { return entries_[id].step != nullptr; }
    bool hasPath(BodyId id) const { return entries_[id].path != nullptr; }
    /// The body must have a path, and `start` is its motion at the start of its step.
    MotionAndTurn onPath(BodyId id, const Motion& start, double time) const;

    /// Moves the end of a body's path, and the rest in proportion.
    void bend(BodyId id, Vec3 shift) { entries_[id].bend += shift.as<float>(); }
    Vec3 bendOf(BodyId id) const { return entries_[id].bend.as<double>(); }

    /// Those that share a body's step, itself included. Some may have left it.
    std::span<const BodyId> companionsOf(BodyId id) const { return entries_[id].step->bodies; }
    bool share(BodyId a, BodyId b) const { return entries_[a].step == entries_[b].step; }
    /// Whether the step that `a` is in ends before that of `b`.
    bool endsBefore(BodyId a, BodyId b) const {
        return levels_[entries_[a].level].to < levels_[entries_[b].level].to;
    }
    /// Takes a body out of its step.
    void drop(BodyId id);

    /// That of the step which ends first; 0 if there is none.
    std::uint32_t finestLevel() const;

    /// Calls `visit(step)` for each of `level` and finer, with only the bodies that are still in it.
    template <typename Visit>
    void forEachStep(std::uint32_t level, Visit visit) {
        for (Level& each : std::span(levels_).subspan(level)) {
            for (std::size_t index = 0; index < each.stepCount; ++index) {
                Step& step = each.steps[index];
                std::erase_if(step.bodies, [&](BodyId id) { return entries_[id].step != &step; });
                visit(std::as_const(step));
            }
        }
    }

    /// Forgets the steps of `level` and finer.
    void clear(std::uint32_t level);

private:
    /// The steps of one length start and end together. Its lists never shrink, so that they keep their
    /// memory.
    struct Level {
        double from = 0, to = 0; ///< s
        std::deque<Step> steps;
        std::deque<Path> paths;
        std::size_t stepCount = 0, pathCount = 0;
    };

    struct Entry {
        Step* step = nullptr;
        const Path* path = nullptr;
        std::uint32_t slot = 0;
        std::uint32_t level = 0;
        Vec3f bend{};
    };

    const Clock& clock_;
    std::array<Level, Clock::finestLevel + 1> levels_;
    std::vector<Entry> entries_;
};

} // namespace rv::sim
