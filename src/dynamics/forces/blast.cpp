// An explosion: one outward kick.
#include "core/limits.hpp"
#include "core/random.hpp"
#include "dynamics/force_field.hpp"

namespace rv::forces {
namespace {

struct Blast : Field {
    double speed, spin, jitter;
    Vec3 lean;
    Random random;

    explicit Blast(const ForceArguments& arguments)
        : Field(arguments), speed(arguments.number("speed")), spin(arguments.number("spin")),
          jitter(arguments.number("jitter")), lean(arguments.vector("direction")), random(arguments.seed) {}

    /// By place, to the millimetre, since a piece's number can change when bodies are added.
    Random randomAt(Vec3 place, std::string_view purpose) const {
        Random result = random.branch(purpose);
        for (const double coordinate : {place.x, place.y, place.z}) {
            result = result.branch(static_cast<std::uint64_t>(std::llround(coordinate * 1000)));
        }
        return result;
    }

    Vec3 kick(const BodyState& body) const override {
        const Vec3 away = body.position - center();
        Vec3 direction = lengthSquared(away) > 0 ? normalized(away) : Vec3{0, 1, 0};
        if (lean != Vec3{}) {
            direction = normalized(direction + lean);
        }
        if (jitter > 0) {
            direction += randomAt(body.position, "jitter").inUnitBall() * jitter;
        }
        return direction * (speed * weightAt(body.position));
    }

    Vec3 spinKick(const BodyState& body) const override {
        return spin > 0 ? randomAt(body.position, "spin").direction() * (spin * weightAt(body.position))
                        : Vec3{};
    }
};

} // namespace

ForceKind blast() {
    return {"blast", "Throws pieces outwards at one moment, and breaks the bonds that this overloads.",
            suddenKeys({{.name = "speed",
                         .help = "The outward speed given at the centre (m/s); negative pulls inwards.",
                         .fallback = 0.0,
                         .required = true,
                         .min = -1e5,
                         .max = 1e5},
                        {.name = "radius",
                         .help = "The distance at which that speed has fallen to 0 (m).",
                         .fallback = 1.0,
                         .required = true,
                         .min = 0,
                         .max = limits::coordinate,
                         .nonZero = true},
                        {.name = "spin",
                         .help = "Given at the centre (rad/s), about a random axis for each piece or chunk.",
                         .fallback = 0.0,
                         .min = 0,
                         .max = 1e3},
                        {.name = "jitter",
                         .help = "The share by which each piece's speed and direction may vary.",
                         .fallback = 0.0,
                         .min = 0,
                         .max = 1},
                        {.name = "direction",
                         .help = "Leans the throw this way: a length of 1 counts as much as outwards does, "
                                 "and 10 all but replaces it.",
                         .fallback = Vec3{},
                         .min = -1e6,
                         .max = 1e6}}),
            make<Blast>};
}

} // namespace rv::forces
