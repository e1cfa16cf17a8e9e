// Turns pairs into contacts. Most pairs need no geometry: they are either known to be too far apart still, or
// have moved so little that the points of the last step will do.
#pragma once

#include "dynamics/collision/broad_phase.hpp"
#include "dynamics/collision/exemptions.hpp"
#include "dynamics/collision/index_set.hpp"

namespace rv::sim {

/// Two pieces that began deep inside each other. The ground's number is the count of pieces.
using DeepOverlap = std::pair<std::uint32_t, std::uint32_t>;

class NarrowPhase {
public:
    NarrowPhase(const Model& model, std::span<const Collider> colliders, BroadPhase& broadPhase,
                const Exemptions& exemptions);

    /// From here on each pair gives its contacts once more, for a step of at most `horizon` seconds.
    void beginRound(double time, double horizon);

    /// Adds the contacts of the pairs that have one of `lookers` and have given none in this round.
    void addContacts(std::span<const std::uint32_t> lookers, std::vector<Contact>& contacts);

    std::span<const DeepOverlap> deepOverlaps() const { return deepOverlaps_; }

private:
    struct Findings;
    class Task;

    void listOwners(std::span<const std::uint32_t> lookers);

    const Model& model_;
    std::span<const Collider> colliders_;
    BroadPhase& broadPhase_;
    const Exemptions& exemptions_;

    std::uint32_t round_ = 0;
    double time_ = 0, horizon_ = 0;
    IndexSet looking_;                  ///< The present lookers.
    IndexSet owning_;                   ///< The B of each of their pairs ...
    std::vector<std::uint32_t> owners_; ///< ... ascending.
    std::vector<DeepOverlap> deepOverlaps_;
};

} // namespace rv::sim
