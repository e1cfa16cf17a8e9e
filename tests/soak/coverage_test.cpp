#include "dynamics/force_catalogue.hpp"
#include "scene/schema.hpp"
#include "soak/random_scene.hpp"
#include "support/catch.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace rv::test {
namespace {

using KeyPaths = std::set<std::string>;

constexpr std::uint64_t seedsSampled = 1000;

/// A rule's keys are a body's, and each list shares the path of its items.
std::string pathTo(const std::string& parent, const std::string& key) {
    const bool isBodyKey = parent == ".bodies.rules" && key != "nodes" && key != "slot";
    return (isBodyKey ? ".bodies" : parent) + '.' + key;
}

/// `min` and `max` are passed over: a box needs both, and a range is one feature whatever its key.
void addSchemaKeys(const nlohmann::json& schema, const std::string& path, KeyPaths& keys) {
    for (const auto& item : schema.items()) {
        const nlohmann::json& part = item.value();
        if (item.key() == "properties") {
            for (const auto& property : part.items()) {
                if (property.key() != "min" && property.key() != "max") {
                    keys.insert(pathTo(path, property.key()));
                    addSchemaKeys(property.value(), pathTo(path, property.key()), keys);
                }
            }
        } else if (item.key() == "additionalProperties" && part.is_object()) {
            addSchemaKeys(part, path + ".own", keys); // The name of the scenes' material.
        } else if (item.key() == "items" && part.is_object()) {
            addSchemaKeys(part, path, keys);
        } else if (item.key() == "anyOf") {
            for (const nlohmann::json& option : part) {
                addSchemaKeys(option, path, keys);
            }
        }
    }
}

void strikeOutKeys(const nlohmann::json& value, const std::string& path, KeyPaths& keys) {
    keys.erase(path);
    if (value.is_structured()) {
        for (const auto& item : value.items()) {
            strikeOutKeys(item.value(), value.is_object() ? pathTo(path, item.key()) : path, keys);
        }
    }
}

} // namespace

TEST_CASE("the random scenes write every key of the schema, and each check gets a good share", "[slow]") {
    KeyPaths unwritten;
    addSchemaKeys(nlohmann::json::parse(sceneSchema(forceKinds())), "", unwritten);
    REQUIRE(unwritten.contains(".joints.hinge.motor.torque"));
    std::uint64_t energy = 0, ground = 0, rest = 0;
    for (std::uint64_t seed = 0; seed < seedsSampled; ++seed) {
        const RandomScene scene = randomScene(seed);
        strikeOutKeys(nlohmann::json::parse(scene.json), "", unwritten);
        energy += scene.promises.gainsNoEnergy ? 1 : 0;
        ground += scene.promises.staysAboveGround ? 1 : 0;
        rest += scene.promises.comesToRest ? 1 : 0;
    }
    CHECK(unwritten == KeyPaths{
                           ".$schema",              // For editors alone.
                           ".abstract", ".extends", // Gone once the files are merged into one scene.
                           ".poses",                // Replaces the simulation.
                       });
    CHECK(std::min({energy, ground, rest}) > seedsSampled / 3);
}

} // namespace rv::test
