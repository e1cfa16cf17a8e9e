#include "dynamics/bonds/load_case.hpp"

#include "dynamics/collision/prefetch.hpp"

#include <cassert>

namespace rv::sim {

LoadCase::LoadCase(BondGraph& graph, Cluster& cluster, Group pieces, Kind kind, double time)
    : lattice{{}, std::vector<Load>(pieces.size()), std::vector<Shift>(pieces.size())}, graph_(graph),
      cluster_(cluster), pieces_(std::move(pieces)), kind_(kind), time_(time),
      origin_(graph.pieces[cluster.pieces[0]].origin) {
    std::size_t ends = 0;
    for (std::uint32_t node = 0; node < pieces_.size(); ++node) {
        assert(!graph.isPinned(pieces_[node], time));
        graph.vertices[pieces_[node]].node = node;
        ends += graph.vertices[pieces_[node]].endCount;
    }
    entries_.reserve(ends);
    lattice.links.reserve(ends + pieces_.size());
    for (std::uint32_t node = 0; node < pieces_.size(); ++node) {
        for (const BondGraph::End& end : graph.endsOf(pieces_[node])) {
            const std::uint32_t other = nodeOf(end.other);
            if (other == Lattice::world || end.isFirst) {
                entries_.push_back({end.bond, other != Lattice::world || graph.isPinned(end.other, time)});
                lattice.links.push_back(
                    {end.isFirst ? node : other, end.isFirst ? other : node, graph.springs[end.bond]});
            }
        }
    }
    for (std::size_t i = 0; kind == Kind::sudden && i < entries_.size(); ++i) {
        before_.push_back(graph.bonds[entries_[i].bond].standing);
    }
}

LoadCase::~LoadCase() {
    for (const std::uint32_t piece : pieces_) {
        graph_.vertices[piece].node = Lattice::world;
    }
}

bool LoadCase::isWhole() const {
    return std::all_of(entries_.begin(), entries_.end(), [](const Entry& entry) { return entry.judged; });
}

/// `own` is what the lattice has it carry.
Load LoadCase::carriedBy(std::size_t index, const Load& own) const {
    if (kind_ == Kind::passing) {
        const Load& standing = graph_.bonds[entries_[index].bond].standing;
        return {own.force + standing.force, own.torque + standing.torque};
    }
    return kind_ == Kind::sudden
               ? Load{own.force * 2 - before_[index].force, own.torque * 2 - before_[index].torque}
               : own;
}

/// Returns the pressure on each node, which is the greatest on any of its bonds. The world's comes first.
std::vector<float> LoadCase::findStresses() {
    constexpr std::size_t lookAhead = 8;
    std::vector<float> pressures(pieces_.size() + 1);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        prefetch(&graph_.bonds[entries_[std::min(i + lookAhead, entries_.size() - 1)].bond]);
        const Lattice::Link& link = lattice.links[i];
        BondState& state = graph_.bonds[entries_[i].bond];
        const Load own = lattice.loadThrough(link);
        if (kind_ != Kind::passing) {
            state.standing = own;
        }
        const Stress& stress = entries_[i].stress = state.section.stressUnder(carriedBy(i, own));
        for (const std::uint32_t node : {link.a, link.b}) {
            pressures[node + 1] = std::max(pressures[node + 1], stress.pressure);
        }
    }
    return pressures;
}

double LoadCase::balance() {
    work_ = kind_ == Kind::passing
                ? lattice.balance(tuning::bonds.blowImbalance)
                : lattice.balance(tuning::bonds.imbalance, std::span(lattice.links).subspan(entries_.size()));
    const std::vector<float> pressures = findStresses();
    double greatest = 0;
    worst_ = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        Entry& entry = entries_[i];
        BondState& state = graph_.bonds[entry.bond];
        const float confinement =
            std::min(pressures[lattice.links[i].a + 1], pressures[lattice.links[i].b + 1]);
        const double share = entry.judged ? entry.stress.confinedBy(confinement) / state.strength : 0;
        if (kind_ != Kind::passing) {
            state.standingShare = share;
        }
        if (share > state.peakShare) {
            state.peakShare = share;
            cluster_.strained.push_back(entry.bond);
        }
        greatest = std::max(greatest, share);
        entry.share = 0;
        if (share >= 1) {
            const Bond& bond = graph_.model.bonds[entry.bond];
            const double hardening = bond.bendAngle > 0 && cluster_.hasYielded ? tuning::bonds.hardening : 1;
            entry.share = time_ + tuning::clock.sameMoment < bond.holdUntil ? 0 : share / hardening;
            worst_ = std::max(worst_, entry.share);
        }
    }
    cluster_.peakShare = std::max(cluster_.peakShare, greatest);
    return greatest;
}

void LoadCase::breakEntry(std::size_t index) {
    const Entry& entry = entries_[index];
    graph_.breakBond(entry.bond);
    cluster_.broken.push_back(entry.bond);
    if (graph_.model.bonds[entry.bond].bendAngle > 0 &&
        !(kind_ == Kind::passing && entry.share > tuning::bonds.ductileReserve)) {
        graph_.bonds[entry.bond].yielded = true;
        graph_.bonds[entry.bond].standing = carriedBy(index, lattice.loadThrough(lattice.links[index]));
        cluster_.yielded.push_back(entry.bond);
    }
}

bool LoadCase::breakOverloaded(double nearWorst) {
    if (!(worst_ > 1)) {
        return false;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        if (entries_[i].share >= std::max(1.0, worst_ * nearWorst)) {
            breakEntry(i);
            continue;
        }
        if (kind_ == Kind::sudden) {
            before_[kept] = before_[i];
        }
        lattice.links[kept] = lattice.links[i];
        entries_[kept++] = entries_[i];
    }
    lattice.links.erase(lattice.links.begin() + static_cast<std::ptrdiff_t>(kept),
                        lattice.links.begin() + static_cast<std::ptrdiff_t>(entries_.size()));
    entries_.resize(kept);
    worst_ = 0;
    findFragments(graph_, cluster_);
    return true;
}

void LoadCase::crack() {
    // A crack that is slow to free anything widens, which bounds the work.
    for (double left = tuning::bonds.crackRounds; left >= 0; --left) {
        if (!breakOverloaded(tuning::bonds.nearWorst * left / tuning::bonds.crackRounds) ||
            !cluster_.fragments.empty()) {
            return;
        }
        balance();
    }
}

} // namespace rv::sim
