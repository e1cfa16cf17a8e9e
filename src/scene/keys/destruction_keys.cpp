// The keys that break a body, glue it and age its pieces.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

Fields<BodyFracture> fractureFields() {
    Fields<BodyFracture> fields;
    addFields(fields, &BodyFracture::settings,
              {field("pieces", &FractureSettings::pieces, whole({1, limits::shardsPerBody}),
                     "About how many shards to cut. The parts of a body share them by volume, but in a rule "
                     "each part gets this many.")});
    fields.push_back(field("size", &BodyFracture::size, number(sizes),
                           "In place of `pieces`: how long a typical shard is, taken as a cube, or as a "
                           "square in a thin wall."));
    addFields(fields, cutFields());
    fields.push_back(field("clusters", &BodyFracture::clusters, whole({0, limits::shardsPerBody}),
                           "Gathers the shards into this many chunks, which `bonds.inner_strength` holds "
                           "together. They are shared out as `pieces` are."));
    return fields;
}

/// Of `pieces`, `size` and `seeds`, the one that is stated ends any that came before.
void settleShardCount(BodyFracture& fracture, const Value& value) {
    FractureSettings& settings = fracture.settings;
    for (const char* key : {"pieces", "size"}) {
        if (value.has(key) && value.has("seeds")) {
            value.fail(concat("has both ", quote(key),
                              R"( and "seeds"; each seed makes one piece, so keep one of them)"));
        }
        if (value.has(key) && settings.pattern == SeedPattern::listed) {
            settings.pattern = SeedPattern::uniform;
            settings.points.clear();
        }
    }
    if (value.has("pieces") || value.has("seeds")) {
        fracture.size.reset();
    }
    if (value.has("seeds")) {
        settings.pieces = static_cast<std::uint32_t>(settings.points.size());
    }
}

/// A key that is false, true for the defaults, or an object. The object changes only the keys that it states,
/// so that a rule can add to its body's. `Holder` is an optional T or a pointer to one.
template <typename T, typename Holder>
Field<BodyOptions> switchField(const char* name, Holder BodyOptions::*member, Fields<T> fields,
                               const char* help, void (*finish)(T&, const Value&) = nullptr) {
    const SyntaxPtr syntax =
        alternativesSyntax(Syntax::Kind::either, {flag().syntax, record(std::move(fields)).syntax});
    const auto read = [syntax, member, finish](const Value& value, void* options) {
        Holder& held = static_cast<BodyOptions*>(options)->*member;
        T changed;
        if (readAlternative(value, *syntax) == 1) {
            changed = held ? *held : changed;
            readRecord(value, *syntax->parts[1], &changed);
            if (finish != nullptr) {
                finish(changed, value);
            }
        } else if (!readFlag(value, *syntax->parts[0])) {
            held.reset();
            return;
        }
        if constexpr (std::is_same_v<Holder, std::optional<T>>) {
            held = std::move(changed);
        } else {
            held = std::make_shared<const T>(std::move(changed));
        }
    };
    return Field<BodyOptions>{makeKey(name, syntax, help, read)}.byDefault("false");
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
               "Its size over time. The first value holds before the keys, and the last after them."),
         field("color", &Life::color, curveType(colorType(), "colour"),
               "A tint over time, which multiplies the piece's own colour.")});
    fields.push_back(
        field("delay", &BodyLife::delay, ranged(number(times)), "Added to the times of all keys."));
    return record(std::move(fields));
}

Fields<BodyDebris> debrisFields() {
    return {field("count", &BodyDebris::count, whole({0, limits::shardsPerBody}),
                  "The number of bits, for all copies together. Each is one more piece in the bake."),
            field("size", &BodyDebris::size, number(sizes),
                  "The length of a typical bit; they range from half to twice that. By default it follows "
                  "the pieces."),
            field("scatter", &BodyDebris::scatter, number({0, 100}),
                  "How widely the bits spray. 2 is twice as fast."),
            field("life", &BodyDebris::life, shared(lifeType()),
                  "As for a body, where `move` is when a bit appears. By default the body's own.")};
}

} // namespace

Fields<BodyOptions> destructionFields() {
    return {
        switchField("fracture", &BodyOptions::fracture, fractureFields(),
                    "Cuts the shape into shards. All copies share one pattern.", settleShardCount),
        switchField("bonds", &BodyOptions::bonds, bondFields(),
                    "Glues the body's shards, parts and copies where they touch or overlap."),
        switchField("debris", &BodyOptions::debris, debrisFields(),
                    "[Grit](debris.md) that flies out where the body breaks or is hit. It pushes nothing."),
        field("anchors", &BodyOptions::anchors, list(region(), "a list of boxes", 0, 1000),
              "Pins to the world each piece whose bounding box reaches into one of these."),
        field("life", &BodyOptions::life, shared(lifeType()),
              "Changes each piece's scale and colour over time.")};
}

} // namespace rv::scene
