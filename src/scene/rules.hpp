// Lays a body's `rules` over its keys, for each node of its model.
#pragma once

#include "scene/body.hpp"
#include "scene/keys/value.hpp"

namespace rv::scene {

/// The keys that the parts of one body end up with.
struct RuledParts {
    /// A node, as far as it wears one material slot.
    struct Target {
        std::uint32_t node = 0;
        std::string slot;
        std::uint32_t keys = 0; ///< Index in `RuledParts::keys`.
    };

    std::vector<Body> keys;      ///< Each is the body with some of its rules laid over it.
    std::vector<Target> targets; ///< By node. A node's first has the slot that it mostly wears.

    const Body& keysOf(std::uint32_t node, std::string_view slot = {}) const;
};

/// The names of the slots that a mesh wears, that with the most area first. A default slot has an empty name.
std::vector<std::string> slotsByArea(const Mesh& mesh);

/// For a body that has rules, once its model is read and the materials and groups of its rules are known.
std::shared_ptr<const RuledParts> applyRules(const Body& body, const Value& stated);

} // namespace rv::scene
