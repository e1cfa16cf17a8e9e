// The pieces and the ground as bits meet them in one tick: where each stands, and where it is heading.
//
// A frame may fall inside a tick, before the solver has finished it. So bits go by this forecast, and make up
// in the next tick for what it got wrong.
#pragma once

#include "dynamics/collision/moving_tree.hpp"
#include "dynamics/debris/sweep.hpp"
#include "dynamics/step/state.hpp"

namespace rv::sim {

/// Of a piece, or of the ground, which is numbered after them.
struct Forecast {
    Motion start;
    Quat lastOrientation;
    Frame first, last;
    Vec3 acceleration, angularAcceleration; ///< Over the tick before.
    bool present = true;                    ///< False once it is removed.
    bool changed = true;                    ///< It has moved since the last forecast, or will.
    bool immovable = true;

    Vec3 velocityAt(Vec3 point) const {
        return start.velocity + cross(start.angularVelocity, point - start.position);
    }
};

struct Meeting : SweepHit {
    std::uint32_t piece = 0;
    Surface surface{};
};

class Obstacles {
public:
    /// It only reads the state, which must outlive it.
    explicit Obstacles(const State& state);

    /// Call it between ticks, for the one that comes.
    void forecast();

    const Forecast& operator[](std::uint32_t piece) const { return forecasts_[piece]; }
    std::uint32_t ground() const { return state_.bodies.ground(); }

    enum class Among : std::uint8_t {
        all,
        strangers, ///< All but the loose pieces of the bit's own body.
        immovable,
        swift,
    };

    /// The first that a bit meets on a way that starts at `share` of the tick and ends with it. The bit
    /// collides with what the piece `like` does. All is in world axes.
    std::optional<Meeting> firstMet(const Sweep& sweep, double share, const Piece& like, Among among) const;

    /// Where a sweep first touches one piece as it stands now, or else its end.
    Vec3 firstTouchOf(std::uint32_t piece, const Sweep& sweep) const;

    /// Whether any piece is fast enough to stir a bit that lies in its way.
    bool anySwift() const { return !swift_.empty(); }

private:
    void forecastPiece(std::uint32_t piece, double tick);
    void fitBoxes(double tick);

    const State& state_;
    std::span<const Collider> colliders_; ///< All but the ground.
    std::vector<Forecast> forecasts_;
    std::vector<Box> boxes_; ///< For each collider, all that it goes through in the tick.
    MovingTree tree_;
    std::vector<std::uint32_t> swift_; ///< Colliders.
    MovingTree swiftTree_{{}};
};

} // namespace rv::sim
