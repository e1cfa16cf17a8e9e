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
template <typename SizeOf>
double typicalSizeOf(std::span<const BodyId> ids, SizeOf sizeOf) {
    if (ids.size() == 1) {
        return sizeOf(ids[0]);
    }
    std::vector<double> sizes;
    sizes.reserve(ids.size());
    for (const BodyId id : ids) {
        sizes.push_back(sizeOf(id));
    }
    const auto quartile = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 4);
    std::nth_element(sizes.begin(), quartile, sizes.end());
    return *quartile;
}

/// s. In a few grades, so that small islands can share the solver's batches.
double gradedSubstep(double wanted, double coarsest) {
    const double grade = 4 * paceTuning.coarsestSubstep;
    return grade / partsIn(grade, std::clamp(wanted, paceTuning.finestSubstep, coarsest));
}

/// s for something to fall through about its own size.
double fallTime(double size, double gravity) {
    return gravity > 0 ? std::sqrt(size / gravity) : infinity;
}

/// A stack sinks by the square of its height and of the substep, so a tall one takes shorter substeps. So
/// does a row of welds, which sags likewise.
double refinementFor(std::span<const BodyId> stacked, const Bodies& bodies, Vec3 gravity, double size,
                     double welds) {
    const Vec3 down = normalized(gravity);
    double low = infinity, high = -infinity;
    for (const BodyId id : stacked) {
        low = std::min(low, dot(bodies.motions.position(id), down));
        high = std::max(high, dot(bodies.motions.position(id), down));
    }
    const double wanted = std::max(welds, partsIn(high - low, paceTuning.stackHeight * size));
    const double affordable =
        std::round(std::sqrt(paceTuning.manyBodies / static_cast<double>(stacked.size())));
    return std::clamp(std::min(wanted, affordable), 1.0, paceTuning.mostRefinement);
}

/// Of an island that has joints.
struct Makeup {
    std::vector<BodyId> pressed; ///< The bodies that contacts or welds act on, ascending.
    double fastestSpin = 0;      ///< rad/s, of those that joints hold.
    /// The greatest arm of a rope over its body's radius, or 1. That body rings so much faster than it
    /// swings.
    double leverage = 1;
};

Makeup makeupOf(const Island& island, const Constraints& constraints, const Bodies& bodies) {
    Makeup makeup;
    for (const Edge& edge : island.edges) {
        for (const auto& [id, role] : {std::pair(edge.a, edge.roleA), std::pair(edge.b, edge.roleB)}) {
            if (role == Role::free && edge.kind == Edge::Kind::joint) {
                const double arm = constraints.joints[edge.index].arms[id == edge.a ? 0 : 1];
                makeup.fastestSpin = std::max(makeup.fastestSpin, length(bodies.motion(id).angularVelocity));
                makeup.leverage = std::max(makeup.leverage, arm / bodies.rigid[id].radius());
            } else if (role == Role::free && edge.kind != Edge::Kind::deadline) {
                makeup.pressed.push_back(id);
            }
        }
    }
    std::sort(makeup.pressed.begin(), makeup.pressed.end());
    makeup.pressed.erase(std::unique(makeup.pressed.begin(), makeup.pressed.end()), makeup.pressed.end());
    return makeup;
}

/// The substep of an island, and what it follows from.
struct Grain {
    double size = 0;           ///< m, of its typical body.
    double plainSubstep = 0;   ///< s, for that size ...
    double longestSubstep = 0; ///< ... and for all else.
};

double countOf(const Island& island, Edge::Kind kind) {
    return static_cast<double>(std::count_if(island.edges.begin(), island.edges.end(),
                                             [kind](const Edge& edge) { return edge.kind == kind; }));
}

/// Bodies that fall together, and only touch each other, bear no weight.
bool fallsFreely(const Island& island) {
    return std::all_of(island.edges.begin(), island.edges.end(), [](const Edge& edge) {
        return edge.kind == Edge::Kind::deadline ||
               (edge.kind == Edge::Kind::contact && edge.roleA == Role::free && edge.roleB == Role::free);
    });
}

/// An island with only ties goes by inertia alone, so that it moves alike whether or not anything in the
/// scene collides. What only hangs on joints is no part of a stack.
Grain grainOf(const Island& island, const Constraints& constraints, const Bodies& bodies, Vec3 gravity) {
    const bool jointed = !constraints.joints.empty() && countOf(island, Edge::Kind::joint) > 0;
    const double welds = constraints.welds.empty() ? 0 : countOf(island, Edge::Kind::weld);
    const bool byColliders = !(jointed || welds > 0) || countOf(island, Edge::Kind::contact) > 0;
    const auto sizeOf = [&](BodyId id) { return byColliders ? bodies.size[id] : bodies.rigid[id].radius(); };
    const Makeup makeup = jointed ? makeupOf(island, constraints, bodies) : Makeup{};
    const std::span<const BodyId> stacked = jointed ? makeup.pressed : island.bodies;

    Grain grain{0, paceTuning.coarsestSubstep, infinity};
    if (!stacked.empty()) {
        grain.size = typicalSizeOf(stacked, sizeOf);
        grain.plainSubstep = gradedSubstep(paceTuning.substepPerFall * fallTime(grain.size, length(gravity)),
                                           paceTuning.coarsestSubstep);
        grain.longestSubstep =
            grain.plainSubstep / refinementFor(stacked, bodies, gravity, grain.size, welds);
    }
    if (jointed) {
        const double radius =
            typicalSizeOf(island.bodies, [&](BodyId id) { return bodies.rigid[id].radius(); });
        const double forSpin =
            makeup.fastestSpin > 0 ? tuning::joints.turnPerSubstep / makeup.fastestSpin : infinity;
        const double wanted =
            std::min(tuning::joints.substepPerFall * fallTime(radius, length(gravity)), forSpin);
        grain.longestSubstep =
            std::min(grain.longestSubstep,
                     gradedSubstep(std::min(wanted, tuning::joints.coarsestSubstep) / makeup.leverage,
                                   tuning::joints.coarsestSubstep));
    }
    return grain;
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
        if (contact.spin > 0 && contact.size >= typicalSize_ / 2 &&
            (contact.wasPressed || contact.approach > 0)) {
            addDeadline(
                std::max(std::sqrt(paceTuning.rollingError / contact.size) / contact.spin, usualStep_ / 4));
        }
        addLevers(edge, contact.spin, contact.size);
    }

    /// Of a contact or a weld. They are fixed through a step, while its faster body turns at `spin`.
    void addLevers(const Edge& edge, float spin, double size) {
        spinSquares_ += spin * spin;
        fastestSpin_ = std::max<double>(fastestSpin_, size < typicalSize_ ? 0 : spin);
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
    const Grain grain = grainOf(island, constraints, bodies, fallsFreely(island) ? Vec3{} : model.gravity);
    Pace pace{.longestSubstep = grain.longestSubstep};

    if (model.solver.substeps > 0) {
        const double step = 1 / (model.timing.fps * model.solver.substeps);
        pace.level = clock.levelWithin(step);
        pace.longestSubstep = std::min(pace.longestSubstep, step / paceTuning.fewestSubsteps);
    } else {
        StepLimit limit(grain.size, grain.plainSubstep * paceTuning.substepsPerStep);
        for (const Edge& edge : island.edges) {
            if (edge.kind == Edge::Kind::contact) {
                limit.addContact(edge, constraints.contacts[edge.index]);
            } else if (edge.kind == Edge::Kind::weld) {
                const auto spinOf = [&](BodyId id, Role role) {
                    return role == Role::free ? length(bodies.motion(id).angularVelocity) : 0;
                };
                limit.addLevers(
                    edge,
                    static_cast<float>(std::max(spinOf(edge.a, edge.roleA), spinOf(edge.b, edge.roleB))),
                    grain.size);
            } else if (edge.kind == Edge::Kind::deadline) {
                limit.addDeadline(constraints.deadlines[edge.index]);
            }
        }
        pace.level = clock.levelWithin(limit.forBodies(island.bodies.size()));
    }
    pace.substeps = static_cast<std::uint32_t>(partsIn(clock.lengthOf(pace.level), pace.longestSubstep));
    return pace;
}

} // namespace rv::sim
