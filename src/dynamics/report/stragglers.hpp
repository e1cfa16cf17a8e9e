// Names the pieces that `settle_by` could not bring to rest.
#pragma once

#include "core/error.hpp"
#include "dynamics/debris/debris.hpp"

namespace rv {

class Stragglers {
public:
    /// Call it between ticks. `debris` may be null.
    void watch(const sim::State& state, const sim::Debris* debris);

    /// `model` is the scene's, with its debris.
    void warn(const Model& model, Warnings& warnings) const;

private:
    bool hasLooked_ = false;
    std::vector<std::uint32_t> inTheAir_, astir_; ///< Baked pieces.
};

} // namespace rv
