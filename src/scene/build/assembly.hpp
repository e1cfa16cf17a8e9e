// What one copy of a body is made of, before it is sized and placed.
#pragma once

#include "scene/build/cut_plan.hpp"
#include "scene/contents.hpp"

namespace rv::scene {

/// In the body's own axes.
struct Assembly {
    struct Element {
        std::uint32_t shape = 0; ///< Index in `Model::shapes`.
        MassProperties mass;
        std::uint32_t part = 0; ///< Index in `parts`.
        std::string name;
        std::shared_ptr<const Track> track; ///< Of an animated part.
        bool mayOverlap = false;            ///< As in Shard.
        std::optional<std::uint32_t> chunk; ///< Among those of its part.
    };

    /// One solid as it was modelled, whether it is cut or not.
    struct Part {
        std::string node;
        const Body* ruled = nullptr; ///< As in ModelParts.
        double volume = 0;
        Vec3 center; ///< Of mass.

        const Body& keys(const Body& body) const { return ruled != nullptr ? *ruled : body; }
    };

    std::vector<Part> parts;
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
    Assembler(const SceneContents& contents, Model& model, Warnings& warnings)
        : contents_(contents), model_(model), warnings_(warnings) {}

    /// A round shape cannot collide exactly once it is stretched unevenly, so `faceted` makes it a
    /// polyhedron.
    Assembly fromPrimitive(Primitive primitive, bool faceted);
    /// Cuts the parts that `plan` says to, which is none if it is empty. `source` starts each warning.
    Assembly fromParts(ModelParts parts, const Body& body, const CutPlan& plan, const std::string& source);

private:
    /// Returns what is wrong with the part's mesh, if anything.
    std::string addShards(Mesh mesh, const ModelParts::Part& part, const Body& keys, const PartCut& cut,
                          Assembly& assembly);
    /// Moves the shape so that `center` is its origin.
    std::uint32_t addShape(Shape shape, Vec3 center);
    Assembly finish(Assembly assembly, const std::string& source = {}) const;

    const SceneContents& contents_;
    Model& model_;
    Warnings& warnings_;
    std::uint64_t triangles_ = 0;
};

} // namespace rv::scene
