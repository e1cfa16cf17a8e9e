#include "dynamics/step/world.hpp"

#include "dynamics/step/hinges.hpp"
#include "dynamics/step/stages.hpp"

#include <cassert>
#include <chrono>

namespace rv::sim {
namespace {

class StageTimer {
public:
    explicit StageTimer(double& total) : total_(total) {}
    ~StageTimer() {
        total_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }
    StageTimer(const StageTimer&) = delete;
    StageTimer& operator=(const StageTimer&) = delete;

private:
    double& total_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// s by which rounding can make a frame miss the moment that it falls on.
double roundingAt(double time) {
    return 1e-14 * time;
}

void copyColumn(const AlignedVector<double>& from, AlignedVector<double>& to, std::size_t count) {
    std::copy_n(from.begin(), count, to.begin());
}

template <typename Column>
void copyXyz(const Column& from, Column& to, std::size_t count) {
    copyColumn(from.x, to.x, count);
    copyColumn(from.y, to.y, count);
    copyColumn(from.z, to.z, count);
}

} // namespace

World::World(const Model& model, bool keepEvents)
    : state_(model, keepEvents), times_{}, vanished_(model.pieces.size()) {}

template <typename Work>
auto World::timed(Stage stage, Work work) {
    const StageTimer timer(times_[static_cast<std::size_t>(stage)]);
    return work(state_);
}

void World::beginSteps() {
    if (state_.clock.startsTick()) {
        timed(Stage::release, release);
        timed(Stage::kick, kick);
        timed(Stage::wake, wake);
        timed(Stage::weigh, weigh);
    }
    timed(Stage::breaks, partBentHinges);
    do {
        timed(Stage::detect, detect);
        timed(Stage::solve, solve);
        timed(Stage::breaks, breakBonds);
    } while (!timed(Stage::solve, accept));
}

void World::endSteps(std::uint32_t level) {
    timed(Stage::integrate, [level](State& state) { integrate(state, level); });
    timed(Stage::sleep, [level](State& state) { sleep(state, level); });
}

void World::advanceTo(double time, const std::function<void(double)>& afterTick) {
    Clock& clock = state_.clock;
    while (clock.now() < time - roundingAt(time)) {
        if (!std::exchange(begun_, true)) {
            beginSteps();
        }
        const std::uint32_t finest = state_.agenda.finestLevel();
        if (clock.endOf(finest) > time + roundingAt(time)) {
            return;
        }
        const double tickStart = clock.tickStart();
        endSteps(clock.coarsestEndingWith(finest));
        begun_ = false;
        if (clock.startsTick()) {
            afterTick(tickStart);
        }
    }
}

void World::sample(double time, Poses& poses) {
    const StageTimer timer(times_[static_cast<std::size_t>(Stage::sample)]);
    const Bodies& bodies = state_.bodies;
    const FlightBatch* motions = &bodies.motions;
    if (!isBetweenTicks()) {
        ahead_ = bodies.motions;
        motions = &*ahead_;
        lookAhead(state_, begun_ ? time : state_.clock.now(), *ahead_);
    }

    const Poses& lone = motions->poses();
    copyXyz(lone.position, poses.position, poses.count);
    copyXyz(lone.orientation, poses.orientation, poses.count);
    copyColumn(lone.orientation.w, poses.orientation.w, poses.count);
    copyXyz(lone.velocity, poses.velocity, poses.count);
    copyXyz(lone.angularVelocity, poses.angularVelocity, poses.count);
    copyXyz(motions->turns(), poses.turn, poses.count);
    for (const std::uint32_t piece : state_.bonds.bondedPieces()) {
        const BodyId id = bodies.bodyOf(piece);
        if (piece < poses.count && bodies.rigid[id].members.size() > 1) {
            setMotion(poses, piece, motionOf(bodies.memberOf(piece), motionIn(lone, id)));
            poses.turn.set(piece, motions->turn(id));
        }
    }
}

void World::vanish(std::uint32_t piece) {
    assert(!begun_ && state_.clock.startsTick());
    vanished_[piece] = true;
    const BodyId id = state_.bodies.bodyOf(piece);
    const std::vector<Member>& members = state_.bodies.rigid[id].members;
    // From the end, since pieces that vanish together are told of in order.
    if (state_.bodies.activity[id] != Activity::removed &&
        std::all_of(members.rbegin(), members.rend(),
                    [this](const Member& member) { return vanished_[member.piece]; })) {
        removeBody(state_, id);
    }
}

} // namespace rv::sim
