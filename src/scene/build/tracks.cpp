#include "scene/build/tracks.hpp"

#include "core/rotation.hpp"

namespace rv::scene {
namespace {

template <typename Function>
TrackPtr trackFrom(Function function) {
    class FunctionTrack : public Track {
    public:
        explicit FunctionTrack(Function inner) : function_(std::move(inner)) {}
        Placement at(double time) const override { return function_(time); }

    private:
        Function function_;
    };
    return std::make_shared<FunctionTrack>(std::move(function));
}

template <typename T>
T sampleChannel(const Keyframes::Channel<T>& keys, double time) {
    const auto after = std::upper_bound(keys.begin(), keys.end(), time,
                                        [](double at, const auto& key) { return at < key.first; });
    if (after == keys.begin() || after == keys.end()) {
        return after == keys.begin() ? keys.front().second : keys.back().second;
    }
    const auto& [start, from] = after[-1];
    const auto& [end, to] = *after;
    const double share = (time - start) / (end - start);
    if constexpr (std::is_same_v<T, Quat>) {
        return from == to ? from : slerp(from, to, share);
    } else {
        return from + (to - from) * share;
    }
}

} // namespace

TrackPtr convertedTrack(TrackPtr track, const Mat3& axes, double metresPerUnit) {
    const double handedness = determinant(axes) < 0 ? -1 : 1;
    return trackFrom([inner = std::move(track), axes, metresPerUnit, handedness](double time) {
        const Placement at = inner->at(time);
        const Vec3 axis = axes * at.orientation.xyz() * handedness;
        return Placement{
            axes * at.position * metresPerUnit, {axis.x, axis.y, axis.z, at.orientation.w}, at.scale};
    });
}

TrackPtr placedTrack(const Placement& body, TrackPtr track, Vec3 center) {
    return trackFrom([body, inner = std::move(track), center](double time) {
        Placement at = inner->at(time);
        at.position *= body.scale;
        return Placement{body.position, body.orientation} * at * Placement{center};
    });
}

TrackPtr keyframeTrack(std::shared_ptr<const Keyframes> keys, const Placement& own, Vec3 shift, Vec3 center) {
    return trackFrom([channels = std::move(keys), own, shift, center](double time) {
        Placement at = own;
        if (!channels->position.empty()) {
            at.position = sampleChannel(channels->position, time) + shift;
        }
        if (!channels->orientation.empty()) {
            at.orientation = sampleChannel(channels->orientation, time);
        }
        if (!channels->degrees.empty()) {
            at.orientation = fromDegrees(sampleChannel(channels->degrees, time));
        }
        if (!channels->scale.empty()) {
            at.scale = sampleChannel(channels->scale, time);
        }
        at.position = at * center;
        return at;
    });
}

TrackPtr nestedTrack(TrackPtr track, const Placement& inner) {
    return trackFrom([outer = std::move(track), inner](double time) { return outer->at(time) * inner; });
}

TrackPtr carriedTrack(TrackPtr outer, TrackPtr inner) {
    return trackFrom([carrier = std::move(outer), carried = std::move(inner)](double time) {
        return carrier->at(time) * carried->at(time);
    });
}

TrackPtr repeatedTrack(TrackPtr track, double start, double end) {
    return trackFrom([inner = std::move(track), start, end](double time) {
        return inner->at(time > end && end > start ? start + std::fmod(time - start, end - start) : time);
    });
}

} // namespace rv::scene
