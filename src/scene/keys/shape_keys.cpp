// The keys that say what a body looks like: its shape, how its model is read, and its colour.
#include "core/trig.hpp"
#include "geometry/convex_hull.hpp"
#include "scene/keys/keys.hpp"

#include <array>
#include <charconv>

namespace rv::scene {
namespace {

struct RoundSize {
    Ranged<double> radius, height;
};

Type<Solid> roundType(Solid::Kind kind, const std::string& heightHelp) {
    const auto size = record<RoundSize>(
        {field("radius", &RoundSize::radius, ranged(number(sizes)), "About the Y axis.").required(),
         field("height", &RoundSize::height, ranged(number(sizes)), heightHelp).required()});
    return convert(size, [kind](const RoundSize& round, const Value& value) {
        if (kind == Solid::Kind::capsule && round.height.min < 2 * round.radius.max) {
            value["height"].refuse(concat("it is measured from tip to tip, so it must be at least twice the "
                                          "radius, ",
                                          2 * round.radius.max, " m"));
        }
        return Solid{kind,
                     {{round.radius.min, round.height.min, 1}, {round.radius.max, round.height.max, 1}}};
    });
}

Type<Solid> blockType(Solid::Kind kind) {
    return convert(sizeType(sizes), [kind](const Ranged<Vec3>& size) { return Solid{kind, size}; });
}

Solid sphereSolid(const Ranged<double>& radius) {
    return {Solid::Kind::sphere, {{radius.min, 1, 1}, {radius.max, 1, 1}}};
}

Solid hullSolid(std::vector<Vec3> points, const Value& value) {
    if (isFlat(points)) {
        value.refuse("the points lie in one plane, so they enclose nothing; give the shape some thickness");
    }
    Solid solid{Solid::Kind::hull};
    solid.points = std::make_shared<const std::vector<Vec3>>(std::move(points));
    return solid;
}

Solid meshSolid(Path file) {
    Solid solid{Solid::Kind::mesh};
    solid.file = std::make_shared<const Path>(std::move(file));
    return solid;
}

void requireSolid(BodyShape& /*shape*/, const Value& value) {
    if (value.json().size == (value.has("segments") ? 1U : 0U)) {
        value.refuse(R"(it needs one of "box", "sphere", "cylinder", "capsule", "rock", "hull" or "mesh")");
    }
}

float linearFromSrgb(unsigned level) {
    const double share = level / 255.0;
    return static_cast<float>(share <= 0.04045 ? share / 12.92
                                               : portable::exp(2.4 * portable::log((share + 0.055) / 1.055)));
}

Color colorFromHex(const std::string& hex, const Value& value) {
    unsigned rgb = 0;
    const char* end = hex.data() + hex.size();
    if (hex.size() != 7 || hex[0] != '#' || hex.find_first_not_of("0123456789abcdefABCDEF", 1) != hex.npos) {
        value.refuse(R"(it must be a colour such as "#ff8000" or [1, 0.5, 0])");
    }
    std::from_chars(hex.data() + 1, end, rgb, 16);
    return {linearFromSrgb(rgb >> 16), linearFromSrgb((rgb >> 8) & 255), linearFromSrgb(rgb & 255)};
}

Color colorFromNumbers(const std::vector<double>& parts, const Value& value) {
    if (parts.size() == 4 && parts[3] > 1) {
        value[3].refuse("alpha must be from 0 to 1");
    }
    const auto at = [&parts](std::size_t i) {
        return i < parts.size() ? static_cast<float>(parts[i]) : 1.0F;
    };
    return {at(0), at(1), at(2), at(3)};
}

} // namespace

Type<Ranged<Vec3>> sizeType(Span span) {
    const auto same = convert(number(span), [](double size) { return Vec3{size, size, size}; });
    return convert(ranged(either(vector(span), same)), [](Ranged<Vec3> size, const Value& value) {
        const auto isNumber = [&value](const char* end) { return value[end].json().is(Json::Kind::number); };
        size.together = size.varies() && isNumber("min") && isNumber("max");
        return size;
    });
}

Type<BodyShape> shapeType() {
    using Kind = Solid::Kind;
    const auto solid = [](const char* name, Type<Solid> type, const char* help) {
        return field(name, &BodyShape::solid, std::move(type), help);
    };
    const auto points = list(vector(coordinates), "a list of at least 4 points", 4, limits::pieces);
    return record<BodyShape>(
        {solid("box", blockType(Kind::box), "Full edge lengths. One number makes a cube."),
         solid("sphere", convert(ranged(number(sizes)), sphereSolid), "The radius."),
         solid("cylinder", roundType(Kind::cylinder, "From end to end."), "Stands along Y."),
         solid("capsule", roundType(Kind::capsule, "From tip to tip."), "Stands along Y."),
         solid("rock", blockType(Kind::rock),
               "An angular stone of this size. Each copy gets one of 32 shapes."),
         solid("hull", convert(points, hullSolid), "A shape that is wrapped tightly round these points."),
         solid("mesh", convert(filePath(), meshSolid), "An OBJ, STL, PLY, glTF, GLB or FBX file."),
         field("segments", &BodyShape::segments, whole({3, 1024}),
               "The number of faces round a sphere, cylinder or capsule.")},
        requireSolid, 1);
}

Type<Color> colorType() {
    const Span levels{0, 100, "", R"(1 is full, and more glows; for levels up to 255 write "#rrggbb")"};
    return either(convert(list(number(levels), "linear [r, g, b] or [r, g, b, a]", 3, 4), colorFromNumbers),
                  convert(text(R"(sRGB "#rrggbb")"), colorFromHex));
}

Type<Palette> paletteType() {
    const auto picks = convert(list(colorType(), "a list of colours", 1), [](std::vector<Color> colors) {
        return Palette{{}, {}, std::move(colors)};
    });
    return either(rangeOf<Palette>(colorType()), picks);
}

Type<std::string> patternType() {
    static constexpr std::size_t longestPattern = 1000;
    const auto checked = [](std::string pattern, const Value& value) {
        if (pattern.size() > longestPattern) {
            value.refuse(concat("the limit for a pattern is ", longestPattern, " bytes"));
        }
        return pattern;
    };
    return convert(text("a name, in which * and ? are wild"), checked);
}

Type<std::vector<std::string>> patternsType() {
    constexpr std::size_t mostPatterns = 1000;
    return oneOrMore(patternType(), "a list of them", mostPatterns);
}

Fields<BodyOptions> modelFields() {
    const auto unit = convert(choice<std::size_t>({"m", "cm", "mm", "in", "ft"}), [](std::size_t index) {
        return std::array{1.0, 0.01, 0.001, 0.0254, 0.3048}[index];
    });
    const auto patterns = patternsType();
    return {field("units", &BodyOptions::metresPerUnit, either(unit, number({1e-9, 1e6, "m"})),
                  "The unit of a mesh file. By default what the file states, or else metres."),
            field("up_axis", &BodyOptions::upAxis, choice<UpAxis>({"y", "z"}),
                  "Which axis of a mesh file points up. By default what the file states, or else Y."),
            field("include", &BodyOptions::include, patterns,
                  "The nodes of a mesh file to take. By default all but collision nodes and lower levels of "
                  "detail."),
            field("exclude", &BodyOptions::exclude, patterns, "The nodes of a mesh file to leave out."),
            field("parts", &BodyOptions::parts, choice<Parts>({"whole", "nodes", "islands"}),
                  "Makes a piece of each node of a mesh file, or of each separate lump.")};
}

} // namespace rv::scene
