#include "dynamics/debris/bit.hpp"

#include "dynamics/step/settling.hpp"
#include "dynamics/tuning.hpp"

namespace rv::sim {
namespace {

using Among = Obstacles::Among;

Quat swayed(Quat orientation, Vec3 sway) {
    return sway == Vec3{} ? orientation : normalized(Quat{sway.x, sway.y, sway.z, 1} * orientation);
}

Vec3 atMostLong(Vec3 vector, double most) {
    return lengthSquared(vector) > most * most ? normalized(vector) * most : vector;
}

/// The sway that lays the nearer of a bit's two flat sides on a surface.
Vec3 swayToLie(Quat orientation, Vec3 normal) {
    const Vec3 up = rotate(orientation, Vec3{0, 1, 0});
    const double cosine = dot(up, normal);
    return cross(up, cosine < 0 ? -normal : normal) / (1 + std::abs(cosine));
}

class BitMover {
public:
    BitMover(Bit& bit, const BitTick& tick)
        : bit_(bit), tick_(tick), obstacles_(tick.obstacles), own_(tick.model.pieces[bit.piece]),
          like_(tick.state.model.pieces[bit.like]), step_(tick.length) {}

    void move() {
        endLastTick();
        if (bit_.phase == Bit::Phase::stopped) {
            return;
        }
        const Vec3 kick = kicks();
        const Vec3 pull = acceleration();
        if (bit_.phase == Bit::Phase::lying && kick == Vec3{} && keepsSeat(pull)) {
            bit_.strayedAt = tick_.start;
            ride();
            return;
        }
        bit_.phase = Bit::Phase::loose;
        bit_.still = false;
        bit_.velocity += kick;
        travel(pull);
        stopAtKillPlane();
    }

private:
    void endLastTick() {
        if (!bit_.still) {
            bit_.from = bit_.to;
            bit_.orientation = swayed(bit_.orientation, bit_.sway);
            bit_.turn += bit_.sway * 2.0;
            bit_.sway = bit_.bend = {};
            bit_.kinkShare = 0;
            bit_.still = true;
        }
    }

    BodyState asBody() const {
        return {bit_.piece, own_.mass, bit_.from, bit_.orientation, bit_.velocity, bit_.spin};
    }

    Vec3 kicks() const {
        Vec3 sum;
        for (const Force* force : tick_.state.clock.startingForces()) {
            sum += force->kick(asBody());
        }
        return sum;
    }

    /// Drag is eased, so that a whole tick of it cannot overshoot.
    Vec3 acceleration() const {
        const Model& model = tick_.model;
        Vec3 sum = model.gravity;
        if (bit_.phase == Bit::Phase::lying && isPastSettling(tick_.state)) {
            return sum;
        }
        for (const Force* force : tick_.acting) {
            sum += force->load(asBody(), tick_.start + step_ / 2).force / own_.mass;
        }
        if (model.air.density > 0) {
            const Vec3 airspeed = bit_.velocity - model.air.wind;
            const double meanArea = own_.volume / (4 * bit_.radius); // As it tumbles.
            const double rate = model.air.density * own_.drag * meanArea * length(airspeed) / (2 * own_.mass);
            sum -= airspeed * (rate / (1 + rate * step_));
        }
        return sum;
    }

    /// Whether friction can hold it where it lies, and nothing comes to sweep it off.
    bool keepsSeat(Vec3 pull) const {
        const Forecast& support = obstacles_[bit_.support];
        if (!support.present) {
            return false;
        }
        const Vec3 normal = support.first.rotation * bit_.seatNormal;
        if (support.changed || pull != tick_.model.gravity) {
            const Vec3 arm = support.first.rotation * bit_.seat, spin = support.start.angularVelocity;
            const Vec3 needed = support.acceleration + cross(support.angularAcceleration, arm) +
                                cross(spin, cross(spin, arm)) - pull;
            const double pressure = dot(needed, normal);
            if (length(needed - normal * pressure) > bit_.grip * pressure) {
                return false;
            }
        }
        if (!obstacles_.anySwift()) {
            return true;
        }
        const Sweep way{bit_.from, support.last.toOuter(bit_.seat), bit_.radius};
        const auto met = obstacles_.firstMet(way, 0, like_, Among::swift);
        const bool isCrushed = met && dot(met->normal, normal) < -tuning::debris.crushingCosine;
        return !met || met->piece == bit_.support || met->depth > 0 || isCrushed;
    }

    void ride() {
        const Forecast& support = obstacles_[bit_.support];
        if (!support.changed && bit_.restedAt <= tick_.start && bit_.velocity == Vec3{} &&
            bit_.spin == Vec3{}) {
            return;
        }
        const Quat left = support.lastOrientation * bit_.seatOrientation * conjugate(bit_.orientation);
        const bool hasLainDown = lengthSquared(left.xyz()) < 1e-20;
        bit_.sway = hasLainDown
                        ? Vec3{}
                        : limited(left.xyz() / std::copysign(std::max(std::abs(left.w), 1e-3), left.w));
        bit_.spin = bit_.sway * (2 / step_);
        bit_.to = support.last.toOuter(bit_.seat);
        bit_.velocity = support.velocityAt(bit_.to);
        bit_.still = bit_.to == bit_.from && hasLainDown;
        if (bit_.still) {
            bit_.restedAt = std::min(bit_.restedAt, tick_.start);
        }
    }

    Vec3 limited(Vec3 sway) const { return atMostLong(sway, tuning::debris.fastestSpin * step_ / 2); }

    void travel(Vec3 pull) {
        const Among among = tick_.start < bit_.emergesAt ? Among::strangers : Among::all;
        if (length(bit_.from - bit_.strayedTo) > tuning::debris.rattleReach * bit_.radius) {
            bit_.strayedTo = bit_.from;
            bit_.strayedAt = tick_.start;
        }
        const Vec3 before = bit_.velocity;
        bit_.velocity += pull * step_;
        bit_.to = bit_.from + (before + bit_.velocity) * (step_ / 2);
        bit_.sway = limited(bit_.spin * (step_ / 2));
        std::optional<Meeting> met = obstacles_.firstMet({bit_.from, bit_.to, bit_.radius}, 0, like_, among);
        if (!met) {
            bit_.bend = pull * (step_ * step_ / 2);
            return;
        }

        Vec3 at = bit_.from;
        double share = 0;
        std::optional<Meeting> floor; // Of those that it meets, the one that best bears its weight.
        unsigned meetings = 0;
        bool isHeld = false, wasShoved = false;
        while (met) {
            at += (bit_.to - at) * met->share + met->normal * (met->depth + clearanceOf(bit_.radius));
            share += (1 - share) * met->share;
            if (++meetings == 1) {
                bit_.kink = at;
                bit_.kinkShare = share < 1 ? share : 0;
            }
            const Vec3 carried = obstacles_[met->piece].velocityAt(at);
            isHeld = rebound(*met, carried, meetings == 1 ? pull * (step_ * (1 - share)) : Vec3{}, share);
            wasShoved = wasShoved || !obstacles_[met->piece].immovable;
            floor = floor && dot(floor->normal, pull) <= dot(met->normal, pull) ? floor : met;
            const bool isLast = meetings == tuning::debris.mostMeetings;
            bit_.to = at + (isLast ? carried : bit_.velocity) * (step_ * (1 - share));
            met =
                isLast ? std::nullopt : obstacles_.firstMet({at, bit_.to, bit_.radius}, share, like_, among);
        }

        const Vec3 slip = bit_.velocity - obstacles_[floor->piece].velocityAt(bit_.to);
        const bool isWedged = meetings > 1 && length(slip) < length(pull) * step_;
        const bool rattles = tick_.start - bit_.strayedAt > tuning::debris.rattleTime;
        const bool isCrushed = (wasShoved || meetings > 1) && keepOutOfScenery(pull);
        const bool isBorne = !isCrushed && (isHeld || isWedged) && dot(floor->normal, pull) < 0;
        if ((isBorne || rattles) && bit_.phase == Bit::Phase::loose) {
            sitOn(*floor);
        }
    }

    /// A bit cannot push back, so a piece could press it through a floor. It stays on that floor instead.
    bool keepOutOfScenery(Vec3 pull) {
        const auto met = obstacles_.firstMet({bit_.from, bit_.to, bit_.radius}, 0, like_, Among::immovable);
        if (!met) {
            return false;
        }
        const Forecast& scenery = obstacles_[met->piece];
        bit_.to = bit_.from + (bit_.to - bit_.from) * met->share +
                  met->normal * (met->depth + clearanceOf(bit_.radius));
        bit_.velocity = scenery.velocityAt(bit_.to);
        bit_.to += bit_.velocity * (step_ * (1 - met->share));
        bit_.kinkShare = 0;
        if (dot(met->normal, pull) < -tuning::debris.crushingCosine * length(pull)) {
            sitOn(*met);
        }
        return true;
    }

    double frictionOn(const Meeting& met) const {
        return std::sqrt(own_.surface.friction * met.surface.friction);
    }

    /// `unfelt` is what the velocity has gained that it had not yet at the meeting. Returns whether friction
    /// has stopped it.
    bool rebound(const Meeting& met, Vec3 carried, Vec3 unfelt, double share) {
        const Vec3 normal = met.normal, relative = bit_.velocity - carried;
        const double closing = -dot(relative, normal);
        if (closing <= 0) {
            return false;
        }
        const double time = tick_.start + share * step_;
        bit_.landedAt = std::min(bit_.landedAt, time);
        const Vec3 gravity = tick_.model.gravity;
        const double left = timeLeftToSettle(tick_.state);
        double bounce =
            std::max(own_.surface.restitution, met.surface.restitution) * (closing + dot(unfelt, normal));
        bounce = std::min(bounce, highestBounce(tick_.state));
        bounce = bounce > tuning::debris.shortestHop * length(gravity) / 2 ? bounce : 0;

        Vec3 slip = relative + normal * closing;
        const double speed = length(slip);
        const double loss =
            std::max(frictionOn(met) * (closing + bounce), speed * step_ / std::max(left, step_));
        slip *= loss < speed ? 1 - loss / speed : 0;
        if (bounce == 0) {
            bit_.velocity = carried + slip;
            bit_.spin = {};
            bit_.sway = limited(swayToLie(bit_.orientation, normal));
            return loss >= speed;
        }
        // It lands on a corner, so it leaves askew and with a new spin.
        const Vec3 askew = normalized(normal + bit_.random.inUnitBall() * tuning::debris.skew);
        bit_.velocity = carried + slip + askew * bounce;
        bit_.spin = atMostLong(bit_.random.inUnitBall() * (bounce / bit_.radius), tuning::debris.fastestSpin);
        return false;
    }

    /// The normal of its flat side. On a steep face just above a floor, it leans, or its rim would go into
    /// the floor.
    Vec3 leanOn(const Meeting& met) const {
        double reach = 0;
        for (const Vec3 corner : tick_.model.shapes[own_.shape].drawn().positions) {
            reach = std::max(reach, length(multiplyEach(corner, own_.stretch)));
        }
        const Vec3 below = bit_.to + normalized(tick_.model.gravity) * reach;
        const auto floor = obstacles_.firstMet({bit_.to, below, bit_.radius}, 1, like_, Among::immovable);
        if (!floor || floor->piece == met.piece) {
            return met.normal;
        }
        const Vec3 across = met.normal - floor->normal * dot(met.normal, floor->normal);
        const double sine = floor->share;
        return length(across) > sine ? normalized(across) * sine + floor->normal * std::sqrt(1 - sine * sine)
                                     : met.normal;
    }

    void sitOn(const Meeting& met) {
        const Forecast& support = obstacles_[met.piece];
        const Quat last = swayed(bit_.orientation, bit_.sway);
        bit_.phase = Bit::Phase::lying;
        bit_.support = met.piece;
        bit_.seat = support.last.toInner(bit_.to);
        bit_.seatNormal = support.last.directionToInner(met.normal);
        bit_.seatOrientation =
            conjugate(support.lastOrientation) * swayed(last, swayToLie(last, leanOn(met)));
        bit_.grip = frictionOn(met);
        bit_.velocity = support.velocityAt(bit_.to);
        bit_.spin = met.normal; // Any spin at all, so that ride() goes on to lay it down.
    }

    void stopAtKillPlane() {
        const std::optional<KillPlane>& kill = tick_.model.kill;
        if (kill && bit_.to.y < kill->height) {
            const double above = bit_.from.y - kill->height;
            bit_.to = bit_.from + (bit_.to - bit_.from) * (above > 0 ? above / (bit_.from.y - bit_.to.y) : 0);
            bit_.bend = {};
            bit_.kinkShare = 0;
            bit_.phase = Bit::Phase::stopped;
            bit_.stoppedAt = tick_.start + step_;
        }
    }

    Bit& bit_;
    const BitTick& tick_;
    const Obstacles& obstacles_;
    const Piece& own_;
    const Piece& like_;
    double step_; ///< s
};

} // namespace

Motion Bit::motionAt(double share, double tick) const {
    if (still) {
        return {from, orientation, {}, {}};
    }
    Motion motion{{}, swayed(orientation, sway * share), {}, sway * (2 / tick)};
    if (kinkShare == 0) {
        motion.position = from + (to - from + bend * (share - 1)) * share;
        motion.velocity = (to - from + bend * (2 * share - 1)) / tick;
    } else {
        const Vec3 rate = share < kinkShare ? (kink - from) / kinkShare : (to - kink) / (1 - kinkShare);
        motion.position = kink + rate * (share - kinkShare);
        motion.velocity = rate / tick;
    }
    return motion;
}

void moveBit(Bit& bit, const BitTick& tick) {
    BitMover(bit, tick).move();
}

} // namespace rv::sim
