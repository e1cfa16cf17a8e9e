// The part of glTF's schema that a bake reads.
#pragma once

#include <cstdint>
#include <vector>

namespace rv {

struct GltfRule {
    enum class Kind : std::uint8_t { whole, index, number, numbers, text, flag, object, list, dictionary };

    Kind kind = Kind::whole;
    const char* key = "";
    const char* target = "";       ///< The top-level list that an index points into.
    std::size_t length = 0;        ///< Of `numbers`; 0 for any.
    std::vector<GltfRule> members; ///< Of an object; or the one rule for the items of a list or dictionary.
    bool required = false;
    bool dispensable =
        false; ///< Whether a wrong value here, or anywhere within, is left out and not refused.
};

GltfRule gltfSchema();

} // namespace rv
