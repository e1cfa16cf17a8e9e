// Plays a simulation through the map of `retime`.
//
// A simulation only runs forwards. The moments that will be wanted after it has gone by them are known from
// the map, so it sets those aside in a scratch file as it passes, and runs once however the map turns.
#pragma once

#include "dynamics/simulator.hpp"
#include "source/pose_spool.hpp"

#include <optional>

namespace rv {

struct PlayOptions {
    bool keepEvents = false;
    bool looksBetween = false; ///< Says that `next` will be given an observer, which spares a second run.
    Path scratchFolder;        ///< By default the system's.
    /// Told the share of the work that is done. It may throw, to stop the work.
    std::function<void(double)> progress;
};

/// Velocities are in played time, so they are 0 in a hold and reversed where the map runs backwards.
class RetimedMotion : public PoseSource {
public:
    /// The model must outlive this.
    RetimedMotion(const Model& model, PlayOptions options);

    using PoseSource::next;
    const Poses& next(const PoseObserver& between) override;

    /// Once it has reached all that the frames so far have gone through.
    const Simulator& simulation();

private:
    void startAt(double frame);
    void advanceTo(double time);
    void sample(double time);
    const Poses& show(double frame);
    void report() const;

    const Model& model_;
    PlayOptions options_;
    double end_; ///< s of simulation that the baked frames take.
    std::uint32_t given_ = 0;

    std::optional<Simulator> simulator_;
    double reached_ = 0;            ///< s
    const Poses* latest_ = nullptr; ///< At that time; null before the first.
    Vec3Column swept_;              ///< The turns up to that time, added together.

    std::vector<double> wantedLater_; ///< s, ascending. The spool holds those that have been reached.
    std::optional<PoseSpool> spool_;

    Poses poses_;
    Vec3Column sweptAtFrame_; ///< `swept_` at the moment that the last whole frame showed.
};

} // namespace rv
