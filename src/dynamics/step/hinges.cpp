#include "dynamics/step/hinges.hpp"

#include "dynamics/bonds/hinge.hpp"
#include "dynamics/step/ties.hpp"

namespace rv::sim {
namespace {

using BodyPair = std::pair<BodyId, BodyId>;

BodyPair bodiesOf(const State& state, std::uint32_t bond) {
    const BodyId a = state.bodies.bodyOf(state.model.bonds[bond].a),
                 b = state.bodies.bodyOf(state.model.bonds[bond].b);
    return {std::min(a, b), std::max(a, b)};
}

/// The bodies may have bent already, as parts of a hinge that this one replaces.
TieId weldAt(State& state, std::span<const std::uint32_t> bonds, Vec3 place, const Weld& limits) {
    const auto nearer = [&](std::uint32_t a, std::uint32_t b) {
        return lengthSquared(state.model.bonds[a].center - place) <
               lengthSquared(state.model.bonds[b].center - place);
    };
    const Bond& bond = state.model.bonds[*std::min_element(bonds.begin(), bonds.end(), nearer)];
    const TieId id = addWeld(state, bond.a, bond.b, place, limits);
    const TieEnd a = state.ties.endOf(state.ties[id].a, state.clock.now());
    const TieEnd b = state.ties.endOf(state.ties[id].b, state.clock.now());
    state.ties.weld(id).bend = normalized(conjugate(b.orientation()) * a.orientation());
    state.ties.weld(id).slip = unrotate(b.orientation(), a.place() - b.place());
    return id;
}

void makeHinge(State& state, BodyId first, std::vector<std::uint32_t> bonds) {
    const BondGraph& graph = state.bonds.graph();
    const HingeShape shape =
        shapeOfHinge(graph, bonds, [&](std::uint32_t piece) { return state.bodies.bodyOf(piece) == first; });
    const Weld half{.greatestForce = shape.greatestForce / 2, .greatestTorque = shape.limitMoment / 2};
    Hinge hinge{.welds = {weldAt(state, bonds, shape.center - shape.halfWidth, half),
                          weldAt(state, bonds, shape.center + shape.halfWidth, half)},
                .partingAngle = shape.partingAngle,
                .partingSlip = shape.partingSlip};
    // The teeth of the crack would lock it, where real ones crumble.
    for (const std::uint32_t index : bonds) {
        const Bond& bond = state.model.bonds[index];
        hinge.teeth.emplace_back(bond.a, bond.b);
        for (const BondGraph::End& end : graph.endsOf(bond.a)) {
            hinge.teeth.emplace_back(std::uint32_t{end.other}, bond.b);
        }
        for (const BondGraph::End& end : graph.endsOf(bond.b)) {
            hinge.teeth.emplace_back(bond.a, std::uint32_t{end.other});
        }
    }
    for (const auto& [a, b] : hinge.teeth) {
        state.ties.exemptPieces().add(a, b);
    }
    hinge.bonds = std::move(bonds);
    state.hinges.push_back(std::move(hinge));
}

void dissolve(State& state, const Hinge& hinge) {
    for (const TieId id : hinge.welds) {
        if (state.ties[id].holds) {
            removeTie(state, id);
        }
    }
    for (const auto& [a, b] : hinge.teeth) {
        state.ties.exemptPieces().remove(a, b);
    }
}

} // namespace

void mendHinges(State& state, const Breakage& breakage) {
    const BondGraph& graph = state.bonds.graph();
    std::vector<std::uint32_t> loose;
    std::erase_if(state.hinges, [&](const Hinge& hinge) {
        const bool whole = std::all_of(hinge.bonds.begin(), hinge.bonds.end(), [&](std::uint32_t bond) {
            return graph.bonds[bond].yielded && bodiesOf(state, bond) == bodiesOf(state, hinge.bonds[0]);
        });
        if (!whole) {
            dissolve(state, hinge);
            loose.insert(loose.end(), hinge.bonds.begin(), hinge.bonds.end());
        }
        return !whole;
    });
    loose.insert(loose.end(), breakage.opened.begin(), breakage.opened.end());
    std::sort(loose.begin(), loose.end());

    std::map<BodyPair, std::vector<std::uint32_t>> seams;
    for (const std::uint32_t bond : loose) {
        const auto [a, b] = bodiesOf(state, bond);
        if (graph.bonds[bond].yielded && state.bodies.activity[a] != Activity::removed &&
            state.bodies.activity[b] != Activity::removed) {
            seams[{a, b}].push_back(bond);
        }
    }
    for (const auto& [bodies, bonds] : seams) {
        for (std::vector<std::uint32_t>& crack : cracksAmong(state.model, bonds)) {
            makeHinge(state, bodies.first, std::move(crack));
        }
    }
}

void partBentHinges(State& state) {
    std::erase_if(state.hinges, [&](const Hinge& hinge) {
        const auto [a, b] = bodiesOf(state, hinge.bonds[0]);
        const bool parts = (state.isDue(a) || state.isDue(b)) &&
                           std::any_of(hinge.welds.begin(), hinge.welds.end(), [&](TieId id) {
                               const Weld& weld = state.ties.weld(id);
                               return weld.bent() > hinge.partingAngle || weld.slid() > hinge.partingSlip;
                           });
        if (parts) {
            dissolve(state, hinge);
            for (const std::uint32_t bond : hinge.bonds) {
                state.impacts.add(state.bonds.part(state.bodies, bond, state.clock.now()));
            }
        }
        return parts;
    });
}

void addHingeTouches(const State& state, const TieStep& weld, double step, std::vector<Touch>& touches) {
    const Hinge& hinge = *std::partition_point(state.hinges.begin(), state.hinges.end(),
                                               [&](const Hinge& each) { return each.welds[1] < weld.id; });
    const Grip& grip = state.ties[weld.id].a;
    const Vec3 place = state.ties.endOf(grip, state.clock.now()).place();
    const double share = 1 / static_cast<double>(hinge.bonds.size());
    const auto [first, second] = bodiesOf(state, hinge.bonds[0]);
    const std::array wholes{state.bodies.motion(first), state.bodies.motion(second)};
    for (const std::uint32_t index : hinge.bonds) {
        const Bond& bond = state.model.bonds[index];
        for (const auto& [piece, other] : {std::pair(bond.a, bond.b), std::pair(bond.b, bond.a)}) {
            const BodyId id = state.bodies.bodyOf(piece);
            if (state.bodies.rigid[id].members.size() == 1) {
                continue;
            }
            const Motion motion = motionOf(state.bodies.memberOf(piece), wholes[id == first ? 0 : 1]);
            const Quat turn = motion.orientation * conjugate(state.model.pieces[piece].orientation);
            const Vec3 center =
                motion.position + rotate(turn, bond.center - state.model.pieces[piece].position);
            const Vec3 normal = rotate(turn, piece == bond.a ? -bond.normal : bond.normal);
            const double part = id == state.ties.bodyOf(grip) ? share : -share;
            touches.push_back({.piece = piece,
                               .other = state.bodies.bodyOf(other),
                               .footprint = {place, center, normal, bond.area, 0, 0},
                               .impulse = weld.impulse * part,
                               .step = step,
                               .twist = weld.twist * part,
                               .hinge = hinge.welds[1]});
        }
    }
}

} // namespace rv::sim
