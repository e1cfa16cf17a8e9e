// What one copy of a body is made of, before it is sized and placed.
#pragma once

#include "scene/build/model_parts.hpp"

namespace rv::scene {

/// In the body's own axes.
struct Assembly {
    struct Element {
        std::uint32_t shape = 0; ///< Index in `Model::shapes`.
        MassProperties mass;
        std::uint32_t part = 0; ///< Shards of one part have the same.
        std::string name;
        std::shared_ptr<const Track> track; ///< Of an animated part.
        bool mayOverlap = false;            ///< As in Shard.
    };

    std::vector<Element> elements;
    std::vector<SharedFace> faces; ///< Between the shards of each part.

    double volume = 0;
    Vec3 center; ///< Of mass.
    Bounds bounds;
    double radius = 0; ///< About the centre of `bounds`.
};

/// Makes assemblies, and adds the shapes that they use to a model. Messages name no body.
class Assembler {
public:
    Assembler(Model& model, Warnings& warnings) : model_(model), warnings_(warnings) {}

    /// A round shape cannot collide exactly once it is stretched unevenly, so `faceted` makes it a
    /// polyhedron.
    Assembly fromPrimitive(Primitive primitive, bool faceted);
    /// `source` starts each warning about the mesh.
    Assembly fromParts(ModelParts parts, Drive drive, const std::string& source);
    /// The parts share the shards by volume.
    Assembly fromFracture(const ModelParts& parts, FractureSettings settings, const std::string& source);

private:
    /// Moves the shape so that `center` is its origin.
    std::uint32_t addShape(Shape shape, Vec3 center);
    Assembly finish(Assembly assembly, const std::string& source = {}) const;

    Model& model_;
    Warnings& warnings_;
    std::uint64_t triangles_ = 0;
};

} // namespace rv::scene
