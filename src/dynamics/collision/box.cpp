#include "dynamics/collision/box.hpp"

namespace rv::sim {

Box Box::around(const Bounds& bounds) {
    constexpr double far = 1e30;
    constexpr double rounding = 0x1p-22;
    const auto finite = [](Vec3 point) {
        return isFinite(point) ? maxEach(minEach(point, {far, far, far}), {-far, -far, -far})
                               : Vec3{far, far, far};
    };
    return {finite(bounds.low - absEach(bounds.low) * rounding).as<float>(),
            finite(bounds.high + absEach(bounds.high) * rounding).as<float>()};
}

} // namespace rv::sim
