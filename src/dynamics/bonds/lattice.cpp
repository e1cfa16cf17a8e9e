#include "dynamics/bonds/lattice.hpp"

#include <memory>
#include <numeric>
#include <utility>

namespace rv::sim {
namespace {

// These change how fast the answer is reached, and not what it is.
constexpr double smoothing = 0.7; ///< The share of its own correction that a node takes, lest it overshoot.
constexpr double overcorrection = 1.8; ///< Welded nodes are too stiff, so their correction falls short.
constexpr double strongLink = 0.3; ///< The share of a node's stiffest link from which it is welded along one.
constexpr int mostIterations = 500;

constexpr std::uint32_t noNode = ~0U;

Mat3 armInertia(Vec3 arm) {
    return Mat3::identity() * lengthSquared(arm) - outer(arm, arm);
}

double workOf(std::span<const Load> loads, std::span<const Shift> shifts) {
    double work = 0;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        work += dot(loads[i].force, shifts[i].move) + dot(loads[i].torque, shifts[i].turn);
    }
    return work;
}

void addTo(Shift& sum, const Shift& shift, double factor) {
    sum.move += shift.move * factor;
    sum.turn += shift.turn * factor;
}

void addTo(Load& sum, const Load& load, double factor) {
    sum.force += load.force * factor;
    sum.torque += load.torque * factor;
}

inline Load loadToHold(const Spring& spring, const Shift& strain) {
    const Load load = spring.resist(strain);
    return {load.force, load.torque + cross(spring.center, load.force)};
}

/// Takes from `loads` what it takes to hold the nodes at `shifts`.
void subtractHeld(const Lattice& lattice, std::span<const Shift> shifts, std::span<Load> loads) {
    for (std::size_t i = 0; i < loads.size(); ++i) {
        if (lattice.grounds[i].stiffness > 0) {
            addTo(loads[i], loadToHold(lattice.grounds[i], shifts[i]), -1);
        }
    }
    for (const Lattice::Link& link : lattice.links) {
        const Shift &a = shifts[link.a], &b = shifts[link.b];
        const Load carried = loadToHold(link.spring, {b.move - a.move, b.turn - a.turn});
        loads[link.a].force += carried.force;
        loads[link.a].torque += carried.torque;
        loads[link.b].force -= carried.force;
        loads[link.b].torque -= carried.torque;
    }
}

/// How a node yields to a load while all others are held.
class Compliance {
public:
    explicit Compliance(const Spring& all) : center_(all.center) {
        // In units of the stiffness, since a determinant of tiny springs can leave a double's range.
        if (const Mat3 turn = all.turnStiffness * (1 / all.stiffness); determinant(turn) > 0) {
            move_ = 1 / all.stiffness;
            turn_ = inverse(turn) * move_;
        }
    }

    Shift yieldTo(const Load& load) const {
        const Vec3 turn = turn_ * (load.torque - cross(center_, load.force));
        return {load.force * move_ - cross(turn, center_), turn};
    }

private:
    Vec3 center_;
    double move_ = 0;
    Mat3 turn_;
};

/// Numbers groups of a node and its strongly linked neighbours. Returns how many there are.
std::uint32_t groupNodes(const Lattice& lattice, std::vector<std::uint32_t>& groupOf) {
    const std::size_t count = lattice.grounds.size();
    std::vector<std::uint32_t> first(count + 1);
    for (const Lattice::Link& link : lattice.links) {
        ++first[link.a];
        ++first[link.b];
    }
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<std::pair<double, std::uint32_t>> all(first.back());
    for (const Lattice::Link& link : lattice.links) {
        all[--first[link.a]] = {link.spring.stiffness, link.b};
        all[--first[link.b]] = {link.spring.stiffness, link.a};
    }
    const auto neighboursOf = [&](std::size_t node) {
        return std::span(all).subspan(first[node], first[node + 1] - first[node]);
    };

    groupOf.assign(count, noNode);
    std::uint32_t groups = 0;
    for (std::size_t node = 0; node < count; ++node) {
        const auto neighbours = neighboursOf(node);
        const double least = neighbours.empty()
                                 ? 0
                                 : strongLink * std::max_element(neighbours.begin(), neighbours.end())->first;
        const auto isTaken = [&](const auto& other) {
            return other.first >= least && groupOf[other.second] != noNode;
        };
        if (groupOf[node] == noNode && std::none_of(neighbours.begin(), neighbours.end(), isTaken)) {
            for (const auto& [stiffness, other] : neighbours) {
                groupOf[other] = stiffness >= least ? groups : groupOf[other];
            }
            groupOf[node] = groups++;
        }
    }
    const std::vector<std::uint32_t> cores = groupOf;
    for (std::size_t node = 0; node < count; ++node) {
        double best = cores[node] == noNode ? -1 : infinity;
        for (const auto& [stiffness, other] : neighboursOf(node)) {
            if (cores[other] != noNode && stiffness > best) {
                best = stiffness;
                groupOf[node] = cores[other];
            }
        }
    }
    return groups;
}

Lattice weld(const Lattice& fine, std::span<const std::uint32_t> groupOf, std::uint32_t groups) {
    Lattice coarse{std::vector<Spring>(groups), {}};
    for (std::size_t node = 0; node < groupOf.size(); ++node) {
        coarse.grounds[groupOf[node]].add(fine.grounds[node]);
    }
    // The links of each group to higher ones form a list.
    std::vector<std::uint32_t> latest(groups, noNode), earlier;
    for (const Lattice::Link& link : fine.links) {
        const auto [a, b] = std::minmax(groupOf[link.a], groupOf[link.b]);
        if (a == b) {
            continue;
        }
        std::uint32_t at = latest[a];
        while (at != noNode && coarse.links[at].b != b) {
            at = earlier[at];
        }
        if (at == noNode) {
            earlier.push_back(std::exchange(latest[a], static_cast<std::uint32_t>(coarse.links.size())));
            coarse.links.push_back({a, b, link.spring});
        } else {
            coarse.links[at].spring.add(link.spring);
        }
    }
    return coarse;
}

/// A lattice, and all the coarser ones that are welded from it.
class Multigrid {
public:
    explicit Multigrid(const Lattice& lattice) : lattice_(lattice), rest_(lattice.grounds.size()) {
        std::vector<Spring> sums = lattice.grounds;
        for (const Lattice::Link& link : lattice.links) {
            sums[link.a].add(link.spring);
            sums[link.b].add(link.spring);
        }
        compliances_ = {sums.begin(), sums.end()};
        if (!lattice.links.empty()) {
            const std::uint32_t groups = groupNodes(lattice, groupOf_);
            coarse_ = weld(lattice, groupOf_, groups);
            coarser_ = std::make_unique<Multigrid>(coarse_);
            coarseLoads_.resize(groups);
            coarseShifts_.resize(groups);
            moreShifts_.resize(groups);
        }
    }

    /// Sets `shifts` to about those that balance `loads`, by one W-cycle.
    void estimate(std::span<const Load> loads, std::span<Shift> shifts) {
        std::fill(shifts.begin(), shifts.end(), Shift{});
        smooth(loads, coarser_ ? smoothing : 1, shifts);
        if (!coarser_) {
            return;
        }
        findRest(loads, shifts);
        std::fill(coarseLoads_.begin(), coarseLoads_.end(), Load{});
        for (std::size_t node = 0; node < rest_.size(); ++node) {
            addTo(coarseLoads_[groupOf_[node]], rest_[node], 1);
        }
        coarser_->estimate(coarseLoads_, coarseShifts_);
        if (!coarse_.links.empty()) {
            subtractHeld(coarse_, coarseShifts_, coarseLoads_);
            coarser_->estimate(coarseLoads_, moreShifts_);
            for (std::size_t group = 0; group < moreShifts_.size(); ++group) {
                addTo(coarseShifts_[group], moreShifts_[group], 1);
            }
        }
        for (std::size_t node = 0; node < rest_.size(); ++node) {
            addTo(shifts[node], coarseShifts_[groupOf_[node]], overcorrection);
        }
        findRest(loads, shifts);
        smooth(rest_, smoothing, shifts);
    }

private:
    void smooth(std::span<const Load> loads, double share, std::span<Shift> shifts) const {
        for (std::size_t node = 0; node < loads.size(); ++node) {
            addTo(shifts[node], compliances_[node].yieldTo(loads[node]), share);
        }
    }

    void findRest(std::span<const Load> loads, std::span<const Shift> shifts) {
        std::copy(loads.begin(), loads.end(), rest_.begin());
        subtractHeld(lattice_, shifts, rest_);
    }

    const Lattice& lattice_;
    std::vector<Compliance> compliances_;
    std::vector<std::uint32_t> groupOf_;
    Lattice coarse_;
    std::unique_ptr<Multigrid> coarser_;
    std::vector<Load> rest_, coarseLoads_;
    std::vector<Shift> coarseShifts_, moreShifts_;
};

} // namespace

void Spring::add(const Spring& other) {
    if (other.stiffness > 0) {
        const double share = other.stiffness / (stiffness + other.stiffness);
        const Vec3 arm = other.center - center;
        turnStiffness = turnStiffness + other.turnStiffness + armInertia(arm) * (stiffness * share);
        center += arm * share;
        stiffness += other.stiffness;
    }
}

void Lattice::balance(std::span<const Load> loads, double imbalance, std::span<Shift> shifts) const {
    const std::size_t count = grounds.size();
    Multigrid multigrid(*this);
    std::vector<Load> residual(loads.begin(), loads.end()), response(count);
    std::vector<Shift> direction(count), estimate(count);
    subtractHeld(*this, shifts, residual);

    // The work of the residual on its estimate stands for the energy of the error.
    double error = infinity;
    for (int iteration = 0; iteration < mostIterations; ++iteration) {
        multigrid.estimate(residual, estimate);
        const double before = std::exchange(error, workOf(residual, estimate));
        if (!(error > imbalance * imbalance * std::max(0.0, workOf(loads, shifts)))) {
            return;
        }
        for (std::size_t i = 0; i < count; ++i) {
            addTo(estimate[i], direction[i], error / before);
        }
        direction.swap(estimate);
        std::fill(response.begin(), response.end(), Load{});
        subtractHeld(*this, direction, response);
        const double curvature = -workOf(response, direction);
        if (!(curvature > 0)) {
            return;
        }
        for (std::size_t i = 0; i < count; ++i) {
            addTo(shifts[i], direction[i], error / curvature);
            addTo(residual[i], response[i], error / curvature);
        }
    }
}

} // namespace rv::sim
