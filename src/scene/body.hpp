// One item of a scene's `bodies`, as stated and checked. The keys and their meanings are in keys/.
#pragma once

#include "core/model.hpp"
#include "core/text.hpp"
#include "formats/clip.hpp"
#include "geometry/fracture.hpp"
#include "geometry/primitives.hpp"
#include "scene/ranged.hpp"

#include <functional>
#include <span>
#include <variant>

namespace rv::scene {

struct Solid {
    enum class Kind : std::uint8_t { box, sphere, cylinder, capsule, rock, hull, mesh };

    Kind kind = Kind::box;
    /// Edge lengths for a box or a rock. For round shapes x is the radius and y the height.
    Ranged<Vec3> size{Vec3{1, 1, 1}};
    std::shared_ptr<const std::vector<Vec3>> points;
    std::shared_ptr<const Path> file;
};

struct BodyShape {
    Solid solid;
    std::uint32_t segments = defaultSegments;
};

enum class Parts : std::uint8_t { whole, nodes, islands };
enum class UpAxis : std::uint8_t { y, z };

struct QuatRange {
    Quat min, max;
};
struct AnyRotation {};
/// The vector is in degrees about X, then Y, then Z.
using Orientation = std::variant<QuatRange, Ranged<Vec3>, AnyRotation>;

Quat fromDegrees(Vec3 degrees);

/// One colour, a blend between two, or a pick from several.
struct Palette {
    Color min, max;
    std::vector<Color> picks;
};

struct Grid {
    Vector3<std::uint32_t> count;
    std::optional<Vec3> spacing;
    Vec3 stagger;
};

struct Scatter {
    std::uint32_t count = 1;
    Vec3 box;
    double sphere = 0;
    std::optional<bool> overlap;
};

struct Trail {
    std::uint32_t count = 1;
    std::vector<Vec3> points;
    bool tilt = false;
    double rollDegrees = 0;
};

/// Each channel is linear between the keys that state it.
struct Keyframes {
    template <typename T>
    using Channel = std::vector<std::pair<double, T>>;

    Channel<Vec3> position, degrees;
    Channel<Quat> orientation;
    Channel<double> scale;
};

struct Animation {
    std::vector<std::string> names; ///< Empty for the model's own choice.
    Clip clip;                      ///< Set once the model is read.
};

struct Release {
    Ranged<double> time;
    std::optional<double> speed;
    std::optional<Vec3> from, direction;
};

struct BodyFracture {
    FractureSettings settings;
    std::optional<std::uint64_t> seed;
    std::optional<double> size; ///< m across a shard. It stands in for `settings.pieces`.
    std::uint32_t clusters = 0;
    bool natural = false; ///< The material picks the spread of sizes, and cuts wood plank by plank.
    std::optional<double> spread;
    std::optional<Path> insideTexture;
};

struct BondRegion {
    Bounds box;
    double strength = 0;
};

inline constexpr double innerStrengthFactor =
    5; ///< The default of `Bonding::innerStrength`, over the strength.

struct Bonding {
    std::optional<Ranged<double>> strength, innerStrength;
    std::optional<double> gap, bendDegrees;
    double holdUntil = 0;
    std::vector<BondRegion> regions;
};

/// Which keys a rule has stated for each of its parts. Those of the body itself are shared among its parts.
struct EachPart {
    bool pieces = false, clusters = false, mass = false, force = false, torque = false, spin = false;
};

struct Body;
struct RuledParts;

struct BodyLife {
    Life life;
    Ranged<double> delay;
};

struct BodyDebris {
    std::uint32_t count = 500;
    std::optional<double> size; ///< m
    double scatter = 1;
    std::shared_ptr<const BodyLife> life;
};

/// The keys that few bodies state, kept apart so that a long list of plain bodies stays small.
struct BodyOptions {
    std::optional<double> metresPerUnit;
    std::optional<UpAxis> upAxis;
    std::optional<std::vector<std::string>> include, exclude; ///< Patterns for the names of nodes.
    Parts parts = Parts::whole;
    std::optional<std::variant<Ranged<Vec3>, Mat3>> inertia;

    std::optional<Grid> grid;
    std::optional<Scatter> scatter;
    std::optional<Trail> path;

    Ranged<Vec3> force, torque;
    Ranged<double> drag = 1, spinDrag = 1, linearDamping, angularDamping;

    std::vector<std::string> groupNames;
    std::optional<std::vector<std::string>> collidesWithNames;
    std::uint32_t groups = 1, collidesWith = ~0U; ///< Set from the names once all bodies are read.

    bool fixed = false;
    bool exported = true;
    bool asleep = false;
    std::shared_ptr<const Keyframes> keyframes;
    std::optional<Animation> animation;
    bool animationRepeats = false;
    Release release;
    bool statesRelease = false;

    std::shared_ptr<const BodyFracture> fracture;
    std::optional<Bonding> bonds;
    std::vector<Bounds> anchors;
    std::optional<BodyDebris> debris;
    std::shared_ptr<const BodyLife> life;

    std::vector<Body> rules;                 ///< Each as if it were a body of its own.
    std::shared_ptr<const RuledParts> ruled; ///< Set from them once the model is read.
    // For a part, once rules are laid over its body's keys.
    EachPart eachPart;
    bool loose = false; ///< A rule took its bonds away, so the scene's own pass it over too.

    bool hasGivenMotion() const { return keyframes || animation; }
    /// s. How long the bake of a body that has an animation is to last by default.
    double endOfMotion() const;
};

enum class BreaksLike : std::uint8_t { stone, wood, glass };

/// What a named material sets, unless the body states it.
struct Substance {
    double density = 1000;
    Surface surface;
    double strength = 5e5;
    double bendDegrees = 0;
    BreaksLike breaksLike = BreaksLike::stone;
};

struct Body {
    std::string name;
    BodyShape shape;
    Ranged<Vec3> scale{Vec3{1, 1, 1}};
    Ranged<Vec3> position;
    Orientation orientation;
    Ranged<Vec3> velocity, angularVelocity;
    bool spinsInOwnAxes = false;
    Palette color;

    std::string material;
    Substance substance; ///< Set from `material` once the scene's own are read.
    std::optional<Ranged<double>> mass, density, friction, restitution, rollingResistance;

    std::shared_ptr<const ModelFile> model;  ///< Set once it is read. It has the chosen nodes alone.
    std::shared_ptr<BodyOptions> ownOptions; ///< Null while all have their defaults.

    const BodyOptions& options() const;
    BodyOptions& editOptions();

    Drive drive() const;
    bool isBaked() const { return options().exported && !options().fixed; }
    bool isSimulated() const { return drive() == Drive::simulated; }
    bool isCut() const { return options().fracture != nullptr; }
    /// Whether `test` holds for the keys of some part: the body's own, or what its rules make of them.
    template <typename Test>
    bool anyPart(Test test) const {
        const std::span<const Body> all = keysOfParts();
        return std::any_of(all.begin(), all.end(), [&](const Body& keys) { return std::invoke(test, keys); });
    }
    std::span<const Body> keysOfParts() const;
    /// At most limits::pieces cubed, which fits.
    std::uint64_t copies() const;
};

/// How a message names one of the scene's bodies.
inline std::string placeOfBody(std::size_t index) {
    return concat("bodies[", index, ']');
}

} // namespace rv::scene
