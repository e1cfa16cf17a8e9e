#include "dynamics/simulator.hpp"

#include "dynamics/debris/debris.hpp"
#include "dynamics/report/advice.hpp"
#include "dynamics/report/glimpses.hpp"
#include "dynamics/report/lives.hpp"
#include "dynamics/report/stragglers.hpp"
#include "dynamics/report/track_poses.hpp"
#include "dynamics/standing.hpp"

#include <algorithm>
#include <array>

namespace rv {
namespace {

constexpr std::array<double, 3> quarterPoints{0.25, 0.5, 0.75};

/// `change` may be `total`.
void subtract(const AlignedVector<double>& total, AlignedVector<double>& before, bool keep,
              AlignedVector<double>& change) {
    for (std::size_t i = 0; i < total.size(); ++i) {
        const double now = total[i];
        change[i] = now - before[i];
        before[i] = keep ? now : before[i];
    }
}

/// Whether the pieces to be shown are just the solver's bodies, with nothing laid over their motion.
bool showsBareBodies(const Model& model) {
    return model.bakedCount == model.pieces.size() && model.bonds.empty() && !model.kill &&
           std::none_of(model.pieces.begin(), model.pieces.end(),
                        [](const Piece& piece) { return piece.track || piece.life; });
}

void paint(const Model& model, Poses& poses) {
    poses.keepsColors = true;
    for (std::size_t piece = 0; piece < poses.count; ++piece) {
        poses.color[piece] = model.pieces[piece].color;
        poses.keepsColors = poses.keepsColors && !model.pieces[piece].life;
    }
}

} // namespace

/// Frames are samples of a world that keeps its own time.
class Simulator::Run {
public:
    Run(const Model& model, bool keepEvents)
        : whole_(model), bare_(model.debris.empty() ? std::nullopt : std::optional(sim::withoutBits(model))),
          model_(bare_ ? *bare_ : model), keepEvents_(keepEvents), world_(model_, keepEvents || bare_),
          tracks_(model_), lives_(world_), poses_(model_.bakedCount), turnSoFar_(model_.bakedCount),
          firstShown_(model.timing.simulatedSpan(model.timing.frames).earliest),
          showsBareBodies_(showsBareBodies(model_)) {
        paint(model_, poses_);
        if (showsBareBodies_) {
            paint(model_, motions().poses());
        }
        if (bare_) {
            debris_.emplace(model, world_.state());
        }
    }

    const Poses& next(const PoseObserver& between) {
        const double frame = given_++;
        if (frame == 0 && model_.timing.startFrame > 0) {
            lookAtFrame(-1, true); // So that the first frame has its turn.
        }
        for (const double share : quarterPoints) {
            if (between && frame > 0) {
                between(lookAtFrame(frame - 1 + share, false));
            }
        }
        stillness_.see(lookAtFrame(frame, true));
        return *shown_;
    }

    const Poses& at(double time) {
        look(time, true);
        if (time >= firstShown_) {
            stillness_.see(*shown_);
        }
        return *shown_;
    }

    const History& history() const {
        return debris_ ? debris_->history(keepEvents_) : world_.state().history;
    }

    Glimpse glimpseAt(double time) { return glimpseOf(world_, at(time), time); }

    const StageTimes& stageTimes() const { return world_.stageTimes(); }

    Warnings warnings() const {
        Warnings warnings;
        warnOfDeepOverlaps(model_, world_.state().narrowPhase.deepOverlaps(), warnings);
        warnOfCoarseSteps(model_, warnings);
        warnOfEndlessFalls(whole_, *shown_, warnings);
        stragglers_.warn(whole_, warnings);
        if (stillness_.nothingMoved()) {
            warnings.emplace_back(
                "nothing moves in the baked frames; give a body a velocity, a fall or a force, and "
                "check start_frame and the times of releases and forces");
        }
        if (world_.state().bonds.anyGaveWay()) { // Only then is it worth settling the model once more.
            warnOfWeakBodies(measureStanding(model_), warnings);
        }
        warnOfUnbrokenBodies(history(), warnings);
        return warnings;
    }

private:
    FlightBatch& motions() { return world_.state().bodies.motions; }

    /// `frame` is negative before the first baked one.
    const Poses& lookAtFrame(double frame, bool isWhole) {
        look(model_.timing.timeOf(frame), isWhole);
        shown_->frame = frame;
        return *shown_;
    }

    /// Simulates up to `time`. The next turn is counted from here if this `isWhole`.
    void look(double time, bool isWhole) {
        world_.advanceTo(time, [this](double began) { afterTick(began); });
        // In free flight, copying the poses would take half as long as working them out.
        const bool inPlace = showsBareBodies_ && world_.isBetweenTicks();
        Poses& poses = inPlace ? motions().poses() : poses_;
        if (!inPlace) {
            world_.sample(time, poses);
        }
        const Vec3Column& turns = inPlace ? motions().turns() : poses.turn;
        subtract(turns.x, turnSoFar_.x, isWhole, poses.turn.x);
        subtract(turns.y, turnSoFar_.y, isWhole, poses.turn.y);
        subtract(turns.z, turnSoFar_.z, isWhole, poses.turn.z);
        tracks_.place(poses, lastFrameTime_, time);
        lives_.dress(poses, time);
        lastFrameTime_ = isWhole ? time : lastFrameTime_;
        shown_ = debris_ ? &debris_->addTo(poses, time, isWhole) : &poses;
    }

    void afterTick(double began) {
        lives_.watch(began, world_.state().clock.now());
        if (debris_) {
            debris_->planTick();
        }
        stragglers_.watch(world_.state(), debris_ ? &*debris_ : nullptr);
    }

    const Model& whole_;
    std::optional<Model> bare_; ///< The same without its debris, if it has any.
    const Model& model_;        ///< Whichever of the two the solver sees.
    bool keepEvents_;
    sim::World world_;
    TrackPoses tracks_;
    Lives lives_;
    Poses poses_;
    std::optional<sim::Debris> debris_;
    Poses* shown_ = &poses_; ///< With the debris.
    Stragglers stragglers_;
    Vec3Column turnSoFar_;     ///< By the last whole frame ...
    double lastFrameTime_ = 0; ///< ... whose time this is (s).
    double firstShown_;        ///< s. What moves before it is not seen to.
    bool showsBareBodies_;
    StillnessWatch stillness_;
    std::uint32_t given_ = 0; ///< Frames so far.
};

Simulator::Simulator(const Model& model, bool keepEvents) {
    checkWork(model);
    run_ = std::make_unique<Run>(model, keepEvents);
}

Simulator::~Simulator() = default;

const Poses& Simulator::next(const PoseObserver& between) {
    return run_->next(between);
}

const Poses& Simulator::at(double time) {
    return run_->at(time);
}

Glimpse Simulator::glimpseAt(double time) {
    return run_->glimpseAt(time);
}

const History& Simulator::history() const {
    return run_->history();
}

const StageTimes& Simulator::stageTimes() const {
    return run_->stageTimes();
}

Warnings Simulator::warnings() const {
    return run_->warnings();
}

} // namespace rv
