#include "dynamics/report/stragglers.hpp"

#include "core/text.hpp"
#include "dynamics/report/advice.hpp"
#include "dynamics/tuning.hpp"

namespace rv {

void Stragglers::watch(const sim::State& state, const sim::Debris* debris) {
    const std::optional<double> deadline = state.model.settleBy;
    if (!deadline || hasLooked_ || state.clock.tickEnd() <= *deadline + state.clock.tolerance()) {
        return;
    }
    hasLooked_ = true;
    const sim::Bodies& bodies = state.bodies;
    std::vector<std::uint32_t> creeping;
    for (std::uint32_t piece = 0; piece < state.model.bakedCount; ++piece) {
        const sim::BodyId id = bodies.bodyOf(piece);
        if (bodies.isAwake(id)) {
            const bool borne = bodies.pressedUntil[id] >= state.clock.now() || state.ties.anyOn(id);
            const Motion motion = bodies.motion(id);
            const double speed =
                length(motion.velocity) + bodies.rigid[id].radius() * length(motion.angularVelocity);
            if (speed > tuning::settling.unseenSpeed || (!borne && speed > 0)) {
                (borne ? astir_ : inTheAir_).push_back(piece);
            } else if (borne) {
                creeping.push_back(piece);
            }
        }
    }
    if (astir_.empty() && inTheAir_.empty()) { // Otherwise these are only kept awake by those.
        astir_ = std::move(creeping);
    }
    if (debris != nullptr) {
        debris->listLoose(inTheAir_);
    }
}

void Stragglers::warn(const Model& model, Warnings& warnings) const {
    if (!model.settleBy) {
        return;
    }
    const std::string opening = concat("settle_by is ", *model.settleBy, " s, but ");
    const auto name = [&](const std::vector<std::uint32_t>& pieces, const char* state, const char* remedy) {
        if (!pieces.empty()) {
            warnings.push_back(concat(opening, countText(pieces.size(), "piece"),
                                      pieces.size() == 1 ? " is" : " are", " still ", state,
                                      " then: ", namesOf(model, pieces), "; ", remedy));
        }
    };
    name(inTheAir_, "in the air",
         "nothing is frozen there, so settle later, or stop what falls for ever with kill.height");
    name(astir_, "toppling, swinging or driven", "nothing is frozen half way, so settle later");
    if (const double end = model.timing.simulatedEnd(); end < *model.settleBy - 1e-6) {
        warnings.push_back(
            concat(opening, "the simulation ends at ", end, " s; bake more frames, or settle sooner"));
    }
}

} // namespace rv
