#include "dynamics/debris/shedding.hpp"

#include "dynamics/tuning.hpp"

#include <map>
#include <numeric>

namespace rv::sim {
namespace {

/// A random unit vector at right angles to `normal`.
Vec3 sidewaysFrom(Vec3 normal, Random& random) {
    const Vec3 across = cross(normal, random.direction());
    return across == Vec3{} ? perpendicular(normal) : normalized(across);
}

} // namespace

Shedding::Shedding(const DebrisPool& pool, const Model& model, std::span<Bit> bits)
    : pool_(pool), bits_(bits) {
    for (const Bond& given : pool.faces) {
        Face& face = closed_.emplace_back(Face{{given.a, given.b}, {}, {}, given.area});
        for (std::size_t side = 0; side < 2; ++side) {
            const Piece& piece = model.pieces[face.pieces[side]];
            face.centers[side] = unrotate(piece.orientation, given.center - piece.position);
            face.normals[side] = unrotate(piece.orientation, side == 0 ? given.normal : -given.normal);
        }
        area_ += given.area;
    }
    for (const Bit& bit : bits) {
        opening_ += 2 * bit.radius / static_cast<double>(bits.size());
    }
    forFaces_ = area_ > 0 ? static_cast<std::size_t>(std::ceil(tuning::debris.faceShare * pool.count)) : 0;

    // Scenery and keyframed bodies take what is thrown at them, so a blow is measured against what strikes.
    const bool isSimulated = model.pieces[pool.sources.front()].drive == Drive::simulated;
    std::map<std::uint32_t, double> ofBodies;
    for (std::uint32_t piece = 0; piece < model.pieces.size(); ++piece) {
        ownMass_ += isSimulated && isSource(piece) ? model.pieces[piece].mass : 0;
        ofBodies[model.pieces[piece].body] +=
            model.pieces[piece].drive == Drive::simulated ? model.pieces[piece].mass : 0;
    }
    for (std::size_t piece = 0; !isSimulated && piece < model.pieces.size(); ++piece) {
        strikingMasses_.push_back(ofBodies[model.pieces[piece].body]);
    }
}

bool Shedding::isSource(std::uint32_t piece) const {
    return std::binary_search(pool_.sources.begin(), pool_.sources.end(), piece);
}

void Shedding::shed(const BitTick& tick, std::span<const Event> events) {
    watchFaces(tick);
    watchBlows(tick, events);
    const auto isDue = [&tick](const Birth& birth) { return birth.time < tick.start + tick.length; };
    for (const Birth& birth : due_) {
        if (isDue(birth)) {
            bearOnFace(birth, tick);
        }
    }
    std::erase_if(due_, isDue);
}

template <typename Give>
void Shedding::shareOut(std::span<const double> weights, double wanted, std::size_t& spentOnKind, Give give) {
    const double count = std::round(wanted) - static_cast<double>(spentOnKind);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::size_t cause = 0;
    double passed = 0;
    for (std::size_t index = 0; static_cast<double>(index) < count && total > 0; ++index) {
        const double place = (static_cast<double>(index) + bits_[spent_].random.uniform()) / count * total;
        for (; cause + 1 < weights.size() && passed + weights[cause] < place; ++cause) {
            passed += weights[cause];
        }
        ++spentOnKind;
        give(cause, spent_++);
    }
}

/// A broken bond is not enough: the cracks of a wall that still stands let nothing out.
void Shedding::watchFaces(const BitTick& tick) {
    std::vector<Birth> parted;
    std::vector<double> areas;
    std::size_t kept = 0;
    for (const Face& face : closed_) {
        const Forecast &a = tick.obstacles[face.pieces[0]], &b = tick.obstacles[face.pieces[1]];
        if (a.changed || b.changed) {
            const Vec3 onA = a.first.toOuter(face.centers[0]), onB = b.first.toOuter(face.centers[1]);
            if (lengthSquared(onB - onA) > opening_ * opening_) {
                // Shards that fly off side by side part slowly, however violent the break.
                const Vec3 first = a.velocityAt(onA), second = b.velocityAt(onB);
                parted.push_back(
                    {0, tick.start, face, std::max(length(second - first), length(first + second) / 4)});
                areas.push_back(face.area);
                partedArea_ += face.area;
                continue;
            }
        }
        closed_[kept++] = face;
    }
    closed_.resize(kept);
    if (parted.empty() || forFaces_ == 0) {
        return;
    }
    const double whole = std::max(0.0, 1 - partedArea_ / area_);
    const double wanted = static_cast<double>(forFaces_) * std::sqrt(1 - whole * whole);
    shareOut(areas, wanted, spentOnFaces_, [&](std::size_t cause, std::size_t bit) {
        const double lateness = bits_[bit].random.uniform();
        Birth& birth = due_.emplace_back(parted[cause]);
        birth.bit = bit;
        birth.time += tuning::debris.trickleTime * lateness * lateness * lateness;
        birth.partingSpeed *= 1 - lateness * lateness; // What crumbles off later just falls.
    });
}

void Shedding::watchBlows(const BitTick& tick, std::span<const Event> events) {
    std::vector<const Event*> hard;
    std::vector<double> energies;
    for (const Event& event : events) {
        if (event.kind == Event::Kind::impact && event.speed >= tuning::debris.hardBlow &&
            (isSource(event.a) || isSource(event.b))) {
            hard.push_back(&event);
            energies.push_back(event.impulse * event.speed);
            const double mass = strikingMasses_.empty()
                                    ? ownMass_
                                    : strikingMasses_.at(isSource(event.a) ? event.b : event.a);
            blows_ += mass > 0 ? event.impulse / mass : 0;
        }
    }
    const double taken = blows_ / tuning::debris.spendingBlow;
    const double wanted =
        static_cast<double>(bits_.size() - forFaces_) * taken / std::sqrt(1 + taken * taken);
    shareOut(energies, wanted, spentOnBlows_,
             [&](std::size_t cause, std::size_t bit) { bearAtBlow(bits_[bit], *hard[cause], tick); });
}

void Shedding::bearOnFace(const Birth& birth, const BitTick& tick) {
    Bit& bit = bits_[birth.bit];
    const Face& face = birth.face;
    const std::size_t side = isSource(face.pieces[1]) ? bit.random.bits() % 2 : 0;
    const Forecast& source = tick.obstacles[face.pieces[side]];
    if (!source.present) {
        return;
    }
    const Vec3 normal = source.first.rotation * face.normals[side];
    const Vec3 sideways = sidewaysFrom(normal, bit.random);
    const Vec3 position = source.first.toOuter(face.centers[side]) + normal * bit.radius +
                          sideways * std::sqrt(face.area / pi * bit.random.uniform());
    bit.like = face.pieces[side];
    const Vec3 direction = sideways + normal * bit.random.uniform();
    launch(bit, position, source.velocityAt(position), direction, birth.partingSpeed, tick);
}

/// It squirts out from under the rim of the lighter of the two, away from the other.
void Shedding::bearAtBlow(Bit& bit, const Event& blow, const BitTick& tick) const {
    const Bodies& bodies = tick.state.bodies;
    const auto massOf = [&](std::uint32_t piece) {
        return piece == Event::ground || tick.obstacles[piece].immovable
                   ? infinity
                   : bodies.rigid[bodies.bodyOf(piece)].mass;
    };
    const bool isFirstLighter = massOf(blow.a) <= massOf(blow.b);
    const std::uint32_t lighter = isFirstLighter ? blow.a : blow.b;
    const Vec3 away = isFirstLighter ? -blow.normal : blow.normal;
    const Vec3 sideways = sidewaysFrom(away, bit.random);
    const Vec3 middle = blow.position + away * bit.radius;
    const double reach = 2 * (bodies.reach[bodies.bodyOf(lighter)] + bit.radius);
    const Vec3 position =
        tick.obstacles.firstTouchOf(lighter, {middle + sideways * reach, middle, 2 * bit.radius});
    bit.like = isSource(blow.a) ? blow.a : blow.b;
    launch(bit, position, tick.obstacles[bit.like].velocityAt(position),
           sideways + away * bit.random.uniform(0.2, 1.2), blow.speed, tick);
}

/// `cause` is the speed of the parting or the blow.
void Shedding::launch(Bit& bit, Vec3 position, Vec3 velocity, Vec3 direction, double cause,
                      const BitTick& tick) const {
    const double most =
        std::min(tuning::debris.scatterShare * cause, tuning::debris.fastestScatter) * pool_.scatter;
    bit.phase = Bit::Phase::loose;
    bit.bornAt = bit.strayedAt = tick.start;
    bit.emergesAt = tick.start + (forFaces_ > 0 ? tuning::debris.emergingTime : 0);
    bit.from = bit.to = position;
    bit.velocity = velocity + normalized(direction) * (most * bit.random.uniform(0.2, 1));
    bit.spin = bit.random.inUnitBall() * tuning::debris.fastestSpin;
}

} // namespace rv::sim
