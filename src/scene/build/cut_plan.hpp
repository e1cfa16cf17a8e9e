// How many shards and chunks each part of a body is to give, and from which seed.
#pragma once

#include "scene/build/model_parts.hpp"

namespace rv::scene {

struct PartCut {
    const BodyFracture* fracture = nullptr; ///< Null for a part that stays whole.
    std::uint32_t shards = 1;
    std::uint32_t chunks = 0; ///< 0 if it is not gathered into any.
    std::uint64_t seed = 0;

    /// Beside `shards`.
    std::size_t chips() const { return fracture == nullptr ? 0 : chipsAmong(shards, fracture->settings); }
};

struct CutPlan {
    std::vector<PartCut> parts;
    std::size_t shardsStated = 0; ///< By `pieces` and `seeds`, rather than worked out from a `size`.
};

/// What a fracture draws from, for a body whose own draws start at `bodyRandom`.
Random fractureRandom(const BodyFracture* fracture, const Random& bodyRandom);

/// `parts` have the size at which they are cut. Refuses more shards than the limits allow.
CutPlan planCuts(const Body& body, const ModelParts& parts, const Random& sceneRandom,
                 const Random& bodyRandom);

} // namespace rv::scene
