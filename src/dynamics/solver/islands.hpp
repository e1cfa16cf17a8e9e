// The graph of a moment: bodies, the constraints between them, and the islands that those tie together.
//
// An island is stepped, put to sleep and given to a thread as one, and all that is decided for it follows
// from its own bodies and edges. So nothing outside it can change its motion by a bit.
#pragma once

#include "dynamics/body/bodies.hpp"
#include "dynamics/collision/index_set.hpp"

#include <tuple>

namespace rv::sim {

/// What a body is to the solver.
enum class Role : std::uint8_t {
    still,  ///< It does not move in this step.
    guided, ///< It moves along a track, or along a step that is already solved, whatever pushes it.
    free,   ///< Constraints move it.
};

struct Edge {
    enum class Kind : std::uint8_t {
        contact,
        joint,
        weld,
        deadline, ///< It only keeps the step of `a` short.
    };

    BodyId a = 0, b = 0;
    Role roleA = Role::still, roleB = Role::still;
    Kind kind = Kind::contact;
    std::uint32_t index = 0; ///< Among those of its kind.

    /// One of its free bodies.
    BodyId owner() const { return roleA == Role::free ? a : b; }
    /// The other one, or the same if it has only one.
    BodyId coOwner() const { return roleB == Role::free ? b : a; }
};

/// The length of an island's step, and how it is divided.
struct Pace {
    std::uint32_t level = 0; ///< See Clock.
    std::uint32_t substeps = 0;
    double longestSubstep = 0; ///< s. It sets how stiff the constraints are, whatever the step.

    bool operator==(const Pace&) const = default;
    bool operator<(const Pace& other) const {
        return std::tie(level, substeps, longestSubstep) <
               std::tie(other.level, other.substeps, other.longestSubstep);
    }
};

struct Island {
    std::span<const BodyId> bodies; ///< Ascending.
    std::span<const Edge> edges;    ///< In the order given.
    Pace pace;
};

class Islands {
public:
    explicit Islands(std::size_t bodyCount) : members_(bodyCount), islandOf_(bodyCount) {}

    /// Each edge must have a free body. Free bodies that share an edge share an island.
    void form(std::span<const Edge> edges);

    /// In the order of their lowest bodies.
    std::span<Island> all() { return islands_; }
    std::span<const Island> all() const { return islands_; }
    bool has(BodyId id) const { return members_.contains(id); }
    std::uint32_t indexOf(BodyId id) const { return islandOf_[id]; }

private:
    IndexSet members_;
    std::vector<std::uint32_t> islandOf_;
    std::vector<BodyId> ascending_, bodies_;
    std::vector<Edge> edges_;
    std::vector<Island> islands_;
};

} // namespace rv::sim
