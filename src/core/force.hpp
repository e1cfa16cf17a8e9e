// What a force is to the solver, and how a kind of force describes its keys to the scene reader.
#pragma once

#include "core/math.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace rv {

/// A piece as a force sees it, in world axes.
struct BodyState {
    std::uint32_t piece = 0;
    double mass = 0;
    Vec3 position; ///< Of the centre of mass.
    Quat orientation;
    Vec3 velocity;
    Vec3 angularVelocity;
};

/// In world axes; the force acts at the centre of mass.
struct Load {
    Vec3 force;  ///< N
    Vec3 torque; ///< N m
};

/// Called from several threads at once, so it keeps no state.
class Force {
public:
    virtual ~Force() = default;

    double start = 0;      ///< s. The force acts from here ...
    double end = infinity; ///< ... to here.

    virtual Load load(const BodyState& /*body*/, double /*time*/) const { return {}; }

    /// A change of velocity given once, at `start`.
    virtual Vec3 kick(const BodyState& /*body*/) const { return {}; }
    /// The same for the spin (rad/s). It is asked once for all the pieces that move as one.
    virtual Vec3 spinKick(const BodyState& /*body*/) const { return {}; }

    /// Whether it parts, at `start`, whatever holds two pieces together at `point`.
    virtual bool severs(Vec3 /*point*/) const { return false; }
    /// The same for a joint, which may span a distance.
    virtual bool seversLine(Vec3 from, Vec3 to) const { return severs(from) || severs(to); }
};

using ForceValue = std::variant<double, Vec3>;

/// One key of a force in a scene file.
struct ForceKey {
    std::string name;
    std::string help;    ///< One sentence, with the unit.
    ForceValue fallback; ///< Gives the type, and the value when the key is left out.
    bool required = false;
    double min = -1e9, max = 1e9; ///< For a number, or for each part of a vector.
    bool nonZero = false;
};

/// The checked value of every key of a force, by name.
struct ForceArguments {
    std::map<std::string, ForceValue, std::less<>> values;
    std::uint64_t seed = 0; ///< Follows the scene's seed.

    double number(const std::string& key) const { return std::get<double>(values.at(key)); }
    Vec3 vector(const std::string& key) const { return std::get<Vec3>(values.at(key)); }
};

/// `{"NAME": {keys}}` in a scene's `forces`.
struct ForceKind {
    std::string name;
    std::string help;
    std::vector<ForceKey> keys;
    std::shared_ptr<const Force> (*make)(const ForceArguments&);
};

} // namespace rv
