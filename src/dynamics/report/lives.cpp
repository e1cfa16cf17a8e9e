#include "dynamics/report/lives.hpp"

#include "dynamics/body/track_motion.hpp"
#include "dynamics/report/life_curves.hpp"

namespace rv {
namespace {

constexpr double restSpeed = 0.005; ///< m/s
constexpr double restSpin = 0.02;   ///< rad/s

bool isSlow(const Motion& motion) {
    return length(motion.velocity) < restSpeed && length(motion.angularVelocity) < restSpin;
}

} // namespace

Lives::Lives(sim::World& world) : model_(world.state().model), world_(world) {
    const bool killShrinks = model_.kill && model_.kill->shrink;
    for (std::uint32_t index = 0; index < model_.bakedCount; ++index) {
        const Piece& piece = model_.pieces[index];
        if (piece.life || killShrinks) {
            const bool runs = piece.life && piece.life->clock == Life::Clock::scene;
            living_.push_back({index, runs ? 0 : infinity, motionAt(index, 0)});
        }
    }
}

Motion Lives::motionAt(std::uint32_t piece, double time) const {
    const sim::Bodies& bodies = world_.state().bodies;
    const sim::BodyId id = bodies.bodyOf(piece);
    if (bodies.activity[id] != sim::Activity::keyframed) {
        return bodies.pieceMotion(piece);
    }
    return sim::motionAlong([&](double moment) { return bodies.poseOnTrack(id, moment); }, time,
                            sim::Side::before);
}

void Lives::startClock(Living& living, const Motion& now, double previous, double time) const {
    const Piece& piece = model_.pieces[living.piece];
    // Speed, not position, since a prop that only settles onto the ground has not begun to move.
    const bool slow = isSlow(now) && isSlow(living.last);
    switch (piece.life->clock) {
    case Life::Clock::firstMove:
        living.clockStart = slow ? infinity : std::clamp(piece.releaseTime, previous, time);
        break;
    case Life::Clock::firstImpact:
        living.clockStart = world_.state().history.firstImpactTime[living.piece];
        break;
    case Life::Clock::rest:
        living.clockStart = living.hasMoved && slow ? time : infinity;
        break;
    case Life::Clock::scene:
        break;
    }
    living.hasMoved = living.hasMoved || !slow;
    living.last = now;
}

double Lives::ageOf(const Living& living, double time) const {
    return time - living.clockStart - model_.pieces[living.piece].lifeDelay;
}

void Lives::watch(double previous, double time) {
    for (Living& living : living_) {
        const Life* life = model_.pieces[living.piece].life.get();
        if (life == nullptr) {
            continue;
        }
        if (living.clockStart == infinity) {
            startClock(living, motionAt(living.piece, time), previous, time);
        }
        if (!living.hasVanished && !life->scale.empty() && life->scale.back().second == 0 &&
            ageOf(living, time) >= life->scale.back().first) {
            living.hasVanished = true;
            world_.vanish(living.piece);
        }
    }
}

void Lives::dress(Poses& poses, double time) const {
    const bool killShrinks = model_.kill && model_.kill->shrink;
    for (const Living& living : living_) {
        const Piece& piece = model_.pieces[living.piece];
        double scale = piece.track ? poses.scale[living.piece] : 1;
        if (piece.life) {
            scale *= scaleAtAge(*piece.life, ageOf(living, time));
            poses.color[living.piece] = colorAtAge(*piece.life, piece.color, ageOf(living, time));
        }
        if (killShrinks) {
            scale *= scaleAfterKill(time - world_.state().stopTimes[living.piece]);
        }
        poses.scale[living.piece] = scale;
    }
}

} // namespace rv
