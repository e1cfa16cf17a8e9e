// The motion of a source as it is played: each of its takes in turn, simulated and retimed.
#pragma once

#include "core/takes.hpp"
#include "source/retimed.hpp"

#include <span>

namespace rv {

/// `Poses::frame` counts through all the takes. Past the last of them, that one runs on.
class Reel : public PoseSource {
public:
    /// With `closesLoops`, each take is followed by the frame after its last, and only then by the next take.
    Reel(Takes takes, bool closesLoops, PlayOptions options = {});
    Reel(const Reel&) = delete;
    Reel& operator=(const Reel&) = delete;

    using PoseSource::next;
    const Poses& next(const PoseObserver& between) override;
    void close() override;

    /// One for each take, in that take's played time; empty until its last frame has been given.
    std::span<const History> histories() const { return histories_; }
    /// Of the takes that have ended.
    const Warnings& warnings() const { return warnings_; }
    const StageTimes& stageTimes() const { return stageTimes_; }

private:
    void startTake(std::size_t take);
    void endTake();
    const Poses& advance(const PoseObserver& between);
    const Poses& numbered(const Poses& poses);
    void report(double shareOfTake) const;

    Takes takes_;
    bool closesLoops_;
    PlayOptions options_;

    std::size_t take_ = 0;
    std::uint64_t given_ = 0;        ///< Frames of this take.
    std::optional<Simulator> plain_; ///< One of these two plays it.
    std::optional<RetimedMotion> retimed_;
    Poses renumbered_;

    std::vector<History> histories_;
    Warnings warnings_;
    StageTimes stageTimes_{};
};

} // namespace rv
