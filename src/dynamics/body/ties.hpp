// The joints and welds of a simulation. A tie is either.
//
// A tie holds two pieces, whichever bodies those are part of. It does nothing while they are part of one.
#pragma once

#include "dynamics/body/bodies.hpp"
#include "dynamics/collision/exemptions.hpp"
#include "joints/law.hpp"

#include <array>

namespace rv::sim {

/// The model's joints come first, under their own numbers, then the welds as they are made. No number is used
/// twice, so the order of an island's ties owes nothing to any other island.
using TieId = std::uint32_t;

/// Where a tie holds a piece, from its centre of mass and in its axes. The world is the ground's piece.
struct Grip {
    std::uint32_t piece = 0;
    Vec3 point;
    Quat axes;
};

struct Tie {
    Grip a, b;
    bool holds = true;
};

/// What a joint keeps from step to step.
struct JointState {
    std::array<double, JointLaw::mostRows> forces{}; ///< Of each row, in the last substep.
    Vec3 load;                                       ///< N on A, averaged over tuning::Joints::jerkTime.
    double memory = 0;                               ///< See JointLaw.
};

/// Rigid below its limits. At either it gives way, goes on carrying that much, and does not spring back.
struct Weld {
    double greatestForce = 0;  ///< N
    double greatestTorque = 0; ///< N m
    Load load;                 ///< On A, about the weld's place and in world axes, in the last substep.
    Vec3 slip;                 ///< m that A has slid for good, in the axes of B's grip ...
    Quat bend;                 ///< ... and how it has turned.

    /// m and rad from how it was made.
    double slid() const { return length(slip); }
    double bent() const;
};

/// One end of a tie, on its body as that stands now.
struct TieEnd {
    Motion body;
    Vec3 arm;  ///< From the body's centre of mass, in the body's axes.
    Quat axes; ///< From the tie's axes to the body's.

    Vec3 place() const { return body.position + rotate(body.orientation, arm); }
    Vec3 velocity() const {
        return body.velocity + cross(body.angularVelocity, rotate(body.orientation, arm));
    }
    Quat orientation() const { return body.orientation * axes; }
};

class Ties {
public:
    /// Both must outlive this.
    Ties(const Model& model, const Bodies& bodies);

    /// Those that no longer hold count too.
    TieId count() const { return static_cast<TieId>(ties_.size()); }
    const Tie& operator[](TieId id) const { return ties_[id]; }
    bool isJoint(TieId id) const { return id < joints_.size(); }
    JointState& joint(TieId id) { return joints_[id]; }
    const JointState& joint(TieId id) const { return joints_[id]; }
    Weld& weld(TieId id) { return welds_[id - joints_.size()]; }
    const Weld& weld(TieId id) const { return welds_[id - joints_.size()]; }

    /// Of a joint, the two bodies, unless it asks to collide. Of a weld, the two pieces.
    const Exemptions& exemptions() const { return exemptions_; }

    BodyId bodyOf(const Grip& grip) const { return isWorld(grip) ? grip.piece : bodies_.bodyOf(grip.piece); }
    /// The body stands as at the start of its step, or if it is keyframed as at `time`, with no velocity.
    TieEnd endOf(const Grip& grip, double time) const;

    /// Calls `visit(id)` for each tie that holds a piece of a body: twice if it holds two.
    template <typename Visit>
    void forEachOn(BodyId body, Visit visit) const {
        for (std::size_t i = 0; !ties_.empty() && i < bodies_.rigid[body].members.size(); ++i) {
            for (const TieId id : onPiece_[bodies_.rigid[body].members[i].piece]) {
                if (ties_[id].holds) {
                    visit(id);
                }
            }
        }
    }
    bool anyOn(BodyId body) const {
        bool any = false;
        forEachOn(body, [&any](TieId) { any = true; });
        return any;
    }

    /// These change nothing but the ties. The stages use those of step/ties.hpp, which also wake the bodies.
    TieId addWeld(std::uint32_t a, std::uint32_t b, Vec3 placeAtStart, const Weld& weld);
    void remove(TieId id);
    PairSet& exemptPieces() { return exemptions_.pieces; }
    /// Call it for each part of a body that was split.
    void follow(BodyId part);

private:
    bool isWorld(const Grip& grip) const { return grip.piece == bodies_.ground(); }
    Grip gripOn(std::uint32_t piece, Vec3 placeAtStart, Quat axes) const;
    void add(const Tie& tie);
    void exemptBodiesOf(TieId id);

    const Model& model_;
    const Bodies& bodies_;
    std::vector<Tie> ties_;
    std::vector<JointState> joints_;
    std::vector<Weld> welds_;
    std::vector<std::vector<TieId>> onPiece_; ///< Empty until there is a tie.
    Exemptions exemptions_;
    /// For each joint, its entry among the exempt bodies.
    std::vector<std::optional<std::pair<BodyId, BodyId>>> exempt_;
};

} // namespace rv::sim
