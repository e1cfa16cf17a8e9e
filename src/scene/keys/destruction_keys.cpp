// The keys that break a body, glue it and age its pieces.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

Type<BodyFracture> fractureType() {
    Fields<BodyFracture> fields;
    addFields(fields, &BodyFracture::settings,
              {field("pieces", &FractureSettings::pieces, whole({1, limits::shardsPerBody}),
                     "Met closely: a cell may fall into lumps, and slivers join a neighbour.")});
    addFields(fields, cutFields());
    return record(
        std::move(fields), +[](BodyFracture& fracture, const Value& value) {
            if (value.has("seeds")) {
                if (value.has("pieces")) {
                    value.fail(
                        R"(has both "pieces" and "seeds"; each seed makes one piece, so keep one of them)");
                }
                fracture.settings.pieces = static_cast<std::uint32_t>(fracture.settings.points.size());
            }
        });
}

Type<std::optional<Bonding>> bondsType() {
    using Result = std::optional<Bonding>;
    const auto bonding = record<Bonding>(
        {field("strength", &Bonding::strength, ranged(number(strengths)),
               "The stress that breaks a bond, over the face that two pieces share. By default the "
               "material's."),
         field("gap", &Bonding::gap, number(sizes),
               "The widest gap that is bonded between parts or copies, up to their size. By default 3% of "
               "it.")});
    return either(convert(flag(), [](bool bonded) { return bonded ? Result(Bonding{}) : std::nullopt; }),
                  convert(bonding, [](const Bonding& bonds) { return Result(bonds); }));
}

template <typename T>
Type<std::vector<std::pair<double, T>>> curveType(Type<T> type, const std::string& noun) {
    using Point = std::pair<double, T>;
    const std::string words = concat("[time, ", noun, ']');
    return convert(list(pair(number(times), std::move(type), words), "a list of " + words, 1),
                   [](std::vector<Point> keys, const Value& value) {
                       requireTimeOrder(keys, value, [](const Point& key) { return key.first; });
                       return keys;
                   });
}

Type<BodyLife> lifeType() {
    Fields<BodyLife> fields;
    addFields(
        fields, &BodyLife::life,
        {field("from", &Life::clock, choice<Life::Clock>({"start", "move", "impact", "rest"}),
               "Times count from the start of the scene, or from when a piece first moves, is first hit "
               "or comes to rest."),
         field("scale", &Life::scale, curveType(number({0, 1e3}), "scale"),
               "Linear between keys and held beyond them."),
         field("color", &Life::color, curveType(colorType(), "colour"), "Multiplies the piece's own.")});
    fields.push_back(
        field("delay", &BodyLife::delay, ranged(number(times)), "Added to the times of all keys."));
    return record(std::move(fields));
}

} // namespace

Fields<BodyOptions> destructionFields() {
    return {field("fracture", &BodyOptions::fracture, shared(fractureType()),
                  "Cuts the shape into shards. All copies share one pattern."),
            field("bonds", &BodyOptions::bonds, bondsType(),
                  "Glues the body's shards, parts and copies where they touch.")
                .byDefault("false"),
            field("anchors", &BodyOptions::anchors, list(region(), "a list of boxes", 0, 1000),
                  "Pins to the world each piece whose bounding box reaches into one of these."),
            field("life", &BodyOptions::life, shared(lifeType()),
                  "Changes each piece's scale and colour over time.")};
}

} // namespace rv::scene
