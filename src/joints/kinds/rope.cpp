// A line with no mass, which pulls but cannot push.
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "joints/parts.hpp"

namespace rv::joints {
namespace {

struct Rope : JointLaw {
    double length;

    explicit Rope(const JointArguments& arguments)
        : length(arguments.numberOr("length", arguments.distance)) {
        constexpr double rounding = 1e-3; // Of the distance, which a user may have typed to three figures.
        if (length < arguments.distance * (1 - rounding)) {
            throw Error(Fault::input,
                        concat("length is ", length, " m, but from and to are ", arguments.distance,
                               " m apart, so the rope starts beyond its limit; make it that long or "
                               "longer, or leave it out"));
        }
        if (length == 0) {
            throw Error(Fault::input,
                        "to is the same place as from, so the rope has no length; give it one, or "
                        "use a ball joint");
        }
        length = std::max(length, arguments.distance);
    }

    void describe(const JointPose& pose, double& /*memory*/, JointRows& rows) const override {
        rows.push_back(rowBetween(pose, length));
        rows.back().most = 0;
    }
};

} // namespace

JointKind rope() {
    return {
        "rope",
        "Keeps two places from getting farther apart than its length. It is not drawn, and touches nothing.",
        JointKind::Layout::span,
        {{.name = "length",
          .help = "Its length when taut (m); by default the distance between from and to.",
          .min = 1e-6,
          .max = limits::coordinate}},
        makeLaw<Rope>};
}

} // namespace rv::joints
