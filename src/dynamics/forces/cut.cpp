// A cutting charge: parts what holds pieces together, and throws nothing.
#include "core/limits.hpp"
#include "dynamics/force_field.hpp"
#include "geometry/box_tree.hpp"

namespace rv::forces {
namespace {

struct Cut : Force {
    Bounds box;

    explicit Cut(const ForceArguments& arguments) {
        start = end = arguments.number("time");
        box.include(arguments.vector("min"));
        box.include(arguments.vector("max"));
    }

    bool severs(Vec3 point) const override { return box.contains(point); }

    bool seversLine(Vec3 from, Vec3 to) const override {
        const Vec3 low = maxEach(box.low, minEach(from, to)), high = minEach(box.high, maxEach(from, to));
        return minEach(low, high) == low && meetsLine(box, from, to - from);
    }
};

ForceKey cornerKey(const char* name, const char* help) {
    return {.name = name,
            .help = help,
            .fallback = Vec3{},
            .required = true,
            .min = -limits::coordinate,
            .max = limits::coordinate};
}

} // namespace

ForceKind cut() {
    return {"cut",
            "Breaks every bond and joint in a box at one moment, whatever its strength, and throws nothing.",
            {timeKey(), cornerKey("min", "One corner of the box, in the world (m)."),
             cornerKey("max", "The opposite corner (m).")},
            make<Cut>};
}

} // namespace rv::forces
