#include "dynamics/report/glimpses.hpp"

namespace rv {
namespace {

Glimpse::Doing doingOf(const sim::Bodies& bodies, std::size_t piece) {
    switch (bodies.activity[bodies.bodyOf(static_cast<std::uint32_t>(piece))]) {
    case sim::Activity::awake:
        return Glimpse::Doing::moving;
    case sim::Activity::asleep:
        return Glimpse::Doing::asleep;
    case sim::Activity::held:
        return Glimpse::Doing::held;
    case sim::Activity::fixed:
        return Glimpse::Doing::fixed;
    case sim::Activity::keyframed:
        return Glimpse::Doing::keyframed;
    case sim::Activity::removed:
        break;
    }
    return Glimpse::Doing::gone;
}

Glimpse::OfPiece glimpseOfPose(const Poses& poses, std::size_t piece) {
    return {poses.position[piece], poses.orientation[piece], poses.scale[piece],
            length(poses.velocity[piece])};
}

} // namespace

Glimpse glimpseOf(sim::World& world, const Poses& baked, double time) {
    const sim::State& state = world.state();
    const Model& model = state.model;
    Glimpse glimpse;
    for (std::size_t piece = 0; piece < baked.count; ++piece) {
        Glimpse::OfPiece& seen = glimpse.pieces.emplace_back(glimpseOfPose(baked, piece));
        const Glimpse::Doing ofBit = seen.speed > 0 ? Glimpse::Doing::moving : Glimpse::Doing::asleep;
        seen.doing = piece < model.bakedCount ? doingOf(state.bodies, piece) : ofBit;
    }

    Poses all(model.pieces.size());
    world.sample(time, all);
    for (std::size_t piece = model.bakedCount; piece < all.count; ++piece) {
        Glimpse::OfPiece& seen = glimpse.pieces.emplace_back(glimpseOfPose(all, piece));
        seen.doing = doingOf(state.bodies, piece);
        if (const Piece& given = model.pieces[piece];
            given.track && (given.drive == Drive::keyframed || time <= given.releaseTime)) {
            const Placement placement = given.track->at(time);
            seen.position = placement.position;
            seen.orientation = placement.orientation;
            seen.scale = placement.scale;
        }
    }

    for (const sim::BondState& bond : state.bonds.graph().bonds) {
        glimpse.bonds.push_back({bond.peakShare, bond.broken && !bond.yielded});
    }
    return glimpse;
}

} // namespace rv
