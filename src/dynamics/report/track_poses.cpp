#include "dynamics/report/track_poses.hpp"

#include "core/parallel.hpp"
#include "dynamics/body/track_motion.hpp"
#include "geometry/disjoint_sets.hpp"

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
    // A cluster follows its track until the last of its pieces is released.
    DisjointSets clusters(model.pieces.size());
    for (const Bond& bond : model.bonds) {
        clusters.join(bond.a, bond.b);
    }
    std::vector<double> releases(model.pieces.size());
    for (std::uint32_t piece = 0; piece < model.pieces.size(); ++piece) {
        double& release = releases[clusters.find(piece)];
        release = std::max(release, model.pieces[piece].releaseTime);
    }
    for (std::uint32_t piece = 0; piece < model.bakedCount; ++piece) {
        if (model.pieces[piece].track) {
            pieces_.push_back({piece, model.pieces[piece].drive == Drive::keyframed
                                          ? infinity
                                          : releases[clusters.find(piece)]});
        }
    }
}

void TrackPoses::place(Poses& poses, double previous, double time) const {
    // A track holds still beyond its ends, so look back at the last frame and forward at the first.
    const sim::Side side = time > model_.timing.timeOf(0) ? sim::Side::before : sim::Side::after;
    parallelFor(pieces_.size(), 128, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto [piece, release] = pieces_[i];
            const Track& track = *model_.pieces[piece].track;
            const double until = std::min(time, release);
            poses.scale[piece] = track.at(until).scale;
            if (until < time && until <= previous) {
                continue; // It has been handed to the simulation.
            }
            const auto poseAt = [&track](double moment) {
                const Placement placement = track.at(moment);
                return Motion{placement.position, placement.orientation, {}, {}};
            };
            const Motion motion = sim::motionAlong(poseAt, until, side);
            const Vec3 turn = until > previous ? turnAlong(track, previous, until, motion) : Vec3{};
            if (until < time) {
                poses.turn.set(piece, poses.turn[piece] + turn);
            } else {
                setMotion(poses, piece, motion);
                poses.turn.set(piece, turn);
            }
        }
    });
}

} // namespace rv
