#include "dynamics/force_field.hpp"

#include "core/limits.hpp"
#include "core/trig.hpp"

namespace rv::forces {

Field::Field(const ForceArguments& arguments)
    : center_(arguments.vector("position")), radius_(arguments.number("radius")),
      falloff_(arguments.number("falloff")) {
    start = arguments.number("time");
    if (!arguments.values.contains("duration")) {
        end = start;
    } else if (arguments.number("duration") > 0) {
        end = start + arguments.number("duration");
    }
}

double Field::weightAt(double distance) const {
    if (radius_ == 0) {
        return 1;
    }
    const double nearness = 1 - distance / radius_;
    if (!(nearness > 0)) {
        return 0;
    }
    return falloff_ == 1 ? nearness : portable::exp(falloff_ * portable::log(nearness));
}

ForceKey timeKey() {
    return {.name = "time", .help = "When it starts (s).", .fallback = 0.0, .min = 0};
}

std::vector<ForceKey> suddenKeys(std::vector<ForceKey> own) {
    constexpr double far = limits::coordinate;
    const std::vector<ForceKey> shared{
        timeKey(),
        {.name = "position", .help = "Its centre (m).", .fallback = Vec3{}, .min = -far, .max = far},
        {.name = "radius",
         .help = "The distance at which it has faded to nothing (m); 0 reaches everywhere.",
         .fallback = 0.0,
         .min = 0,
         .max = far},
        {.name = "falloff",
         .help = "The power of the fade: 1 is linear, 2 is tighter, 0 is full strength up to the radius.",
         .fallback = 1.0,
         .min = 0,
         .max = 100},
    };
    for (const ForceKey& key : shared) {
        if (std::none_of(own.begin(), own.end(),
                         [&](const ForceKey& other) { return other.name == key.name; })) {
            own.push_back(key);
        }
    }
    return own;
}

std::vector<ForceKey> lastingKeys(std::vector<ForceKey> own) {
    own = suddenKeys(std::move(own));
    own.push_back(
        {.name = "duration", .help = "How long it acts (s); 0 is to the end.", .fallback = 0.0, .min = 0});
    return own;
}

} // namespace rv::forces
