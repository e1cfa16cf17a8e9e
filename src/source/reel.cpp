#include "source/reel.hpp"

#include "core/limits.hpp"

#include <algorithm>

namespace rv {
namespace {

/// An event is listed each time that the frames go through it.
std::vector<Event> playedEvents(const std::vector<Event>& events, const Timing& timing, double lastFrame) {
    std::vector<Event> played;
    for (Event event : events) {
        for (const Passing passing : timing.passingsOf(event.time, lastFrame)) {
            event.time = passing.played;
            played.push_back(event);
        }
        if (played.size() > limits::playedEvents) {
            throw Error(Fault::input,
                        concat("retime plays more than the limit of ", limits::playedEvents,
                               " events; let it turn round less often, or leave out output.events"));
        }
    }
    std::stable_sort(played.begin(), played.end(),
                     [](const Event& a, const Event& b) { return a.time < b.time; });
    return played;
}

History playedHistory(History history, const Timing& timing, double lastFrame) {
    history.events = playedEvents(history.events, timing, lastFrame);
    const TimeSpan shown = timing.simulatedSpan(lastFrame);
    for (double& time : history.firstImpactTime) {
        if (time < shown.earliest || time > shown.latest) {
            time = time < shown.earliest ? timing.timeOf(0) : infinity;
        } else {
            time = timing.passingsOf(time, lastFrame).front().played;
        }
    }
    return history;
}

} // namespace

Reel::Reel(Takes takes, bool closesLoops, PlayOptions options)
    : takes_(std::move(takes)), closesLoops_(closesLoops), options_(std::move(options)),
      histories_(takes_.models.size()) {
    // No take is simulated only for a later one to be refused.
    for (take_ = 0; takes_.models.size() > 1 && take_ < takes_.models.size(); ++take_) {
        withVariantInErrors(takes_, take_, [this] { checkWork(*takes_.models[take_]); });
    }
    startTake(0);
}

void Reel::startTake(std::size_t take) {
    take_ = take;
    given_ = 0;
    plain_.reset();
    retimed_.reset();
    const Model& model = *takes_.models[take];
    if (model.timing.retime.empty()) {
        plain_.emplace(model, options_.keepEvents);
    } else {
        PlayOptions options = options_;
        options.progress = [this](double share) { report(share); };
        retimed_.emplace(model, std::move(options));
    }
}

const Poses& Reel::next(const PoseObserver& between) {
    const auto length = [this] { return takes_.timeline.takes[take_].count() + (closesLoops_ ? 1 : 0); };
    if (given_ == length() && take_ + 1 < takes_.models.size()) {
        startTake(take_ + 1);
    }
    return *withVariantInErrors(takes_, take_, [&] {
        const Poses& poses = numbered(advance(between));
        if (++given_ == length()) {
            endTake();
        }
        return &poses;
    });
}

void Reel::close() {
    plain_.reset();
    retimed_.reset();
    renumbered_ = Poses();
}

const Poses& Reel::advance(const PoseObserver& between) {
    PoseObserver observer;
    if (between) {
        observer = [&](const Poses& poses) { between(numbered(poses)); };
    }
    if (retimed_) {
        return retimed_->next(observer);
    }
    const Poses& poses = plain_->next(observer);
    report(std::min(1.0, (poses.frame + 1) / takes_.timeline.takes[take_].count()));
    return poses;
}

const Poses& Reel::numbered(const Poses& poses) {
    if (take_ == 0) {
        return poses;
    }
    renumbered_ = poses;
    renumbered_.frame += takes_.timeline.takes[take_].first;
    return renumbered_;
}

void Reel::endTake() {
    const Simulator& simulation = retimed_ ? retimed_->simulation() : *plain_;
    const Timing& timing = takes_.models[take_]->timing;
    histories_[take_] =
        retimed_ ? playedHistory(simulation.history(), timing, given_ - 1.0) : simulation.history();
    for (const std::string& warning : simulation.warnings()) {
        warnings_.push_back(withVariant(takes_, take_, warning));
    }
    for (std::size_t stage = 0; stage < stageTimes_.size(); ++stage) {
        stageTimes_[stage] += simulation.stageTimes()[stage];
    }
}

void Reel::report(double shareOfTake) const {
    if (options_.progress) {
        const FrameRange take = takes_.timeline.takes[take_];
        options_.progress((take.first + shareOfTake * take.count()) / takes_.timeline.frames());
    }
}

} // namespace rv
