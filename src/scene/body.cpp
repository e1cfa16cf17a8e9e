#include "scene/body.hpp"

#include "core/rotation.hpp"
#include "scene/rules.hpp"

namespace rv::scene {

Quat fromDegrees(Vec3 degrees) {
    const Vec3 angles = degrees * (pi / 180);
    return fromRotationVector({0, 0, angles.z}) * fromRotationVector({0, angles.y, 0}) *
           fromRotationVector({angles.x, 0, 0});
}

double BodyOptions::endOfMotion() const {
    constexpr double timeToSettle = 4; // s
    double end = animation ? animation->clip.end : 0;
    const auto outlast = [&end](const auto& channel) {
        end = channel.empty() ? end : std::max(end, channel.back().first);
    };
    if (keyframes) {
        outlast(keyframes->position);
        outlast(keyframes->degrees);
        outlast(keyframes->orientation);
        outlast(keyframes->scale);
    }
    return statesRelease ? release.time.max + timeToSettle : end;
}

const BodyOptions& Body::options() const {
    static const BodyOptions defaults;
    return ownOptions ? *ownOptions : defaults;
}

BodyOptions& Body::editOptions() {
    if (!ownOptions) {
        ownOptions = std::make_shared<BodyOptions>();
    }
    return *ownOptions;
}

Drive Body::drive() const {
    if (options().fixed) {
        return Drive::fixed;
    }
    return options().hasGivenMotion() && !options().statesRelease ? Drive::keyframed : Drive::simulated;
}

std::span<const Body> Body::keysOfParts() const {
    return options().ruled ? std::span(options().ruled->keys) : std::span(this, 1);
}

std::uint64_t Body::copies() const {
    const BodyOptions& all = options();
    if (all.grid) {
        return std::uint64_t{all.grid->count.x} * all.grid->count.y * all.grid->count.z;
    }
    return all.scatter ? all.scatter->count : (all.path ? all.path->count : 1);
}

} // namespace rv::scene
