#include "dynamics/report/track_poses.hpp"

#include "core/parallel.hpp"
#include "dynamics/body/track_motion.hpp"

namespace rv {
namespace {

constexpr double fewestTurnSamples = 2;
constexpr double mostTurnSamples = 256;

/// Samples the track about once a radian, so that no whole turn is missed.
Vec3 turnAlong(const Track& track, double from, double to, const Motion& last) {
    const double samples = std::min(
        mostTurnSamples, std::max(fewestTurnSamples, std::ceil(length(last.angularVelocity) * (to - from))));
    Vec3 turn;
    Quat before = track.at(from).orientation;
    for (int sample = 1; sample < samples; ++sample) {
        const Quat after = track.at(from + (to - from) * sample / samples).orientation;
        turn += sim::turnBetween(before, after);
        before = after;
    }
    return turn + sim::turnBetween(before, last.orientation);
}

} // namespace

TrackPoses::TrackPoses(const Model& model) : model_(model) {
    for (std::uint32_t piece = 0; piece < model.bakedCount; ++piece) {
        if (model.pieces[piece].track) {
            pieces_.push_back(piece);
        }
    }
}

void TrackPoses::place(Poses& poses, double previous, double time) const {
    // A track holds still beyond its ends, so look back at the last frame and forward at the first.
    const sim::Side side = time > model_.timing.timeOf(0) ? sim::Side::before : sim::Side::after;
    parallelFor(pieces_.size(), 128, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t piece = pieces_[i];
            const Piece& given = model_.pieces[piece];
            const Track& track = *given.track;
            const double until = given.drive == Drive::keyframed ? time : std::min(time, given.releaseTime);
            poses.scale[piece] = track.at(until).scale;
            if (until < time) {
                continue; // It has been handed to the simulation.
            }
            const auto poseAt = [&track](double moment) {
                const Placement placement = track.at(moment);
                return Motion{placement.position, placement.orientation, {}, {}};
            };
            const Motion motion = sim::motionAlong(poseAt, time, side);
            setMotion(poses, piece, motion);
            poses.turn.set(piece, time > previous ? turnAlong(track, previous, time, motion) : Vec3{});
        }
    });
}

} // namespace rv
