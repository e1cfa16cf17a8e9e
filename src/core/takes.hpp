// The takes that one bake holds, one after another on one mesh.
#pragma once

#include "core/error.hpp"
#include "core/model.hpp"
#include "core/text.hpp"
#include "core/timeline.hpp"

namespace rv {

/// The models all bake the same pieces at the same rate, and must outlive this.
struct Takes {
    std::vector<const Model*> models;
    std::vector<std::string> variants; ///< The id of each take, if they are merged variants; otherwise empty.
    Timeline timeline;                 ///< Before any trimming.

    /// The mesh shows this one's first frame.
    const Model& first() const { return *models.front(); }
};

inline Takes singleTake(const Model& model, const std::vector<NamedRange>& clips = {}) {
    Takes takes{{&model}};
    takes.timeline.addTake(model.timing.frames, clips);
    return takes;
}

/// Says which of several merged variants a message is about.
inline std::string withVariant(const Takes& takes, std::size_t take, const std::string& message) {
    return takes.variants.empty() ? message : concat("variant ", quote(takes.variants[take]), ": ", message);
}

template <typename Work>
auto withVariantInErrors(const Takes& takes, std::size_t take, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        if (takes.variants.empty()) {
            throw;
        }
        throw Error(error.fault(), withVariant(takes, take, error.what()));
    }
}

/// How a message begins whose fault comes only from merging variants into takes.
inline std::string withMerged(std::uint64_t variants) {
    return concat("with ", countText(variants, "variant"), " merged, ");
}

} // namespace rv
