// Samples a solid along lines through it, which works as well on an eggshell as on a block.
#pragma once

#include "geometry/ray_caster.hpp"

namespace rv {

class InteriorSampler {
public:
    /// `solid` must be closed, and outlive this.
    explicit InteriorSampler(const RayCaster& solid) : solid_(solid) {}

    const Bounds& bounds() const { return solid_.tree().nodes()[0].bounds; }

    /// The stretches of a line that lie in the solid, as multiples of `direction` from `origin`.
    std::vector<std::pair<double, double>> spansAlong(Vec3 origin, Vec3 direction) const;

    /// Adds `count` points, uniform over the solid within a ball; none if the ball seems to miss it.
    void sample(Vec3 center, double radius, std::size_t count, Random random,
                std::vector<Vec3>& points) const;

    /// Adds points, uniform over the whole solid, until there are `total`.
    void fill(std::size_t total, Random random, std::vector<Vec3>& points) const;

private:
    struct Chord {
        Vec3 from, to;
    };

    std::vector<Chord> findChords(Vec3 center, double radius, std::size_t wanted, Random& random) const;

    const RayCaster& solid_;
};

} // namespace rv
