// Balances a lattice on its grids. lattice.hpp explains the method.
#include "dynamics/bonds/lattice/multigrid.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/bonds/lattice/balance_simd.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rv::sim::HWY_NAMESPACE {
namespace {

// These change how fast the answer is reached, and not what it is.
constexpr float smoothing = 0.7F; ///< The share of its own correction that a node takes, lest it overshoot.
constexpr float overcorrection = 1.8F; ///< Welded nodes are too stiff, so their correction falls short.

/// Welded nodes cannot bend, so a thin plate takes more than these. The estimate of the error then falls
/// short, by about the square of their number.
constexpr double usualIterations = 20;
constexpr int mostIterations = 2000;

using Column = std::vector<BodyRecord>;

HWY_INLINE void addTo(BodyRecord& sum, const BodyRecord& part, Float factor) {
    auto* to = reinterpret_cast<float*>(&sum);
    const auto* from = reinterpret_cast<const float*>(&part);
    for (std::size_t at = 0; at < batchWidth; at += laneCount) {
        hn::Store(hn::Load(Tag(), to + at) + hn::Load(Tag(), from + at) * factor, Tag(), to + at);
    }
}

void addTo(Column& sums, const Column& parts, float factor) {
    for (std::size_t slot = 0; slot < sums.size(); ++slot) {
        addTo(sums[slot], parts[slot], splat(factor));
    }
}

void clear(Column& column) {
    std::fill(column.begin(), column.end(), BodyRecord{});
}

double workOf(const Column& loads, const Column& shifts) {
    std::array<double, batchWidth> sums{};
    for (std::size_t slot = 1; slot < loads.size(); ++slot) {
        const auto* load = reinterpret_cast<const float*>(&loads[slot]);
        const auto* shift = reinterpret_cast<const float*>(&shifts[slot]);
        for (std::size_t at = 0; at < batchWidth; ++at) {
            sums[at] += static_cast<double>(load[at]) * static_cast<double>(shift[at]);
        }
    }
    return (sums[0] + sums[1] + sums[2]) + (sums[4] + sums[5] + sums[6]);
}

HWY_INLINE void findCarried(const LinkBatch& batch, const BodyRecord* shifts, BodyRecord* carried) {
    for (Lanes at; at.first < batchWidth; at.first += laneCount) {
        const Records strain =
            gatherDifference([&](std::size_t lane) { return shifts + batch.b[at.first + lane]; },
                             [&](std::size_t lane) { return shifts + batch.a[at.first + lane]; });
        const SpringBatch& springs = batch.springs;
        const Float3 center = at(springs.center);
        const Float3 force = (strain.linear + strain.angular.cross(center)) * at(springs.stiffness);
        const Float3 torque = timesSymmetric(at(springs.diagonal), at(springs.off), strain.angular);
        scatter({force, torque + center.cross(force), zero()},
                [&](std::size_t lane) { return carried + at.first + lane; });
    }
}

/// Takes from `loads` what it takes to hold the nodes at `shifts`.
void subtractHeld(const Grid& grid, const Column& shifts, Column& loadColumn) {
    // A record that was stored in halves is slow to load whole at once, so each batch is added a turn late.
    std::array<std::array<BodyRecord, batchWidth>, 2> carried;
    const std::span<const LinkBatch> batches = grid.links;
    BodyRecord* loads = loadColumn.data();
    for (std::size_t i = 0; i <= batches.size(); ++i) {
        if (i < batches.size()) {
            findCarried(batches[i], shifts.data(), carried[i % 2].data());
        }
        for (std::size_t lane = 0; i > 0 && lane < batchWidth; ++lane) {
            const BodyRecord& load = carried[(i - 1) % 2][lane];
            addTo(loads[batches[i - 1].a[lane]], load, splat(1));
            addTo(loads[batches[i - 1].b[lane]], load, splat(-1));
        }
    }
}

/// Sets `yields`, which may be `loads`, to a share of how each node would yield to its load.
void smooth(const Grid& grid, const Column& loads, float share, Column& yields) {
    for (std::size_t slot = 0; slot < loads.size(); slot += laneCount) {
        const SpringBatch& compliance = grid.compliances[slot / batchWidth];
        const Lanes at{slot % batchWidth};
        const Records load = gather([&](std::size_t lane) { return &loads[slot + lane]; });
        const Float3 center = at(compliance.center);
        const Float3 turn = timesSymmetric(at(compliance.diagonal), at(compliance.off),
                                           load.angular - center.cross(load.linear));
        const Float3 move = load.linear * at(compliance.stiffness) - turn.cross(center);
        scatter({move * splat(share), turn * splat(share), zero()},
                [&](std::size_t lane) { return &yields[slot + lane]; });
    }
}

void findRest(Grid& grid) {
    grid.rest = grid.loads;
    subtractHeld(grid, grid.shifts, grid.rest);
    grid.rest[0] = {};
}

/// Sets the shifts of the first grid to about those that balance its loads, by one W-cycle.
void estimate(std::span<Grid> grids) {
    Grid& grid = grids[0];
    grid.loads[0] = {};
    smooth(grid, grid.loads, grids.size() > 1 ? smoothing : 1, grid.shifts);
    if (grids.size() == 1) {
        return;
    }
    Grid& coarse = grids[1];
    findRest(grid);
    clear(coarse.loads);
    for (std::size_t slot = 0; slot < grid.rest.size(); ++slot) {
        addTo(coarse.loads[grid.coarseSlots[slot]], grid.rest[slot], splat(1));
    }
    estimate(grids.subspan(1));
    if (grids.size() > 2) {
        subtractHeld(coarse, coarse.shifts, coarse.loads);
        coarse.earlier.swap(coarse.shifts);
        estimate(grids.subspan(1));
        addTo(coarse.shifts, coarse.earlier, 1);
    }
    for (std::size_t slot = 0; slot < grid.shifts.size(); ++slot) {
        addTo(grid.shifts[slot], coarse.shifts[grid.coarseSlots[slot]], splat(overcorrection));
    }
    findRest(grid);
    smooth(grid, grid.rest, smoothing, grid.rest);
    addTo(grid.shifts, grid.rest, 1);
}

/// Sets `column` to `items` in a unit that keeps them in a float's range, and returns that unit.
template <typename Item>
double takeInUnit(const std::vector<Item>& items, Column& column) {
    double unit = 0;
    for (const auto& [linear, angular] : items) {
        unit = std::max(unit, largest(maxEach(absEach(linear), absEach(angular))));
    }
    const double scale = unit > std::numeric_limits<double>::min() ? 1 / unit : 0;
    clear(column);
    for (std::size_t node = 0; node < items.size(); ++node) {
        const auto& [linear, angular] = items[node];
        column[node + 1] = {(linear * scale).template as<float>(), 0, (angular * scale).template as<float>()};
    }
    return unit;
}

} // namespace

double balanceLattice(Lattice& lattice, std::span<Grid> grids, double imbalance,
                      std::span<const Lattice::Link> slack) {
    Grid& grid = grids[0];
    Column &residual = grid.loads, &direction = grid.earlier, &response = grid.rest;
    const double unit = takeInUnit(lattice.loads, residual);
    double work = 0;
    // `pull` is the work of the residual along the direction.
    const auto descend = [&](double pull) HWY_ATTR {
        clear(response);
        subtractHeld(grid, direction, response);
        const double curvature = -workOf(response, direction);
        if (!(curvature > 0)) {
            return false;
        }
        const double step = pull / curvature;
        for (std::size_t node = 0; node < lattice.shifts.size(); ++node) {
            lattice.shifts[node].move += direction[node + 1].linear.as<double>() * (step * unit);
            lattice.shifts[node].turn += direction[node + 1].angular.as<double>() * (step * unit);
        }
        addTo(residual, response, static_cast<float>(step));
        work += step * pull;
        return true;
    };

    const auto isBalanced = [&](double error) {
        constexpr double rounding = 1e-5; // Of the work.
        const double strain = error / (imbalance * imbalance);
        return !(strain > work) &&
               !(strain > std::max(work - lattice.workIn(slack) / (unit * unit), rounding * work));
    };

    // It starts from the best multiple of the shifts that it had.
    if (takeInUnit(lattice.shifts, direction) > 0) {
        std::fill(lattice.shifts.begin(), lattice.shifts.end(), Shift{});
        descend(workOf(residual, direction));
    }
    // The work of the residual on its estimate stands for the energy of the error.
    double error = infinity;
    for (int iteration = 0; iteration < mostIterations; ++iteration) {
        estimate(grids);
        const double before = std::exchange(error, workOf(residual, grid.shifts));
        const double slowness = std::max(1.0, iteration / usualIterations);
        if (isBalanced(error * slowness * slowness)) {
            break;
        }
        addTo(grid.shifts, direction, static_cast<float>(error / before));
        direction.swap(grid.shifts);
        if (!descend(error)) {
            break;
        }
    }
    return work * unit * unit;
}

} // namespace rv::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::sim {

HWY_EXPORT(balanceLattice);

double balanceOnGrids(Lattice& lattice, std::span<Grid> grids, double imbalance,
                      std::span<const Lattice::Link> slack) {
    return HWY_DYNAMIC_DISPATCH(balanceLattice)(lattice, grids, imbalance, slack);
}

} // namespace rv::sim
#endif
