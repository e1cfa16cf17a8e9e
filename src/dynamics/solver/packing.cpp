#include "dynamics/solver/packing.hpp"

#include "dynamics/collision/prefetch.hpp"

namespace rv::sim {
namespace {

constexpr const tuning::Contact& contactTuning = tuning::contact;

Vec3f accelerationIn(const SlotView& slots, std::uint32_t slot) {
    return slot < slots.firstFree ? Vec3f{}
                                  : slots.batches[slot / batchWidth].acceleration.get(slot % batchWidth);
}

bool canRock(const Manifold& manifold) {
    const auto isLoaded = [](const Manifold::Point& point) { return point.force > 0; };
    return std::count_if(manifold.points.begin(), manifold.points.end(), isLoaded) < 3;
}

bool hasPressed(const ContactBatch& batch, std::size_t lane) {
    float sum = batch.touched.lane[lane];
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        sum += batch.points[i].row.total.lane[lane];
    }
    return sum != 0;
}

Vec3f alongTangents(const ContactBatch& batch, std::size_t lane, const Wide& u, const Wide& v) {
    return batch.tangents[0].get(lane) * u.lane[lane] + batch.tangents[1].get(lane) * v.lane[lane];
}

/// Zeroes what the lanes' own contacts may leave unset.
void clearBatch(ContactBatch& batch, bool hasSpareLanes) {
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        PointRow& point = batch.points[i];
        point.row.leverA = point.row.leverB = {};
        point.row.mass = point.row.impulse = point.startSeparation = point.spread = {};
    }
    batch.rollingLever = batch.roll[0] = batch.roll[1] = {};
    batch.restitution = batch.bounceThreshold = batch.pull = batch.lands = batch.carried = {};
    batch.impact = batch.bouncy = batch.rolling = batch.turning = false;
    if (hasSpareLanes) {
        batch.a = batch.b = {};
        batch.contacts.fill(ContactBatch::noContact);
        batch.normal = batch.tangents[0] = batch.tangents[1] = batch.slide[0].leverA =
            batch.slide[0].leverB = {};
        batch.stiffness = batch.fastestPush = batch.firmness = batch.strongest = batch.friction = {};
        batch.slide[0].impulse = batch.slide[1].impulse = batch.twist = {};
    }
}

} // namespace

ContactPacker::ContactPacker(std::span<Contact> contacts, std::span<const Collider> colliders,
                             const SlotView& slots, const Model& model, double step, double longestSubstep)
    : contacts_(contacts), colliders_(colliders), slots_(slots), gravity_(length(model.gravity)),
      bounceThreshold_(model.solver.bounceThreshold), step_(static_cast<float>(step)),
      betweenBodies_(soften(contactTuning.frequency / longestSubstep, contactTuning.damping, slots.substep)),
      againstScenery_(
          soften(2 * contactTuning.frequency / longestSubstep, contactTuning.damping / 2, slots.substep)) {}

bool ContactPacker::isImpact(const Contact& contact) const {
    const bool lands = !contact.wasPressed && contact.approach * step_ > Tolerances(contact.size).fine();
    return contact.count > 1 && (lands || contact.parting);
}

std::uint32_t ContactPacker::kindOf(const Order::Link& link) const {
    const Contact& contact = contacts_[link.index];
    return isImpact(contact) ? 0 : static_cast<std::uint32_t>(maxContactPoints) + 1 - contact.count;
}

void ContactPacker::packPoints(const Contact& contact, ContactBatch& batch, std::size_t lane) const {
    // Friction acts at the middle of the points, leaving out those that are still far off.
    const Manifold& manifold = *contact.manifold;
    const auto slop = static_cast<float>(Tolerances(contact.size).slop);
    Vec3f center;
    float weights = 0;
    for (std::uint32_t i = 0; i < contact.count; ++i) {
        const float distance = (manifold.points[i].separation - contact.gap) / slop;
        const float weight = 1 / (1 + distance * distance);
        center += manifold.points[i].arm * weight;
        weights += weight;
    }
    center *= 1 / weights;
    batch.slide[0].leverA.set(lane, center + manifold.between);
    batch.slide[0].leverB.set(lane, center);

    for (std::uint32_t i = 0; i < contact.count; ++i) {
        const Manifold::Point& point = manifold.points[i];
        PointRow& packed = batch.points[i];
        packed.row.leverA.set(lane, point.arm + manifold.between);
        packed.row.leverB.set(lane, point.arm);
        packed.row.mass.lane[lane] = 1;
        packed.row.impulse.lane[lane] = point.force * slots_.substep;
        packed.startSeparation.lane[lane] = point.separation;
        packed.spread.lane[lane] = length(point.arm - center);
    }
}

float ContactPacker::rollingLeverOf(const Order::Link& link, float friction) const {
    const Contact& contact = contacts_[link.index];
    const Collider& a = colliders_[contact.a];
    const Collider& b = colliders_[contact.b];
    const bool rolls = b.round || a.round ||
                       (b.bulge > 0 && std::abs(dot(b.frame.rotation.y.as<float>(),
                                                    contact.manifold->normal)) < tuning::touch.roundTilt);
    float lever = contact.wasPressed && !rolls && canRock(*contact.manifold)
                      ? contactTuning.bluntness * friction * contact.size
                      : 0;
    if (const double resistance = std::max(a.surface.rollingResistance, b.surface.rollingResistance);
        resistance > 0) {
        const Collider& roller = link.slotB < slots_.firstFree && a.convex != nullptr ? a : b;
        lever = std::max(lever, static_cast<float>(resistance * roller.convex->innerRadius));
    }
    return lever;
}

void ContactPacker::packBounce(const Order::Link& link, ContactBatch& batch, std::size_t lane) const {
    const Contact& contact = contacts_[link.index];
    const double restitution =
        std::max(colliders_[contact.a].surface.restitution, colliders_[contact.b].surface.restitution);
    if (!(restitution > 0)) {
        return;
    }
    const double threshold =
        bounceThreshold_.value_or(std::min(contactTuning.bounceSpeed, std::sqrt(gravity_ * contact.size)));
    if (!contact.wasPressed || contact.approach > threshold / 2) {
        batch.bouncy = true;
        batch.restitution.lane[lane] = static_cast<float>(restitution);
        batch.bounceThreshold.lane[lane] = static_cast<float>(threshold);
        batch.pull.lane[lane] = dot(accelerationIn(slots_, link.slotA) - accelerationIn(slots_, link.slotB),
                                    contact.manifold->normal);
    }
}

void ContactPacker::packLane(const Order::Link& link, ContactBatch& batch, std::size_t lane) const {
    const Contact& contact = contacts_[link.index];
    const Manifold& manifold = *contact.manifold;
    const Collider& a = colliders_[contact.a];
    const Collider& b = colliders_[contact.b];
    batch.contacts[lane] = link.index;
    batch.a[lane] = link.slotA;
    batch.b[lane] = link.slotB;
    const Softness softness =
        std::min(link.slotA, link.slotB) < slots_.firstFree ? againstScenery_ : betweenBodies_;
    constexpr float fastestPushOut = contactTuning.fastestPushOut;
    batch.stiffness.lane[lane] = softness.stiffness;
    batch.firmness.lane[lane] = softness.firmness;
    batch.fastestPush.lane[lane] =
        contact.parting ? std::min(contactTuning.gentlePushOut * contact.size, fastestPushOut / 4)
                        : fastestPushOut;
    batch.strongest.lane[lane] = contact.strongest * slots_.substep / static_cast<float>(contact.count);
    if (isImpact(contact)) {
        batch.impact = true;
        batch.lands.lane[lane] = 1;
    }
    if (contact.wasPressed && link.slotA != 0) {
        batch.turning = true;
        batch.carried.lane[lane] = 1;
    }

    const Vec3f u = perpendicular(manifold.normal);
    const Vec3f v = cross(manifold.normal, u);
    batch.normal.set(lane, manifold.normal);
    batch.tangents[0].set(lane, u);
    batch.tangents[1].set(lane, v);
    batch.friction.lane[lane] = std::sqrt(static_cast<float>(a.surface.friction * b.surface.friction));
    batch.slide[0].impulse.lane[lane] = dot(manifold.friction, u) * slots_.substep;
    batch.slide[1].impulse.lane[lane] = dot(manifold.friction, v) * slots_.substep;
    batch.twist.lane[lane] = dot(manifold.torque, manifold.normal) * slots_.substep;
    packPoints(contact, batch, lane);

    if (const float lever = rollingLeverOf(link, batch.friction.lane[lane]); lever > 0) {
        batch.rolling = true;
        batch.rollingLever.lane[lane] = lever;
        batch.roll[0].lane[lane] = dot(manifold.torque, u) * slots_.substep;
        batch.roll[1].lane[lane] = dot(manifold.torque, v) * slots_.substep;
    }
    packBounce(link, batch, lane);
}

void ContactPacker::prefetchFor(std::span<const Order::Link> links) const {
    for (const Order::Link& link : links) {
        const Contact& contact = contacts_[link.index];
        prefetch(contact.manifold);
        prefetch(&colliders_[contact.a].surface);
        prefetch(&colliders_[contact.b].surface);
    }
}

void ContactPacker::pack(std::span<const Order::Link> links, ContactBatch& batch) const {
    batch.pointCount = 0;
    for (const Order::Link& link : links) {
        batch.pointCount = std::max<std::uint32_t>(batch.pointCount, contacts_[link.index].count);
    }
    clearBatch(batch, links.size() < batchWidth);
    for (std::size_t lane = 0; lane < links.size(); ++lane) {
        packLane(links[lane], batch, lane);
    }
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        batch.points[i].separation = batch.points[i].startSeparation;
    }
}

void ContactPacker::prefetchManifolds(const ContactBatch& batch) const {
    for (const std::uint32_t index : batch.contacts) {
        if (index != ContactBatch::noContact) {
            prefetch(contacts_[index].manifold);
        }
    }
}

void ContactPacker::report(const ContactBatch& batch) const {
    for (std::size_t lane = 0; lane < batchWidth && batch.contacts[lane] != ContactBatch::noContact; ++lane) {
        Contact& contact = contacts_[batch.contacts[lane]];
        contact.pressed = hasPressed(batch, lane);
        for (std::uint32_t i = 0; i < contact.count; ++i) {
            contact.pushes[i] = batch.points[i].row.total.lane[lane];
        }
        contact.friction = alongTangents(batch, lane, batch.slide[0].total, batch.slide[1].total);
    }
}

void ContactPacker::keepForces(const ContactBatch& batch,
                               const std::function<bool(const Contact&)>& accepts) const {
    const float rate = 1 / slots_.substep;
    prefetchManifolds(batch);
    for (std::size_t lane = 0; lane < batchWidth && batch.contacts[lane] != ContactBatch::noContact; ++lane) {
        const Contact& contact = contacts_[batch.contacts[lane]];
        if (!accepts(contact)) {
            continue;
        }
        Manifold& manifold = *contact.manifold;
        manifold.pressed = contact.pressed;
        for (std::uint32_t i = 0; i < contact.count; ++i) {
            manifold.points[i].force = batch.points[i].row.impulse.lane[lane] * rate;
        }
        manifold.friction = alongTangents(batch, lane, batch.slide[0].impulse, batch.slide[1].impulse) * rate;
        manifold.torque = manifold.normal * (batch.twist.lane[lane] * rate);
        if (batch.rolling) {
            manifold.torque += alongTangents(batch, lane, batch.roll[0], batch.roll[1]) * rate;
        }
    }
}

} // namespace rv::sim
