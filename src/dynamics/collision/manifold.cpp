#include "dynamics/collision/manifold.hpp"

namespace rv::sim {
namespace {

/// The cosine of the most that a normal may have turned for its forces to be kept.
constexpr float keptNormal = 0.9F;

std::span<Manifold::Point> pointsOf(Manifold& manifold) {
    return std::span(manifold.points).first(manifold.count);
}

void inheritForces(Manifold& heir, Manifold& old) {
    heir.friction += old.friction;
    heir.torque += old.torque;
    heir.pressed = true;
    for (const Manifold::Point& source : pointsOf(old)) {
        const auto nearer = [&source](const Manifold::Point& a, const Manifold::Point& b) {
            return lengthSquared(a.anchor - source.anchor) < lengthSquared(b.anchor - source.anchor);
        };
        const std::span<Manifold::Point> points = pointsOf(heir);
        std::min_element(points.begin(), points.end(), nearer)->force += source.force;
    }
}

/// The speed at which B's point at `arm` leaves A's along the normal.
class PartingSpeed {
public:
    PartingSpeed(const Manifold& manifold, const Encounter& encounter) {
        const Collider& a = encounter.a;
        const Collider& b = encounter.b;
        const Vec3 normal = manifold.normal.as<double>();
        const Vec3 centerA = a.velocity + cross(a.angularVelocity, manifold.between.as<double>() - a.arm);
        const Vec3 centerB = b.velocity - cross(b.angularVelocity, b.arm);
        atCenter_ = static_cast<float>(dot(normal, centerB - centerA));
        gradient_ = cross(normal, b.angularVelocity - a.angularVelocity).as<float>();
    }

    float at(Vec3f arm) const { return atCenter_ + dot(gradient_, arm); }

private:
    float atCenter_ = 0;
    Vec3f gradient_;
};

} // namespace

void renewManifolds(std::span<const Patch> patches, std::vector<Manifold>& manifolds,
                    std::vector<Manifold>& spare) {
    spare.clear();
    for (const Patch& patch : patches) {
        if (patch.points.empty()) {
            continue;
        }
        Manifold& manifold = spare.emplace_back();
        manifold.localNormal = patch.normal.as<float>();
        manifold.time = static_cast<float>(patch.time);
        for (const Patch::Point& point : patch.points) {
            const double level = dot(manifold.localNormal.as<double>(), point.position) - point.separation;
            manifold.points[manifold.count++] = {patch.place.toInner(point.position).as<float>(),
                                                 static_cast<float>(level)};
        }
    }
    for (Manifold& old : manifolds) {
        Manifold* heir = nullptr;
        float best = keptNormal;
        for (Manifold& manifold : spare) {
            const float alignment = dot(manifold.localNormal, old.localNormal);
            if (old.pressed && alignment > best && manifold.time == 0) {
                best = alignment;
                heir = &manifold;
            }
        }
        if (heir != nullptr) {
            inheritForces(*heir, old);
        }
    }
    manifolds = spare;
}

void scaleForces(Manifold& manifold, float factor) {
    manifold.friction *= factor;
    manifold.torque *= factor;
    for (Manifold::Point& point : pointsOf(manifold)) {
        point.force *= factor;
    }
}

float placeManifold(Manifold& manifold, const Encounter& encounter) {
    const Collider& a = encounter.a;
    const Collider& b = encounter.b;
    const double time = manifold.time;
    const Frame frameA = time > 0 ? a.frameAfter(time) : a.frame;
    const Frame frameB = time > 0 ? b.frameAfter(time) : b.frame;
    const auto centerOf = [time](const Collider& collider) {
        const Vec3 now = collider.frame.position - collider.arm;
        return time > 0 ? now + (collider.velocity - cross(collider.angularVelocity, collider.arm)) * time
                        : now;
    };
    const Vec3 centerB = centerOf(b);
    const Vec3 normal = frameA.rotation * manifold.localNormal.as<double>();
    const double level = dot(normal, frameB.position - frameA.position);
    manifold.normal = normal.as<float>();
    manifold.between = (centerB - centerOf(a)).as<float>();

    float least = std::numeric_limits<float>::infinity();
    for (Manifold::Point& point : pointsOf(manifold)) {
        const Vec3 anchor = frameB.rotation * point.anchor.as<double>();
        point.arm = (frameB.position - centerB + anchor).as<float>();
        point.separation = static_cast<float>(level + dot(normal, anchor) - point.level);
        if (time > 0) {
            // Run back to the start along a straight line, as the solver will run forwards. They were apart
            // then.
            const float atStart =
                point.separation - PartingSpeed(manifold, encounter).at(point.arm) * manifold.time;
            point.separation = std::max(atStart, static_cast<float>(encounter.touch));
        }
        least = std::min(least, point.separation);
    }
    return least;
}

Contact describeContact(Manifold& manifold, const Encounter& encounter) {
    Contact contact{.manifold = &manifold,
                    .bodyA = encounter.a.body,
                    .bodyB = encounter.b.body,
                    .gap = std::numeric_limits<float>::infinity(),
                    .size = static_cast<float>(encounter.size),
                    .spin = static_cast<float>(std::max(encounter.a.spin, encounter.b.spin)),
                    .wasPressed = manifold.pressed};
    const PartingSpeed parting(manifold, encounter);
    const auto horizon = static_cast<float>(encounter.horizon);
    const auto touch = static_cast<float>(encounter.touch);
    const auto range = static_cast<float>(encounter.range() + tuning::touch.reboundShare * encounter.wobble);
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
        const Manifold::Point& point = manifold.points[i];
        const float approach = -parting.at(point.arm);
        const float nearest = point.separation - std::max(approach, 0.0F) * horizon;
        contact.gap = std::min(contact.gap, point.separation);
        if (approach > contact.approach && nearest < touch) {
            contact.approach = approach;
            contact.arrival = std::max(point.separation, 0.0F) / approach;
        }
        if (nearest < range || point.force > 0) {
            if (i != contact.count) {
                std::swap(manifold.points[i], manifold.points[contact.count]);
            }
            ++contact.count;
        }
    }
    if (contact.count == 0) {
        manifold.pressed = false;
        scaleForces(manifold, 0);
    }
    return contact;
}

Footprint footprintOf(const Contact& contact, const Collider& a, const Collider& b) {
    const Manifold& manifold = *contact.manifold;
    double touching = infinity;
    for (std::uint32_t i = 0; i < contact.count; ++i) {
        touching = std::min(touching, manifold.points[i].separation + Tolerances(contact.size).slop);
    }
    std::array<Vec3, maxContactPoints> corners;
    std::size_t count = 0;
    Vec3 sum, moment;
    double pressure = 0;
    for (std::uint32_t i = 0; i < contact.count; ++i) {
        const Vec3 arm = manifold.points[i].arm.as<double>();
        moment += arm * contact.pushes[i];
        pressure += contact.pushes[i];
        if (manifold.points[i].separation <= touching) {
            sum += corners[count++] = arm;
        }
    }
    // The four triangles of a quadrilateral's corners cover it twice, in whatever order they come.
    double area = 0;
    for (std::size_t skipped = count == 4 ? 0 : 3; count >= 3 && skipped < 4; ++skipped) {
        const Vec3 corner = corners[(skipped + 1) % 4];
        area += length(cross(corners[(skipped + 2) % 4] - corner, corners[(skipped + 3) % 4] - corner)) / 2;
    }
    const Vec3 center = sum / static_cast<double>(count);
    const Vec3 arm = pressure > 0 ? moment / pressure : center;
    const Vec3 origin = b.frame.position - b.arm;
    const Vec3 passing = b.velocity + cross(b.angularVelocity, arm - b.arm) - a.velocity -
                         cross(a.angularVelocity, arm + manifold.between.as<double>() - a.arm);
    return {origin + arm,     origin + center, manifold.normal.as<double>(), count == 4 ? area / 2 : area,
            contact.approach, length(passing)};
}

} // namespace rv::sim
