// The keys of `fracture` that describe the cut: where the cracks run, and how their faces look.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

using Cutting = FractureSettings;

constexpr std::size_t mostBlows = 64;

Type<Cutting> blowsType(Fields<Blow> fields) {
    return convert(oneOrMore(record<Blow>(std::move(fields)), "a list of them", mostBlows),
                   [](std::vector<Blow> blows) {
                       Cutting settings;
                       settings.blows = std::move(blows);
                       return settings;
                   });
}

Type<std::optional<Roughness>> roughType() {
    const auto stated = record<Roughness>(
        {field("depth", &Roughness::depth, number(sizes),
               "The greatest height of the bumps. By default it follows each shard's size."),
         field("size", &Roughness::size, number(sizes),
               "The width of the smallest bumps. By default as fine as fits in 6 times the triangles of flat "
               "shards.")});
    return either(convert(flag(), [](bool on) { return on ? std::optional(Roughness{}) : std::nullopt; }),
                  convert(stated, [](Roughness own) { return std::optional(std::move(own)); }));
}

/// A key that chooses a seed pattern. `type` reads that pattern's own settings.
Field<BodyFracture> patternField(const char* name, SeedPattern pattern, const Type<Cutting>& type,
                                 const char* help) {
    return {makeKey(name, type.syntax, help, [pattern, type](const Value& value, void* owner) {
        Cutting own = type.read(value);
        Cutting& settings = static_cast<BodyFracture*>(owner)->settings;
        settings.pattern = pattern;
        settings.blows = std::move(own.blows);
        settings.direction = own.direction;
        settings.stretch = own.stretch;
        settings.points = std::move(own.points);
    })};
}

Fields<BodyFracture> patternFields() {
    const auto center =
        field("position", &Blow::center, vector(coordinates),
              "Where it is hit, from the shape's own origin, after `scale`. By default the centre of mass.");
    const auto impact = blowsType(
        {center,
         field(
             "radius", &Blow::radius, number(sizes),
             "About half the shards lie within this distance. By default a fifth of the shape's diagonal.")});
    const auto grain = record<Cutting>(
        {field("direction", &Cutting::direction, direction(),
               "Which way the splinters run, in the shape's axes. By default along its longest side."),
         field("stretch", &Cutting::stretch, number({0.01, 100}),
               "How many times longer than wide the splinters are.")});
    const auto radial = blowsType(
        {center,
         field("normal", &Blow::normal, direction(),
               "The direction through the pane, in the shape's axes. By default where it is thinnest.")});
    const auto listed = convert(list(vector(coordinates), "a list of points", 1, limits::shardsPerBody),
                                [](std::vector<Vec3> points) {
                                    Cutting settings;
                                    settings.points = std::move(points);
                                    return settings;
                                });
    return {patternField("impact", SeedPattern::impact, impact,
                         "Small shards round a point, large ones away from it. A list gives several points."),
            patternField("grain", SeedPattern::grain, grain, "Long splinters, as in wood."),
            patternField("radial", SeedPattern::radial, radial,
                         "Spokes and rings, as in a pane of glass. A list gives several points."),
            patternField(
                "seeds", SeedPattern::listed, listed,
                "Cuts one shard round each point. They count from the shape's own origin, after `scale`.")};
}

} // namespace

Fields<BodyFracture> cutFields() {
    const auto slot = convert(text("a name"), [](std::string name) { return Material{std::move(name), {}}; });
    Fields<BodyFracture> fields = patternFields();
    fields.push_back(field("seed", &BodyFracture::seed, whole<std::uint64_t>(seeds),
                           "Keeps the shards the same whatever the scene's seed."));
    fields.push_back(field("natural", &BodyFracture::natural, flag(),
                           "Lays the cracks out as the body's material breaks, in place of even cells."));
    fields.push_back(
        field("spread", &BodyFracture::spread, number({0, 1}),
              "How unequal the shards' sizes are. By default 0, or with `natural` the material's."));
    addFields(
        fields, &BodyFracture::settings,
        {field("chips", &Cutting::chips, number({0, 1}),
               "The share of shards that lose a corner. Each chip is one more piece."),
         field("rough", &Cutting::rough, roughType(),
               "Draws cut faces uneven, as the body's material breaks. The motion stays the same.")
             .byDefault("false"),
         field(
             "thickness", &Cutting::thickness, number(distances),
             "Above 0, the model is hollow, with walls this thick. At 0 it is solid, and holes are capped."),
         field("inside_material", &Cutting::insideMaterial, slot, "The material slot of cut faces.")
             .byDefault(quote(Cutting().insideMaterial.name)),
         field("inside_color", &Cutting::insideColor, colorType(),
               "The vertex colour of cut faces, which the body's `color` multiplies.")
             .byDefault("[1, 1, 1]"),
         field("inside_uv_scale", &Cutting::insideUvScale, number({1e-6, 1e6, "1/m"}),
               "How many times a texture repeats in a metre of cut face."),
         field("inside_depth", &Cutting::insideDepth, flag(),
               "Lets a player colour cut faces by their depth under the surface, as for plaster over brick."),
         field("hide_cracks", &Cutting::insideOpening, flag(),
               "Hides each cut face until its crack opens, so that glass looks whole before it breaks.")});
    fields.push_back(field("inside_texture", &BodyFracture::insideTexture, filePath(),
                           "An image that tiles over cut faces, as their base colour."));
    return fields;
}

} // namespace rv::scene
