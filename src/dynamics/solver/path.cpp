#include "dynamics/solver/path.hpp"

namespace rv::sim {
namespace {

/// In a step. With more substeps than this, the poses between two keys are blended.
constexpr std::uint32_t mostKeys = 8;
constexpr std::size_t spareKeys = 1 << 15;

MotionAndTurn motionAtKey(const Path::Key& key, const Motion& start) {
    return {{start.position + key.shift.as<double>(), normalized(key.orientation.as<double>()),
             key.velocity.as<double>(), key.angularVelocity.as<double>()},
            key.turn.as<double>()};
}

} // namespace

void Path::reset(std::uint32_t substeps, std::size_t slots) {
    substeps_ = substeps;
    keyCount_ = std::min(substeps, mostKeys);
    slots_ = slots;
    // Paths pass from job to job, so each would in time have room for the largest island.
    const std::size_t keys = keyCount_ * slots;
    if (keys > keys_.size() || keys_.size() > 4 * keys + spareKeys) {
        keys_ = std::vector<Key>(keys + keys / 8);
    }
}

Path::Key* Path::keysAfter(std::uint32_t done) {
    const std::uint32_t index = (done * keyCount_ + substeps_ - 1) / substeps_;
    return done > 0 && substepsBefore(index) == done ? &keys_[(index - 1) * slots_] : nullptr;
}

MotionAndTurn Path::at(std::uint32_t slot, const Motion& start, double share) const {
    const auto key = [&](std::uint32_t index) {
        return index == 0 ? MotionAndTurn{start, {}} : motionAtKey(keys_[(index - 1) * slots_ + slot], start);
    };
    if (share <= 0 || share >= 1) {
        return key(share <= 0 ? 0 : keyCount_);
    }
    const double done = share * substeps_;
    std::uint32_t next = 1;
    while (substepsBefore(next) < done) {
        ++next;
    }
    const double t = (done - substepsBefore(next - 1)) / (substepsBefore(next) - substepsBefore(next - 1));
    const auto [a, turnA] = key(next - 1);
    const auto [b, turnB] = key(next);
    const auto blend = [t](Vec3 from, Vec3 to) { return from + (to - from) * t; };
    const double side = dot(a.orientation, b.orientation) < 0 ? -1 : 1;
    return {{blend(a.position, b.position), normalized(a.orientation * (1 - t) + b.orientation * (t * side)),
             blend(a.velocity, b.velocity), blend(a.angularVelocity, b.angularVelocity)},
            blend(turnA, turnB)};
}

} // namespace rv::sim
