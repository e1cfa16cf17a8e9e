#include "scene/build/pieces.hpp"

#include "scene/build/tracks.hpp"

namespace rv::scene {
namespace {

double drawOr(const std::optional<Ranged<double>>& stated, double fallback, const Random& random,
              std::string_view purpose) {
    return stated ? stated->draw(random, purpose) : fallback;
}

Color drawColor(const Palette& palette, const Random& random) {
    if (!palette.picks.empty()) {
        return palette.picks[random.branch("color").bits() % palette.picks.size()];
    }
    if (palette.min == palette.max) {
        return palette.min;
    }
    const auto share = static_cast<float>(random.branch("color").uniform());
    const auto blend = [&](float Color::*part) {
        return palette.min.*part + (palette.max.*part - palette.min.*part) * share;
    };
    return {blend(&Color::r), blend(&Color::g), blend(&Color::b), blend(&Color::a)};
}

/// Also sets the constant load, which pieces share as they do a stated mass.
void setMass(Piece& piece, const Body& body, const Copy& copy, const MassProperties& unit,
             const Random& random) {
    const BodyOptions& options = body.options();
    const MassProperties solid = stretched(unit, copy.shape.stretch);
    const double share = unit.volume / copy.shape.assembly->volume;
    piece.volume = solid.volume;
    piece.mass = body.mass ? body.mass->draw(copy.random, "mass") * share
                           : drawOr(body.density, body.substance.density, random, "density") * solid.volume;
    piece.inertia = solid.inertia * (piece.mass / solid.volume);
    if (options.inertia) {
        const auto* moments = std::get_if<Ranged<Vec3>>(&*options.inertia);
        piece.inertia = moments != nullptr ? Mat3::diagonal(moments->draw(random, "inertia"))
                                           : std::get<Mat3>(*options.inertia);
    }
    piece.load = {options.force.draw(random, "force") * share, options.torque.draw(random, "torque") * share};
}

/// Shards and parts move with their copy as one rigid body. Loose ones add their own draws to that.
void setVelocity(Piece& piece, const Body& body, const Copy& copy, Vec3 arm, const Random& pieceRandom) {
    const bool rigid = body.options().bonds.has_value();
    const Random& random = rigid ? copy.random : pieceRandom;
    const auto inWorld = [&](Vec3 spin) {
        return body.spinsInOwnAxes ? rotate(copy.orientation, spin) : spin;
    };
    piece.angularVelocity = inWorld(body.angularVelocity.draw(random, "spin"));
    const Vec3 sharedSpin = rigid ? piece.angularVelocity : inWorld(body.angularVelocity.middle());
    piece.velocity =
        body.velocity.draw(random, "velocity") + cross(sharedSpin, rotate(copy.orientation, arm));
}

void setPlace(Piece& piece, const Body& body, const Copy& copy, const Assembly::Element& element) {
    const Vec3 center = multiplyEach(element.mass.center, copy.shape.stretch);
    const Placement own{copy.position, copy.orientation};
    const BodyOptions& options = body.options();
    const Vec3 shift = copy.position - body.position.middle();
    if (element.track && options.keyframes) {
        piece.track = carriedTrack(keyframeTrack(options.keyframes, own, shift, {}),
                                   placedTrack({.scale = copy.shape.stretch.x}, element.track, center));
    } else if (element.track) {
        piece.track =
            placedTrack({own.position, own.orientation, copy.shape.stretch.x}, element.track, center);
    } else if (options.keyframes) {
        piece.track = keyframeTrack(options.keyframes, own, shift, center);
    }
    const Placement start = piece.track ? piece.track->at(0) : Placement{own * center, own.orientation};
    piece.position = start.position;
    piece.orientation = start.orientation;
}

void setTraits(Piece& piece, const Body& body, const Random& random) {
    const BodyOptions& options = body.options();
    const Surface& surface = body.substance.surface;
    piece.color = drawColor(body.color, random);
    piece.surface = {drawOr(body.friction, surface.friction, random, "friction"),
                     drawOr(body.restitution, surface.restitution, random, "restitution"),
                     drawOr(body.rollingResistance, surface.rollingResistance, random, "rolling")};
    piece.drag = options.drag.draw(random, "drag");
    piece.spinDrag = options.spinDrag.draw(random, "spin drag");
    piece.linearDamping = options.linearDamping.draw(random, "damping");
    piece.angularDamping = options.angularDamping.draw(random, "spin damping");
    piece.groups = options.groups;
    piece.collidesWith = options.collidesWith;
    if (options.life) {
        piece.life = {options.life, &options.life->life};
        piece.lifeDelay = options.life->delay.draw(random, "life");
    }
}

} // namespace

void addPieces(const Body& body, std::uint32_t index, std::span<const Copy> copies,
               std::vector<Piece>& pieces) {
    const std::size_t first = pieces.size();
    for (const Copy& copy : copies) {
        const Assembly& assembly = *copy.shape.assembly;
        const bool alone = copies.size() == 1 && assembly.elements.size() == 1;
        for (std::size_t i = 0; i < assembly.elements.size(); ++i) {
            const Assembly::Element& element = assembly.elements[i];
            const Random random = copy.random.branch(i);
            Piece& piece = pieces.emplace_back();
            piece.body = index;
            if (!element.name.empty()) {
                piece.name = element.name;
            } else if (!body.name.empty()) {
                piece.name = alone ? body.name : concat(body.name, '_', pieces.size() - 1 - first);
            }
            piece.shape = element.shape;
            piece.stretch = copy.shape.stretch;
            piece.drive = body.drive();
            setMass(piece, body, copy, element.mass, random);
            setPlace(piece, body, copy, element);
            setTraits(piece, body, random);
            if (piece.drive == Drive::simulated && !piece.track) {
                setVelocity(piece, body, copy,
                            multiplyEach(element.mass.center - assembly.center, piece.stretch), random);
                piece.asleep = body.options().asleep;
            }
            if (piece.drive == Drive::simulated) {
                piece.releaseTime = body.options().release.time.draw(random, "release");
            }
        }
    }
}

} // namespace rv::scene
