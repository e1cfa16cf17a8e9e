#include "dynamics/body/ties.hpp"

#include "core/rotation.hpp"

#include <cassert>
#include <utility>

namespace rv::sim {

double Weld::bent() const {
    return angleBetween({}, bend);
}

Ties::Ties(const Model& model, const Bodies& bodies)
    : model_(model), bodies_(bodies), joints_(model.joints.size()), exempt_(model.joints.size()) {
    for (const Joint& joint : model.joints) {
        add({gripOn(joint.a, joint.onA, joint.axes), gripOn(joint.b, joint.onB, joint.axes)});
        exemptBodiesOf(count() - 1);
    }
}

Grip Ties::gripOn(std::uint32_t piece, Vec3 placeAtStart, Quat axes) const {
    if (piece == Joint::world) {
        return {bodies_.ground(), placeAtStart, axes};
    }
    const Piece& held = model_.pieces[piece];
    return {piece, unrotate(held.orientation, placeAtStart - held.position),
            conjugate(held.orientation) * axes};
}

TieEnd Ties::endOf(const Grip& grip, double time) const {
    if (isWorld(grip)) {
        return {{}, grip.point, grip.axes};
    }
    const BodyId id = bodyOf(grip);
    const Member& member = bodies_.memberOf(grip.piece);
    return {bodies_.activity[id] == Activity::keyframed ? bodies_.poseOnTrack(id, time) : bodies_.motion(id),
            member.offset + rotate(member.orientation, grip.point), member.orientation * grip.axes};
}

void Ties::add(const Tie& tie) {
    onPiece_.resize(bodies_.ground());
    for (const Grip& grip : {tie.a, tie.b}) {
        if (!isWorld(grip)) {
            onPiece_[grip.piece].push_back(count());
        }
    }
    ties_.push_back(tie);
}

TieId Ties::addWeld(std::uint32_t a, std::uint32_t b, Vec3 placeAtStart, const Weld& weld) {
    add({gripOn(a, placeAtStart, {}), gripOn(b, placeAtStart, {})});
    welds_.push_back(weld);
    if (b != Joint::world) {
        exemptions_.pieces.add(a, b);
    }
    return count() - 1;
}

void Ties::remove(TieId id) {
    Tie& tie = ties_[id];
    assert(tie.holds);
    tie.holds = false;
    if (isJoint(id)) {
        exemptBodiesOf(id);
    } else if (!isWorld(tie.b)) {
        exemptions_.pieces.remove(tie.a.piece, tie.b.piece);
    }
}

void Ties::follow(BodyId part) {
    forEachOn(part, [this](TieId id) {
        if (isJoint(id)) {
            exemptBodiesOf(id);
        }
    });
}

void Ties::exemptBodiesOf(TieId id) {
    const Tie& tie = ties_[id];
    std::optional<std::pair<BodyId, BodyId>> wanted;
    if (tie.holds && !model_.joints[id].collide && !isWorld(tie.b) && bodyOf(tie.a) != bodyOf(tie.b)) {
        wanted.emplace(bodyOf(tie.a), bodyOf(tie.b));
    }
    if (wanted == exempt_[id]) {
        return;
    }
    if (const auto before = std::exchange(exempt_[id], wanted)) {
        exemptions_.bodies.remove(before->first, before->second);
    }
    if (wanted) {
        exemptions_.bodies.add(wanted->first, wanted->second);
    }
}

} // namespace rv::sim
