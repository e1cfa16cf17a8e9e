// Runs a model, frame by frame.
#pragma once

#include "core/error.hpp"
#include "core/events.hpp"
#include "core/model.hpp"
#include "core/poses.hpp"
#include "dynamics/glimpse.hpp"
#include "dynamics/stage_times.hpp"

#include <memory>

namespace rv {

/// Refuses a model whose starting state asks for more steps or contacts than the limits allow, naming the
/// key. It simulates nothing.
void checkWork(const Model& model);
/// The part of that which needs no pieces. Bonds and joints count as contacts.
void checkDuration(const Timing& timing, bool hasContacts);

/// Gives the poses of the baked pieces. A simulation that blows up throws, naming the piece and the frame.
class Simulator : public PoseSource {
public:
    /// The model must outlive this. Calls checkWork. `keepEvents` fills History::events.
    explicit Simulator(const Model& model, bool keepEvents = false);
    ~Simulator() override;
    Simulator(const Simulator&) = delete;
    Simulator& operator=(const Simulator&) = delete;

    /// The frames at their played times, which only suits a model with no `retime`. source/reel.hpp plays
    /// any.
    const Poses& next(const PoseObserver& between) override;
    using PoseSource::next;

    /// In place of `next`: the state at a simulated time no earlier than the last one asked for, with the
    /// turn since that one. Which times are asked for never changes the take.
    const Poses& at(double time);
    /// In place of `at`, and with more to see.
    Glimpse glimpseAt(double time);

    /// In simulated time, up to the last poses given.
    const History& history() const;

    const StageTimes& stageTimes() const;

    /// What a user should know of the run so far; ask after the last frame.
    Warnings warnings() const;

private:
    class Run;
    std::unique_ptr<Run> run_;
};

} // namespace rv
