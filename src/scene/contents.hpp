// All that a checked scene says, with the models and tables that it names.
#pragma once

#include "core/output_settings.hpp"
#include "formats/pose_table.hpp"
#include "scene/body.hpp"
#include "scene/joint.hpp"

#include <map>

namespace rv {
namespace scene {

struct SceneForce {
    std::shared_ptr<const Force> (*make)(const ForceArguments&) = nullptr;
    ForceArguments arguments;
};

/// A named material, or the ground's. What is left out comes from the material that it changes.
struct SubstanceChanges {
    std::optional<double> density, friction, restitution, rollingResistance, strength, bendDegrees;
    std::optional<BreaksLike> breaksLike;
};

/// One item of the scene's own `bonds`.
struct SceneBonding {
    std::vector<std::string> between; ///< Two patterns for the names of bodies.
    Bonding bonding;
};

struct SceneGround {
    double height = 0;
    std::string material;
    SubstanceChanges changes;
};

} // namespace scene

struct SceneContents {
    std::string label; ///< Starts every message: the file, and the variant if any.
    Model world;       ///< The settings of the whole scene. It has no shapes, pieces or forces yet.
    OutputSettings output;
    Budget budget;

    std::optional<scene::SceneGround> ground;
    std::map<std::string, scene::SubstanceChanges> materials;
    std::vector<scene::Body> bodies;
    std::vector<scene::SceneBonding> bonds;
    std::vector<scene::SceneJoint> joints;
    std::vector<scene::SceneForce> forces;

    std::map<Path, std::shared_ptr<const TextureImage>> insideImages;
    std::optional<Path> poseFile;
    std::optional<PoseTable> poses;
    std::vector<Path> files; ///< Models, their side files and the table.
    Warnings warnings;       ///< Without the label.
};

} // namespace rv
