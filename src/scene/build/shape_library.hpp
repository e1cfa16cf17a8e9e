// Builds each distinct shape once, however many bodies and copies use it.
#pragma once

#include "scene/build/assembly.hpp"

#include <map>
#include <set>
#include <tuple>

namespace rv::scene {

/// An assembly that lasts as long as its library, and what multiplies it along its axes.
struct SizedAssembly {
    const Assembly* assembly = nullptr;
    Vec3 stretch{1, 1, 1};

    Vec3 size() const { return multiplyEach(assembly->bounds.size(), stretch); }
};

/// How many pieces each copy of a body is to bake, without cutting it. Listed seeds ask for one piece of each
/// part, since any number of them may lie outside it.
std::uint64_t bakedPiecesAskedFor(const Body& body, const Timing& timing, const Random& bodyRandom);

/// The fewest triangles that each copy can bake: those of its surface, which cuts only add to.
std::uint64_t bakedTrianglesAskedFor(const Body& body, const Timing& timing, const Random& bodyRandom);

class ShapeLibrary {
public:
    ShapeLibrary(const SceneContents& contents, Model& model, Warnings& warnings)
        : model_(model), warnings_(warnings), assembler_(contents, model, warnings) {}

    /// Makes the hulls of these bodies on all threads, ahead of their draws. A scene may list thousands.
    void prepareHulls(std::span<const Body> bodies);

    /// The shape of one copy of `bodies[index]`. `bodyRandom` seeds its fracture, and `copyRandom` its size.
    SizedAssembly draw(const Body& body, std::size_t index, const Random& bodyRandom,
                       const Random& copyRandom);

private:
    /// Kind, segments, form, whether faceted, and the coordinates of a hull.
    using PrimitiveKey = std::tuple<Solid::Kind, std::uint32_t, double, bool, std::vector<double>>;
    /// It is only looked up, so the order of the pointers does not matter.
    using ModelKey =
        std::tuple<const ModelFile*, const RuledParts*, std::optional<double>, std::optional<UpAxis>, Parts,
                   Drive, bool, std::optional<std::vector<std::uint32_t>>>;

    static PrimitiveKey keyOf(const BodyShape& shape, double form, bool faceted);
    const Assembly& primitive(const BodyShape& shape, double form, bool faceted);
    const Assembly& mesh(const Body& body, std::size_t index);
    SizedAssembly fractured(const Body& body, std::size_t index, const Random& bodyRandom);
    void warnOfDroppedUvSets(const Body& body, std::size_t index);

    Model& model_;
    Warnings& warnings_;
    Assembler assembler_;
    std::map<PrimitiveKey, Assembly> primitives_;
    std::map<PrimitiveKey, std::optional<Primitive>> hulls_; ///< Prepared, and not yet drawn.
    std::map<ModelKey, Assembly> meshes_;
    std::map<std::size_t, Assembly> fractures_; ///< By body.
    std::set<Path> reportedUvSets_;

    // Spares the copies of a body the look-up.
    const Assembly* latest_ = nullptr;
    std::tuple<std::size_t, double, bool> latestDraw_;
};

} // namespace rv::scene
