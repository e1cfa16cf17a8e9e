#include "scene/build/pieces.hpp"

#include "core/reserve.hpp"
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

/// What the parts that share a body's own `mass` would weigh in their materials.
double weightOfSharers(const Body& body, const Assembly& assembly) {
    double weight = 0;
    for (const Assembly::Part& part : assembly.parts) {
        if (const Body& keys = part.keys(body);
            keys.mass && !keys.options().eachPart.mass && keys.drive() != Drive::fixed) {
            weight += keys.substance.density * part.volume;
        }
    }
    return weight;
}

/// Also sets the constant load. `sharedWeight` is that of weightOfSharers, for a body with rules.
void setMass(Piece& piece, const Body& body, const Copy& copy, const Assembly::Element& element,
             double sharedWeight, const Random& random) {
    const BodyOptions& options = body.options();
    const EachPart& each = options.eachPart;
    const Assembly& assembly = *copy.shape.assembly;
    const MassProperties solid = stretched(element.mass, copy.shape.stretch);
    const auto shareOf = [&](bool ofPart) {
        return element.mass.volume / (ofPart ? assembly.parts[element.part].volume : assembly.volume);
    };
    piece.volume = solid.volume;
    if (!body.mass) {
        piece.mass = drawOr(body.density, body.substance.density, random, "density") * solid.volume;
    } else if (each.mass) {
        piece.mass = body.mass->draw(copy.random.branch("part").branch(element.part), "mass") * shareOf(true);
    } else {
        piece.mass =
            body.mass->draw(copy.random, "mass") *
            (sharedWeight > 0 ? body.substance.density * element.mass.volume / sharedWeight : shareOf(false));
    }
    piece.inertia = solid.inertia * (piece.mass / solid.volume);
    if (options.inertia) {
        const auto* moments = std::get_if<Ranged<Vec3>>(&*options.inertia);
        piece.inertia = moments != nullptr ? Mat3::diagonal(moments->draw(random, "inertia"))
                                           : std::get<Mat3>(*options.inertia);
    }
    piece.load = {options.force.draw(random, "force") * shareOf(each.force),
                  options.torque.draw(random, "torque") * shareOf(each.torque)};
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

void setPiece(Piece& piece, const Body& keys, const Copy& copy, std::size_t index, double sharedWeight) {
    const Assembly& assembly = *copy.shape.assembly;
    const Assembly::Element& element = assembly.elements[index];
    const Random random = copy.random.branch(index);
    piece.shape = element.shape;
    piece.stretch = copy.shape.stretch;
    piece.drive = keys.drive();
    setMass(piece, keys, copy, element, sharedWeight, random);
    setPlace(piece, keys, copy, element);
    setTraits(piece, keys, random);
    if (piece.drive == Drive::simulated && !piece.track) {
        const Vec3 pivot =
            keys.options().eachPart.spin ? assembly.parts[element.part].center : assembly.center;
        setVelocity(piece, keys, copy, multiplyEach(element.mass.center - pivot, piece.stretch), random);
        piece.asleep = keys.options().asleep;
    }
    if (piece.drive == Drive::simulated) {
        piece.releaseTime = keys.options().release.time.draw(random, "release");
    }
}

} // namespace

void PieceMaker::add(const Body& body, std::uint32_t index, std::span<const Copy> copies, bool baked) {
    const double sharedWeight = body.options().ruled ? weightOfSharers(body, *copies[0].shape.assembly) : 0;
    reserveMore(model_.pieces, copies.size() * copies[0].shape.assembly->elements.size());
    std::uint32_t number = 0;
    for (const Copy& copy : copies) {
        const Assembly& assembly = *copy.shape.assembly;
        const bool alone = copies.size() == 1 && assembly.elements.size() == 1;
        for (std::size_t i = 0; i < assembly.elements.size(); ++i, ++number) {
            const Assembly::Element& element = assembly.elements[i];
            const Assembly::Part& part = assembly.parts[element.part];
            const Body& keys = part.keys(body);
            if (keys.isBaked() != baked) {
                continue;
            }
            solids_ += i == 0 || assembly.elements[i - 1].part != element.part ? 1 : 0;
            sources_.push_back({&keys, &assembly, number});
            Piece& piece = model_.pieces.emplace_back();
            piece.body = index;
            piece.solid = solids_ - 1;
            piece.origin = originOf(part.node, keys.material);
            if (!element.name.empty()) {
                piece.name = element.name;
            } else if (!body.name.empty()) {
                piece.name = alone ? body.name : concat(body.name, '_', number);
            }
            setPiece(piece, keys, copy, i, sharedWeight);
        }
    }
}

std::uint32_t PieceMaker::originOf(const std::string& node, const std::string& material) {
    const auto [entry, isNew] =
        origins_.try_emplace({node, material}, static_cast<std::uint32_t>(origins_.size()));
    if (isNew) {
        model_.origins.push_back({node, material});
    }
    return entry->second;
}

} // namespace rv::scene
