// The keys of `fracture` that describe the cut: where the cracks run, and how their faces look.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

using Cutting = FractureSettings;

/// A key that chooses a seed pattern. `type` reads that pattern's own settings.
Field<BodyFracture> patternField(const char* name, SeedPattern pattern, const Type<Cutting>& type,
                                 const char* help) {
    return {makeKey(name, type.syntax, help, [pattern, type](const Value& value, void* owner) {
        Cutting own = type.read(value);
        Cutting& settings = static_cast<BodyFracture*>(owner)->settings;
        settings.pattern = pattern;
        settings.center = own.center;
        settings.radius = own.radius;
        settings.direction = own.direction;
        settings.stretch = own.stretch;
        settings.points = std::move(own.points);
    })};
}

Fields<BodyFracture> patternFields() {
    const auto center = field("position", &Cutting::center, vector(coordinates),
                              "In the shape's axes, after `scale`. By default the centre of mass.");
    const auto impact = record<Cutting>(
        {center, field("radius", &Cutting::radius, number(sizes),
                       "Half the shards lie about this near. By default it follows the size.")});
    const auto grain = record<Cutting>(
        {field("direction", &Cutting::direction, direction(), "In the shape's axes. By default the longest."),
         field("stretch", &Cutting::stretch, number({0.01, 100}), "How many times longer than wide.")});
    const auto radial =
        record<Cutting>({center, field("normal", &Cutting::direction, direction(),
                                       "Through the pane, in the shape's axes. By default the thinnest.")});
    const auto listed = convert(list(vector(coordinates), "a list of points", 1, limits::shardsPerBody),
                                [](std::vector<Vec3> points) {
                                    Cutting settings;
                                    settings.points = std::move(points);
                                    return settings;
                                });
    return {patternField("impact", SeedPattern::impact, impact,
                         "Small shards round a point, large ones away from it."),
            patternField("grain", SeedPattern::grain, grain, "Long splinters, as in wood."),
            patternField("radial", SeedPattern::radial, radial, "Spokes and rings, as in a pane of glass."),
            patternField("seeds", SeedPattern::listed, listed,
                         "One cell round each point, in the shape's axes, after `scale`.")};
}

} // namespace

Fields<BodyFracture> cutFields() {
    const auto slot = convert(text("a name"), [](std::string name) { return Material{std::move(name), {}}; });
    Fields<BodyFracture> fields = patternFields();
    fields.push_back(field("seed", &BodyFracture::seed, whole<std::uint64_t>(seeds),
                           "Keeps the shards the same whatever the scene's seed."));
    addFields(fields, &BodyFracture::settings,
              {field("thickness", &Cutting::thickness, number(distances),
                     "Above 0, the surface is a shell this thick. At 0 it is a solid, and holes are capped."),
               field("inside_material", &Cutting::insideMaterial, slot, "The material slot of cut faces.")
                   .byDefault(quote(Cutting().insideMaterial.name)),
               field("inside_color", &Cutting::insideColor, colorType(),
                     "The vertex colour of cut faces, which the body's `color` multiplies.")
                   .byDefault("[1, 1, 1]"),
               field("inside_uv_scale", &Cutting::insideUvScale, number({1e-6, 1e6, "1/m"}),
                     "UV units to the metre on cut faces.")});
    return fields;
}

} // namespace rv::scene
