#include "core/timing.hpp"

#include <algorithm>

namespace rv {
namespace {

using RetimeKeys = std::vector<RetimeKey>;

RetimeKeys::const_iterator firstKeyAfter(const RetimeKeys& keys, double played) {
    return std::partition_point(keys.begin(), keys.end(),
                                [played](const RetimeKey& key) { return key.played <= played; });
}

double speedBetween(const RetimeKey& from, const RetimeKey& to) {
    return (to.simulated - from.simulated) / (to.played - from.played);
}

/// Calls `visit(from, to)` for each straight stretch of the map from frame 0 to `lastFrame`.
template <typename Visit>
void forEachStretch(const Timing& timing, double lastFrame, Visit visit) {
    RetimeKey from{timing.timeOf(0), timing.simulatedTimeOf(0)};
    const RetimeKey last{timing.timeOf(lastFrame), timing.simulatedTimeOf(lastFrame)};
    for (auto key = firstKeyAfter(timing.retime, from.played);
         key != timing.retime.end() && key->played < last.played; ++key) {
        visit(from, *key);
        from = *key;
    }
    visit(from, last);
}

} // namespace

double Timing::simulatedTimeOf(double frame) const {
    const double played = timeOf(frame);
    if (retime.empty()) {
        return played;
    }
    const auto after = firstKeyAfter(retime, played);
    if (after == retime.begin() || after == retime.end()) {
        return (after == retime.begin() ? retime.front() : retime.back()).simulated;
    }
    const RetimeKey &from = after[-1], &to = *after;
    // Rounding must not carry a time past its key, or a map that only runs forwards would step back.
    return std::clamp(from.simulated + (played - from.played) * speedBetween(from, to),
                      std::min(from.simulated, to.simulated), std::max(from.simulated, to.simulated));
}

double Timing::speedAt(double frame) const {
    if (retime.empty()) {
        return 1;
    }
    const double played = timeOf(frame);
    auto after = firstKeyAfter(retime, played);
    if (frame > 0 && after != retime.begin() && after[-1].played == played) {
        --after;
    }
    return after == retime.begin() || after == retime.end() ? 0 : speedBetween(after[-1], *after);
}

TimeSpan Timing::simulatedSpan(double lastFrame) const {
    TimeSpan span{simulatedTimeOf(0), simulatedTimeOf(0)};
    forEachStretch(*this, lastFrame, [&span](const RetimeKey& /*from*/, const RetimeKey& to) {
        span = {std::min(span.earliest, to.simulated), std::max(span.latest, to.simulated)};
    });
    return span;
}

double Timing::simulatedEnd() const {
    // A loop draws one frame past the last, which a map can put at any distance.
    return retime.empty() ? timeOf(frames - 1.0) : simulatedSpan(frames).latest;
}

std::vector<Passing> Timing::passingsOf(double simulated, double lastFrame) const {
    std::vector<Passing> passings;
    if (simulated == simulatedTimeOf(0)) {
        passings.push_back({timeOf(0), speedAt(0) < 0});
    }
    forEachStretch(*this, lastFrame, [&](const RetimeKey& from, const RetimeKey& to) {
        const bool forwards = from.simulated < simulated && simulated <= to.simulated;
        const bool backwards = to.simulated <= simulated && simulated < from.simulated;
        if (forwards || backwards) {
            const double played = from.played + (simulated - from.simulated) / speedBetween(from, to);
            passings.push_back({retime.empty() ? simulated : std::min(played, to.played), backwards});
        }
    });
    return passings;
}

} // namespace rv
