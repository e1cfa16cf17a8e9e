#include "dynamics/solver/pace.hpp"

#include <algorithm>

namespace rv::sim {
namespace {

constexpr const tuning::Pace& paceTuning = tuning::pace;

/// How many of `part` it takes to fill `whole`; at least one.
double partsIn(double whole, double part) {
    constexpr double rounding = 1e-6;
    return std::max(1.0, std::ceil(whole / part - rounding));
}

/// The lower quartile, since the small bodies need the finer steps.
double typicalSizeOf(const Island& island, const Bodies& bodies) {
    if (island.bodies.size() == 1) {
        return bodies.size[island.bodies[0]];
    }
    std::vector<double> sizes;
    sizes.reserve(island.bodies.size());
    for (const BodyId id : island.bodies) {
        sizes.push_back(bodies.size[id]);
    }
    const auto quartile = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 4);
    std::nth_element(sizes.begin(), quartile, sizes.end());
    return *quartile;
}

/// s. In a few grades, so that small islands can share the solver's batches.
double plainSubstepFor(double size, double gravity) {
    const double wanted = gravity > 0 ? paceTuning.substepPerFall * std::sqrt(size / gravity) : infinity;
    const double grade = 4 * paceTuning.coarsestSubstep;
    return grade / partsIn(grade, std::clamp(wanted, paceTuning.finestSubstep, paceTuning.coarsestSubstep));
}

/// A stack sinks by the square of its height and of the substep, so a tall one takes shorter substeps.
double refinementFor(const Island& island, const Bodies& bodies, Vec3 gravity, double size) {
    const Vec3 down = normalized(gravity);
    double low = infinity, high = -infinity;
    for (const BodyId id : island.bodies) {
        low = std::min(low, dot(bodies.motions.position(id), down));
        high = std::max(high, dot(bodies.motions.position(id), down));
    }
    const double wanted = partsIn(high - low, paceTuning.stackHeight * size);
    const double affordable =
        std::round(std::sqrt(paceTuning.manyBodies / static_cast<double>(island.bodies.size())));
    return std::clamp(std::min(wanted, affordable), 1.0, paceTuning.mostRefinement);
}

/// The longest step that the constraints allow.
class StepLimit {
public:
    StepLimit(double typicalSize, double usualStep) : typicalSize_(typicalSize), usualStep_(usualStep) {}

    void addDeadline(double time) { limit_ = std::min(limit_, time); }

    void addContact(const Edge& edge, const Contact& contact) {
        if (contact.approach > 0) {
            const double size = std::max<double>(contact.size, typicalSize_); // Dust does not set the pace.
            addDeadline(contact.arrival + paceTuning.travelAfterImpact * size / contact.approach);
        }
        spinSquares_ += contact.spin * contact.spin;
        fastestSpin_ = std::max<double>(fastestSpin_, contact.size < typicalSize_ ? 0 : contact.spin);
        supported_ = supported_ || edge.roleA != Role::free || edge.roleB != Role::free;
        ++contacts_;
    }

    double forBodies(std::size_t count) const {
        double limit = std::max(limit_, paceTuning.shortestStep * usualStep_);
        if (spinSquares_ > 0) {
            const double typicalSpin = std::sqrt(spinSquares_ / contacts_);
            const double typicalTurn =
                std::max(supported_ ? paceTuning.turnOnSupport : 0,
                         paceTuning.turnOfOneBody * std::sqrt(static_cast<double>(count)));
            const double forSpin =
                std::min(paceTuning.greatestTurn / fastestSpin_, typicalTurn / typicalSpin);
            limit = std::min(limit, std::max(forSpin, usualStep_ / paceTuning.substepsPerStep));
        }
        // Steps come in powers of two, so the usual one is the nearest of those.
        return contacts_ > 0 ? std::min(limit, usualStep_ * std::numbers::sqrt2) : limit;
    }

private:
    double typicalSize_, usualStep_;
    double limit_ = infinity;
    double spinSquares_ = 0, fastestSpin_ = 0, contacts_ = 0;
    bool supported_ = false;
};

} // namespace

Pace choosePace(const Island& island, const Constraints& constraints, const Bodies& bodies,
                const Model& model, const Clock& clock) {
    const double size = typicalSizeOf(island, bodies);
    const double plainSubstep = plainSubstepFor(size, length(model.gravity));
    Pace pace{.longestSubstep = plainSubstep / refinementFor(island, bodies, model.gravity, size)};

    if (model.solver.substeps > 0) {
        const double step = 1 / (model.timing.fps * model.solver.substeps);
        pace.level = clock.levelWithin(step);
        pace.longestSubstep = std::min(pace.longestSubstep, step / paceTuning.fewestSubsteps);
    } else {
        StepLimit limit(size, plainSubstep * paceTuning.substepsPerStep);
        for (const Edge& edge : island.edges) {
            if (edge.kind == Edge::Kind::contact) {
                limit.addContact(edge, constraints.contacts[edge.index]);
            } else {
                limit.addDeadline(constraints.deadlines[edge.index]);
            }
        }
        pace.level = clock.levelWithin(limit.forBodies(island.bodies.size()));
    }
    pace.substeps = static_cast<std::uint32_t>(partsIn(clock.lengthOf(pace.level), pace.longestSubstep));
    return pace;
}

} // namespace rv::sim
