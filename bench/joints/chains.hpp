// What the benchmark needs of a physics engine.
#pragma once

#include "core/model.hpp"

#include <memory>

namespace rv::bench {

/// Takes a model in which joint n is a ball joint from piece n to the piece before it, or to the world. Each
/// inertia is diagonal. Nothing collides, sleeps or is damped, and no speed is clamped.
class Chains {
public:
    virtual ~Chains() = default;

    /// Moves on by one frame.
    virtual void advance() = 0;
    virtual Poses poses() const = 0;
};

struct Effort {
    int steps = 1; ///< A frame.
    int iterations = 10;
};

std::unique_ptr<Chains> makeJoltChains(const Model& model, Effort effort);
std::unique_ptr<Chains> makeBulletChains(const Model& model, Effort effort);
/// Featherstone's method, whose coordinates are the joints' angles. It cannot stretch, and has no iterations.
std::unique_ptr<Chains> makeBulletMultibodies(const Model& model, Effort effort);

} // namespace rv::bench
