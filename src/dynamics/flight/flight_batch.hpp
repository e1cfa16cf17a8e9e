// The motion of bodies, held as the flight kernel wants it.
#pragma once

#include "dynamics/flight/flight.hpp"
#include "dynamics/flight/kernel.hpp"

namespace rv {

/// Each body has a departure: the time from which it flies, and until which it stays as it is. A batch can be
/// copied, to look ahead without changing the original.
class FlightBatch {
public:
    /// Every slot starts empty, and stays put. `flight` must outlive this.
    FlightBatch(const Flight& flight, std::size_t count);

    /// Fills a slot, whose motion must be set next. `body` must outlive this.
    void setBody(std::size_t slot, const RigidBody& body, Vec3 turn);
    /// May be called for several slots at once.
    void setMotion(std::size_t slot, const Motion& motion, double departure);
    /// Takes away its velocities and its departure.
    void stop(std::size_t slot);
    void addTurn(std::size_t slot, Vec3 turn) { turns_.set(slot, turns_[slot] + turn); }
    void setDeparture(std::size_t slot, double time) { blockOf(slot).departure[laneOf(slot)] = time; }

    Motion motion(std::size_t slot) const;
    Vec3 position(std::size_t slot) const { return poses_.position[slot]; }
    Vec3 velocity(std::size_t slot) const { return poses_.velocity[slot]; }
    /// The rotation vector swept since time 0, whole turns included.
    Vec3 turn(std::size_t slot) const { return turns_[slot]; }
    const Vec3Column& turns() const { return turns_; }
    double departure(std::size_t slot) const {
        return tumbles_[slot / kernel::blockWidth].departure[laneOf(slot)];
    }

    /// While no force acts. Nothing if drag, damping or Euler's method takes the body off a parabola.
    std::optional<Vec3> steadyAcceleration(std::size_t slot) const;

    /// Flies every body from `from`, or its departure if that is later, on all threads. No force may start or
    /// end between the two times. Throws Flight::tooFast() or blewUp().
    void advance(double from, double to);

    /// Becomes a batch of these slots of `whole`, in their order, to fly under the forces that act at `time`.
    /// Only its motions are then meant, and not its poses().
    void gather(const FlightBatch& whole, std::span<const std::uint32_t> slots, double time);
    /// Takes back what `part` gathered.
    void scatter(const FlightBatch& part, std::span<const std::uint32_t> slots);

    /// As of the last advance(). The orientation of a lone piece is that of its shape.
    const Poses& poses() const { return poses_; }
    /// For showing them without a copy. The batch has no use for their turn, scale, colour or frame.
    Poses& poses() { return poses_; }

private:
    static std::size_t laneOf(std::size_t slot) { return slot % kernel::blockWidth; }
    kernel::TumbleBlock& blockOf(std::size_t slot) { return tumbles_[slot / kernel::blockWidth]; }

    void setLoads(std::size_t slot, const RigidBody& body, Vec3 torque, bool asks);
    void copyBody(std::size_t slot, const FlightBatch& other, std::size_t otherSlot, bool forcesAct);
    void copyMotion(std::size_t slot, const FlightBatch& other, std::size_t otherSlot);
    void holdGap(std::size_t slot, Vec3& spin);
    void holdGaps(std::size_t begin, std::size_t end);

    const Flight* flight_;
    std::vector<const RigidBody*> bodies_;
    std::vector<kernel::TumbleBlock> tumbles_;
    std::vector<kernel::LoadBlock> loads_; ///< Empty until something needs them.
    std::vector<double> gaps_;             ///< See separatrix.hpp.
    std::vector<char> hasGap_;             ///< Apart from them, since few have one and each leg looks at all.
    Poses poses_;
    Vec3Column turns_;
};

} // namespace rv
