// Picks out of all contact impulses the blows that are worth a sound.
#pragma once

#include "core/events.hpp"
#include "dynamics/body/bodies.hpp"
#include "dynamics/collision/pair.hpp"

namespace rv::sim {

class ImpactLog {
public:
    ImpactLog(const Model& model, History& history, bool keepEvents);

    /// Takes a contact that pressed in a step from `time`.
    void record(const Contact& contact, std::span<const Collider> colliders, const Bodies& bodies,
                double time);

    /// Takes an event of another kind, as it is.
    void add(const Event& event);

private:
    void addBlow(const Bodies& bodies, const Event& blow);

    History& history_;
    bool keepEvents_;
    std::vector<std::size_t> lastEvent_; ///< For each body, its latest index in History::events.
};

} // namespace rv::sim
