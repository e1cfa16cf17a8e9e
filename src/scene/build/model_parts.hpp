// A model file as a body sees it: in metres, Y up, and whole or divided into parts.
#pragma once

#include "scene/body.hpp"

namespace rv::scene {

struct ModelParts {
    /// A point `p` of the mesh is at `offset + p`, or for an animated part at `track->at(time) * p`.
    struct Part {
        std::uint32_t mesh = 0; ///< Instances that differ only in place share one.
        Vec3 offset;
        std::string name;
        std::shared_ptr<const Track> track;
        const Body* ruled = nullptr; ///< What rules make of the body's keys. Null if it has none.

        const Body& keys(const Body& body) const { return ruled != nullptr ? *ruled : body; }
    };

    std::vector<Mesh> meshes;
    std::vector<Part> parts;
};

/// `timing` gives the span over which an animation has to be rigid.
ModelParts divideModel(const Body& body, const Timing& timing, Warnings& warnings);

/// The node whose faces come nearest to a point, given in metres and with Y up.
const ModelNode& nearestNode(const Body& body, Vec3 point);

} // namespace rv::scene
