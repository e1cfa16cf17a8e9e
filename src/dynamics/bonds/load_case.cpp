#include "dynamics/bonds/load_case.hpp"

#include <cassert>

namespace rv::sim {

LoadCase::LoadCase(BondGraph& graph, Cluster& cluster, Group pieces, double time)
    : surroundings{std::vector<Spring>(pieces.size()), {}}, loads(pieces.size()), shifts(pieces.size()),
      graph_(graph), cluster_(cluster), pieces_(std::move(pieces)), time_(time),
      origin_(graph.pieces[cluster.pieces[0]].origin) {
    for (std::uint32_t node = 0; node < pieces_.size(); ++node) {
        assert(!isPinned(graph.model.pieces[pieces_[node]], time));
        graph.pieces[pieces_[node]].node = node;
    }
    for (const std::uint32_t piece : pieces_) {
        graph.forEachBond(piece, [&](std::uint32_t index, std::uint32_t other) {
            const bool inside = nodeOf(other) != noNode;
            if (!inside || piece < other) {
                const Bond& bond = graph.model.bonds[index];
                entries_.push_back({index, nodeOf(bond.a), nodeOf(bond.b),
                                    inside || isPinned(graph.model.pieces[other], time),
                                    graph.bonds[index].standing});
            }
        });
    }
}

LoadCase::~LoadCase() {
    for (const std::uint32_t piece : pieces_) {
        graph_.pieces[piece].node = noNode;
    }
}

std::uint32_t LoadCase::nodeOf(std::uint32_t piece) const {
    return graph_.pieces[piece].node;
}

Spring LoadCase::springOf(std::uint32_t bond) const {
    const Section& section = graph_.bonds[bond].section;
    return {graph_.model.bonds[bond].center - origin_, section.stiffness, section.turnStiffness};
}

double LoadCase::balance(Kind kind) {
    std::erase_if(entries_, [this](const Entry& entry) { return graph_.bonds[entry.bond].broken; });
    Lattice lattice = surroundings;
    lattice.links.reserve(lattice.links.size() + entries_.size());
    for (const Entry& entry : entries_) {
        if (entry.a != noNode && entry.b != noNode) {
            lattice.links.push_back({entry.a, entry.b, springOf(entry.bond)});
        } else {
            lattice.grounds[std::min(entry.a, entry.b)].add(springOf(entry.bond));
        }
    }
    lattice.balance(loads, kind == Kind::passing ? tuning::bonds.blowImbalance : tuning::bonds.imbalance,
                    shifts);

    // The pressure on a piece is the greatest on any of its bonds.

    std::vector<double> pressures(pieces_.size() + 1);
    const auto pressureOn = [&](std::uint32_t node) -> double& {
        return pressures[std::min<std::size_t>(node, pieces_.size())];
    };
    for (Entry& entry : entries_) {
        BondState& state = graph_.bonds[entry.bond];
        const Shift a = entry.a == noNode ? Shift{} : shifts[entry.a];
        const Shift b = entry.b == noNode ? Shift{} : shifts[entry.b];
        const Load own = springOf(entry.bond).resist({b.move - a.move, b.turn - a.turn});
        const Load& before = entry.before;
        if (kind == Kind::passing) {
            entry.carried = {own.force + state.standing.force, own.torque + state.standing.torque};
        } else {
            state.standing = own;
            entry.carried = kind == Kind::sudden
                                ? Load{own.force * 2 - before.force, own.torque * 2 - before.torque}
                                : own;
        }
        for (const std::uint32_t node : {entry.a, entry.b}) {
            pressureOn(node) = std::max(pressureOn(node), state.section.pressureUnder(entry.carried));
        }
    }

    double greatest = 0;
    worst_ = 0;
    isBlow_ = kind == Kind::passing;
    for (Entry& entry : entries_) {
        const Bond& bond = graph_.model.bonds[entry.bond];
        const double confinement = std::min(pressureOn(entry.a), pressureOn(entry.b));
        const double share =
            entry.judged
                ? graph_.bonds[entry.bond].section.stressUnder(entry.carried, confinement) / bond.strength
                : 0;
        BondState& state = graph_.bonds[entry.bond];
        state.standingShare = kind == Kind::passing ? state.standingShare : share;
        if (share > state.peakShare) {
            state.peakShare = share;
            cluster_.strained.push_back(entry.bond);
        }
        greatest = std::max(greatest, share);
        const double hardening = bond.bendAngle > 0 && cluster_.hasYielded ? tuning::bonds.hardening : 1;
        entry.share = time_ + tuning::clock.sameMoment < bond.holdUntil ? 0 : share / hardening;
        worst_ = std::max(worst_, entry.share);
    }
    cluster_.peakShare = std::max(cluster_.peakShare, greatest);
    return greatest;
}

bool LoadCase::breakOverloaded(double nearWorst) {
    if (!(worst_ > 1)) {
        return false;
    }
    for (const Entry& entry : entries_) {
        if (entry.share >= std::max(1.0, worst_ * nearWorst)) {
            graph_.breakBond(entry.bond);
            cluster_.broken.push_back(entry.bond);
            if (graph_.model.bonds[entry.bond].bendAngle > 0 &&
                !(isBlow_ && entry.share > tuning::bonds.ductileReserve)) {
                graph_.bonds[entry.bond].yielded = true;
                graph_.bonds[entry.bond].standing = entry.carried;
                cluster_.yielded.push_back(entry.bond);
            }
        }
    }
    worst_ = 0;
    findFragments(graph_, cluster_);
    return true;
}

void LoadCase::crack(Kind kind) {
    // A crack that is slow to free anything widens, which bounds the work.
    for (double left = tuning::bonds.crackRounds; left >= 0; --left) {
        if (!breakOverloaded(tuning::bonds.nearWorst * left / tuning::bonds.crackRounds) ||
            !cluster_.fragments.empty()) {
            return;
        }
        balance(kind);
    }
}

} // namespace rv::sim
