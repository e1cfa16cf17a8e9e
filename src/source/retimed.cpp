#include "source/retimed.hpp"

#include <algorithm>

namespace rv {
namespace {

constexpr double quarterOfFrame = 0.25;

/// The simulated times, from `first` to `last` frame, that are shown after a later one.
std::vector<double> timesShownLate(const Timing& timing, double first, double last, double step) {
    std::vector<double> times;
    double latest = 0;
    for (double index = 0; first + index * step <= last; ++index) {
        const double time = timing.simulatedTimeOf(first + index * step);
        if (time < latest && (times.empty() || times.back() != time)) {
            times.push_back(time);
        }
        latest = std::max(latest, time);
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

Path scratchFolderOf(const PlayOptions& options) {
    std::error_code reason;
    Path folder =
        options.scratchFolder.empty() ? std::filesystem::temp_directory_path(reason) : options.scratchFolder;
    if (reason) {
        throw Error(Fault::resource, concat("retime runs backwards, which takes a scratch file, but the "
                                            "system has no folder for temporary files: ",
                                            reason.message()));
    }
    return folder;
}

} // namespace

RetimedMotion::RetimedMotion(const Model& model, PlayOptions options)
    : model_(model), options_(std::move(options)), end_(model.timing.simulatedEnd()) {
    startAt(0);
}

/// Starts the simulation from its beginning, for the frames from `frame` on.
void RetimedMotion::startAt(double frame) {
    simulator_.emplace(model_, options_.keepEvents);
    reached_ = 0;
    latest_ = nullptr;
    swept_ = Vec3Column(model_.bakedCount);
    wantedLater_ = timesShownLate(model_.timing, frame, std::max<double>(model_.timing.frames, 2 * frame),
                                  options_.looksBetween ? quarterOfFrame : 1);
    spool_.reset();
    if (!wantedLater_.empty()) {
        spool_.emplace(scratchFolderOf(options_));
    }
}

const Poses& RetimedMotion::next(const PoseObserver& between) {
    const double frame = given_++;
    if (between && frame > 0) {
        options_.looksBetween = true;
        for (int quarter = 1; quarter < 4; ++quarter) {
            between(show(frame - 1 + quarter * quarterOfFrame));
        }
    }
    show(frame);
    report();
    return poses_;
}

const Simulator& RetimedMotion::simulation() {
    // The map may have turned round between two frames.
    advanceTo(std::max(reached_, model_.timing.simulatedSpan(std::max(given_, 1U) - 1).latest));
    return *simulator_;
}

/// It goes a frame's length at a time, so that a keyframed spin is counted as well as at normal speed.
void RetimedMotion::advanceTo(double time) {
    const double longestStride = 1 / model_.timing.fps;
    while (latest_ == nullptr || reached_ < time) {
        double stop = time - reached_ < 1.001 * longestStride ? time : reached_ + longestStride;
        if (spool_ && spool_->size() < wantedLater_.size()) {
            stop = std::min(stop, wantedLater_[spool_->size()]);
        }
        latest_ = &simulator_->at(stop);
        reached_ = stop;
        for (std::size_t i = 0; i < latest_->count; ++i) {
            swept_.set(i, swept_[i] + latest_->turn[i]);
        }
        if (spool_ && spool_->size() < wantedLater_.size() && wantedLater_[spool_->size()] == stop) {
            poses_ = *latest_;
            poses_.turn = swept_;
            spool_->add(poses_);
        }
        report();
    }
}

/// Sets `poses_` to the simulation at a time that is still to come or was set aside, with `swept_` as its
/// turn.
void RetimedMotion::sample(double time) {
    if (time < reached_) {
        const auto kept = std::lower_bound(wantedLater_.begin(), wantedLater_.end(), time);
        spool_->read(static_cast<std::size_t>(kept - wantedLater_.begin()), poses_);
    } else {
        advanceTo(time);
        poses_ = *latest_;
        poses_.turn = swept_;
    }
}

const Poses& RetimedMotion::show(double frame) {
    const double time = model_.timing.simulatedTimeOf(frame);
    if (time < reached_ && !std::binary_search(wantedLater_.begin(), wantedLater_.end(), time)) {
        startAt(frame); // It was not foreseen: it lies past the baked frames, or between two.
    }
    sample(time);
    if (frame == 0) {
        sweptAtFrame_ = poses_.turn;
    }
    const double speed = model_.timing.speedAt(frame);
    const bool isWhole = frame == std::floor(frame);
    for (std::size_t i = 0; i < poses_.count; ++i) {
        const Vec3 swept = poses_.turn[i];
        poses_.turn.set(i, swept - sweptAtFrame_[i]);
        if (isWhole) {
            sweptAtFrame_.set(i, swept);
        }
        // Adding nought turns -0 into 0.
        poses_.velocity.set(i, poses_.velocity[i] * speed + Vec3{});
        poses_.angularVelocity.set(i, poses_.angularVelocity[i] * speed + Vec3{});
    }
    poses_.frame = frame;
    return poses_;
}

void RetimedMotion::report() const {
    if (options_.progress) {
        const double simulated = end_ > 0 ? reached_ / end_ : 1;
        options_.progress(std::min(1.0, (simulated + 1.0 * given_ / model_.timing.frames) / 2));
    }
}

} // namespace rv
