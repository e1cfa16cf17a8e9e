// The tables of keys, one file for each topic.
#pragma once

#include "scene/contents.hpp"
#include "scene/keys/types.hpp"

namespace rv::scene {

inline constexpr std::uint32_t formatVersion = 1;
inline constexpr std::uint32_t defaultFrames = 120;

/// The keys that say what a file is. They are read before its other keys are laid over its bases.
struct Preamble {
    std::string schema;
    std::uint32_t version = formatVersion;
    std::string name;
    std::vector<Path> bases;
    bool isAbstract = false;
    Json variants;
};

const Type<Preamble>& preambleType();
/// Its keys include those of the preamble, which a document must no longer have when it is read.
Type<SceneContents> sceneType(std::span<const ForceKind> forceKinds);

const Type<Body>& bodyType();
const Type<OutputSettings>& outputType();
const Type<Budget>& budgetType();
Type<SceneForce> forceType(std::span<const ForceKind> forceKinds);

Type<SceneJoint> jointType();

Type<BodyShape> shapeType();
Type<Color> colorType();
Type<Palette> paletteType();
/// For patterns.hpp.
Type<std::string> patternType();
/// One of those, or a list.
Type<std::vector<std::string>> patternsType();
/// Three sizes, or one for all three, or a range of either.
Type<Ranged<Vec3>> sizeType(Span span);
Type<Quat> quaternionType();

Fields<BodyOptions> modelFields();
Fields<BodyOptions> copyFields();
Fields<BodyOptions> driveFields();
Fields<BodyOptions> destructionFields();
Fields<BodyFracture> cutFields();
Fields<Bonding> bondFields();
Type<std::vector<SceneBonding>> sceneBondsType();

/// All the keys of a body but `rules`.
Fields<Body> bodyFields();
Field<BodyOptions> rulesField();
/// Lays the keys of a rule over those that a part has so far.
void readRuleOver(Body& part, const Value& rule);

inline constexpr Span densities{1e-6, 1e9, "kg/m^3", "concrete is about 2400"};
inline constexpr Span frictions{0, 100, "", "ice is about 0.05, rubber about 1"};
inline constexpr Span restitutions{0, 1, "", "0 does not bounce, 1 loses no speed"};
inline constexpr Span rollingResistances{0, 10, "", "rubble is about 0.1"};
inline constexpr Span strengths{1e-6, 1e18, "Pa", "mortar is about 2e5"};
inline constexpr Span bendAngles{0, 180, "degrees", "0 is brittle"};
inline constexpr Span angles{-1e9, 1e9, "degrees"};

/// Refuses a list of keys that is not in order of time.
template <typename Item, typename TimeOf>
void requireTimeOrder(const std::vector<Item>& keys, const Value& value, TimeOf timeOf) {
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (timeOf(keys[i]) <= timeOf(keys[i - 1])) {
            value[i].refuse(concat("its time must be later than the ", timeOf(keys[i - 1]), " s before it"));
        }
    }
}

} // namespace rv::scene
