#include "dynamics/report/impact_log.hpp"

#include "dynamics/collision/manifold.hpp"

namespace rv::sim {
namespace {

constexpr double audibleSpeed = 0.3; ///< m/s: a drop of 5 mm.
constexpr double echoTime = 0.05;    ///< s within which blows on one body are heard as one.
constexpr std::size_t noEvent = ~std::size_t{0};

} // namespace

ImpactLog::ImpactLog(const Model& model, History& history, bool keepEvents)
    : history_(history), keepEvents_(keepEvents), lastEvent_(keepEvents ? model.pieces.size() : 0, noEvent) {}

void ImpactLog::record(const Contact& contact, std::span<const Collider> colliders, const Bodies& bodies,
                       double time) {
    if (contact.approach < audibleSpeed) {
        return;
    }
    const Collider& first = colliders[contact.a];
    const Collider& second = colliders[contact.b];
    const std::uint32_t a = first.body == bodies.ground() ? Event::ground : first.piece, b = second.piece;
    for (const std::uint32_t piece : {a, b}) {
        if (piece < history_.firstImpactTime.size()) {
            history_.firstImpactTime[piece] = std::min(history_.firstImpactTime[piece], time);
        }
    }
    if (keepEvents_ && contact.impulse() != Vec3f{}) {
        const Footprint footprint = footprintOf(contact, first, second);
        Event blow{Event::Kind::impact, time,           footprint.point,
                   std::min(a, b),      std::max(a, b), length(contact.impulse().as<double>())};
        blow.normal = a < b ? footprint.normal : -footprint.normal;
        blow.speed = contact.approach;
        addBlow(bodies, blow);
    }
}

void ImpactLog::add(const Event& event) {
    if (keepEvents_) {
        history_.events.push_back(event);
    }
}

/// A blow that goes on from the last one between the same bodies adds to it. Any other is dropped if each
/// moving body in it has just taken a harder one.
void ImpactLog::addBlow(const Bodies& bodies, const Event& blow) {
    const auto bodyOf = [&bodies](std::uint32_t piece) {
        return piece == Event::ground ? piece : bodies.bodyOf(piece);
    };
    const BodyId a = bodyOf(blow.a);
    const BodyId b = bodyOf(blow.b);
    bool heard = false;
    for (const BodyId body : {a, b}) {
        if (body == Event::ground || !bodies.isAwake(body)) {
            continue;
        }
        Event* last = lastEvent_[body] == noEvent ? nullptr : &history_.events[lastEvent_[body]];
        if (last == nullptr || blow.time - last->time > echoTime) {
            heard = true;
        } else if (const BodyId c = bodyOf(last->a), d = bodyOf(last->b);
                   (a == c && b == d) || (a == d && b == c)) {
            last->impulse += blow.impulse;
            return;
        } else {
            heard = heard || blow.impulse > last->impulse;
        }
    }
    if (heard) {
        lastEvent_[a] = history_.events.size();
        if (b != Event::ground) {
            lastEvent_[b] = history_.events.size();
        }
        history_.events.push_back(blow);
    }
}

} // namespace rv::sim
