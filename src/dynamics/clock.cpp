#include "dynamics/clock.hpp"

#include "core/limits.hpp"
#include "dynamics/tuning.hpp"

#include <bit>

namespace rv::sim {
namespace {

constexpr std::uint32_t positionsInTick = 1U << Clock::finestLevel;
/// The share by which rounding may make a step seem too long.
constexpr double stepRounding = 1e-6;

double ticksPerSecondOf(const Model& model) {
    const double fps = model.timing.fps;
    if (std::uint32_t ticks = model.solver.substeps; ticks > 0) {
        // As many of the scene's own steps as halving leads back to.
        for (std::uint32_t level = 0; level < Clock::finestLevel && ticks % 2 == 0; ++level) {
            ticks /= ticks / 2.0 * fps * tuning::clock.tick >= 1 ? 2 : 1;
        }
        return ticks * fps;
    }
    // Only pieces that touch nothing may fly for days, and they need no ticks.
    const bool lastsDays = model.timing.simulatedEnd() > limits::secondsWithContacts;
    return model.solver.integrator == Integrator::euler || lastsDays ? fps : 1 / tuning::clock.tick;
}

std::uint32_t coarsestLevelAt(std::uint32_t position) {
    return Clock::finestLevel - static_cast<std::uint32_t>(std::countr_zero(position | positionsInTick));
}

} // namespace

Clock::Clock(const Model& model)
    : ticksPerSecond_(ticksPerSecondOf(model)),
      tolerance_(std::min(tuning::clock.sameMoment, 0.1 / (ticksPerSecond_ * positionsInTick))) {
    for (const auto& force : model.forces) {
        changes_.push_back(force->start);
        changes_.push_back(force->end);
        unstarted_.push_back(force.get());
    }
    std::sort(changes_.begin(), changes_.end());
    std::stable_sort(unstarted_.begin(), unstarted_.end(),
                     [](const Force* a, const Force* b) { return a->start > b->start; });
    beginTick();
}

void Clock::beginTick() {
    firstMoment_ = momentNumber_;
    position_ = 0;
    tickStart_ = tickEnd_;
    const double whole = static_cast<double>(wholeTicks_ + 1) / ticksPerSecond_;
    const auto change = std::upper_bound(changes_.begin(), changes_.end(), tickStart_ + tolerance_);
    const bool cut = change != changes_.end() && *change < whole - tolerance_;
    tickEnd_ = cut ? *change : whole;
    wholeTicks_ += cut ? 0 : 1;

    starting_.clear();
    for (; !unstarted_.empty() && unstarted_.back()->start <= tickStart_ + tolerance_;
         unstarted_.pop_back()) {
        starting_.push_back(unstarted_.back());
    }
}

double Clock::timeOf(std::uint32_t position) const {
    return position == positionsInTick ? tickEnd_
                                       : tickStart_ + (tickEnd_ - tickStart_) * position / positionsInTick;
}

std::uint32_t Clock::positionAfter(std::uint32_t level) const {
    const std::uint32_t span = positionsInTick >> level;
    return (position_ / span + 1) * span;
}

std::uint32_t Clock::coarsestLevel() const {
    return coarsestLevelAt(position_);
}

std::uint32_t Clock::coarsestEndingWith(std::uint32_t level) const {
    return coarsestLevelAt(positionAfter(level));
}

double Clock::lengthOf(std::uint32_t level) const {
    return (tickEnd_ - tickStart_) / (1U << level);
}

std::uint32_t Clock::levelWithin(double limit) const {
    std::uint32_t level = coarsestLevel();
    while (level < finestLevel && lengthOf(level) > limit * (1 + stepRounding)) {
        ++level;
    }
    return level;
}

void Clock::advance(std::uint32_t level) {
    ++momentNumber_;
    position_ = positionAfter(level);
    now_ = timeOf(position_);
    if (position_ == positionsInTick) {
        beginTick();
    }
}

} // namespace rv::sim
