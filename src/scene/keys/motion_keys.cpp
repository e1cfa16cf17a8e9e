// The keys that copy a body, and those that hold or drive it.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

constexpr Span copyCounts{1, limits::pieces};

Type<Grid> gridType() {
    const auto counts = convert(list(whole(copyCounts), "three whole numbers, [x, y, z]", 3, 3),
                                [](const std::vector<std::uint32_t>& count) {
                                    return Vector3<std::uint32_t>{count[0], count[1], count[2]};
                                });
    return record<Grid>({field("count", &Grid::count, counts, "Copies along each world axis.").required(),
                         field("spacing", &Grid::spacing, vector(distances),
                               "From one copy's origin to the next. By default they touch."),
                         field("stagger", &Grid::stagger, vector(coordinates),
                               "Moves every second layer, counted along Y, as in a brick wall.")},
                        [](Grid& grid, const Value& value) {
                            for (int axis = 0; grid.spacing && axis < 3; ++axis) {
                                if (grid.count[axis] > 1 && (*grid.spacing)[axis] == 0) {
                                    value["spacing"].refuse("it may be 0 only on an axis with a count of 1");
                                }
                            }
                        });
}

Type<Scatter> scatterType() {
    return record<Scatter>(
        {field("count", &Scatter::count, whole(copyCounts), "The number of copies.").required(),
         field("box", &Scatter::box, vector(distances), "The edge lengths of a box centred on `position`."),
         field("sphere", &Scatter::sphere, number(distances), "The radius of a ball centred on `position`."),
         field("overlap", &Scatter::overlap, flag(),
               "Whether copies may start inside each other. By default only if they cannot collide.")});
}

Type<Trail> trailType() {
    const auto points = list(vector(coordinates), "a list of at least 2 points", 2, 10'000);
    return record<Trail>(
        {field("count", &Trail::count, whole(copyCounts), "The number of copies, evenly spaced.").required(),
         field("points", &Trail::points, points,
               "A smooth curve runs through these, measured from `position`.")
             .required(),
         field("tilt", &Trail::tilt, flag(),
               "Also tips each copy up or down with the curve, as the links of a chain."),
         field("roll_degrees", &Trail::rollDegrees, number(angles),
               "Turns each copy about the curve by this much more than the one before.")},
        [](Trail& trail, const Value& value) {
            for (std::size_t i = 1; i < trail.points.size(); ++i) {
                if (length(trail.points[i] - trail.points[i - 1]) < sizes.low) {
                    value["points"][i].refuse("it must differ from the point before it");
                }
            }
        });
}

struct Keyframe {
    double time = 0;
    std::optional<Vec3> position, degrees;
    std::optional<Quat> orientation;
    std::optional<double> scale;
};

Keyframes splitChannels(const std::vector<Keyframe>& keys, const Value& value) {
    requireTimeOrder(keys, value, [](const Keyframe& key) { return key.time; });
    Keyframes channels;
    for (const Keyframe& key : keys) {
        const auto add = [&key](auto& channel, const auto& stated) {
            if (stated) {
                channel.emplace_back(key.time, *stated);
            }
        };
        add(channels.position, key.position);
        add(channels.degrees, key.degrees);
        add(channels.orientation, key.orientation);
        add(channels.scale, key.scale);
    }
    if (!channels.degrees.empty() && !channels.orientation.empty()) {
        value.fail(R"(mixes "orientation" and "rotation_degrees"; use one of them in all keys)");
    }
    return channels;
}

Type<Keyframes> keyframesType() {
    const auto key = record<Keyframe>(
        {field("time", &Keyframe::time, number(times), "Later than that of the key before.").required(),
         field("position", &Keyframe::position, vector(coordinates), "Takes the place of the body's own."),
         field("orientation", &Keyframe::orientation, quaternionType(),
               "It turns the short way from the key before."),
         field("rotation_degrees", &Keyframe::degrees, vector(angles),
               "The angles themselves are blended, so 720 is two turns."),
         field("scale", &Keyframe::scale, number({0, 1e6}), "Multiplies the body's size.")});
    return convert(list(key, "a list of keys", 1), splitChannels);
}

Type<std::optional<Animation>> animationType() {
    using Result = std::optional<Animation>;
    return either(convert(flag(), [](bool plays) { return plays ? Result(Animation{}) : std::nullopt; }),
                  convert(oneOrMore(text("the name of a clip"), "a list of names", SIZE_MAX),
                          [](std::vector<std::string> names) {
                              return Result({std::move(names), {}});
                          }));
}

Type<Release> releaseType() {
    const auto sweep = record<Release>(
        {field("time", &Release::time, ranged(number(times)), "When the release starts."),
         field("speed", &Release::speed, number({1e-6, 1e9, "m/s"}),
               "How fast it spreads through the body. By default all pieces go at once."),
         field("from", &Release::from, vector(coordinates),
               "Where it starts, in the world. By default the body's centre, or its first piece along "
               "`direction`."),
         field("direction", &Release::direction, direction(),
               "Makes the release sweep this way, instead of spreading outwards.")},
        [](Release& release, const Value& value) {
            if (!release.speed && (release.from || release.direction)) {
                value.fail(R"(needs the key "speed", in m/s, to sweep through the body)");
            }
        });
    return either(convert(ranged(number(times)), [](const Ranged<double>& time) { return Release{time}; }),
                  sweep);
}

} // namespace

Type<Quat> quaternionType() {
    return convert(list(number({-1e6, 1e6}), "a quaternion, [x, y, z, w]", 4, 4),
                   [](const std::vector<double>& parts, const Value& value) {
                       const Quat q{parts[0], parts[1], parts[2], parts[3]};
                       if (!std::isnormal(dot(q, q))) {
                           value.refuse("it must not be zero; [0, 0, 0, 1] is no rotation");
                       }
                       return normalized(q);
                   });
}

Fields<BodyOptions> copyFields() {
    return {field("grid", &BodyOptions::grid, gridType(),
                  "Copies in rows, from `position` in the positive directions, X fastest."),
            field("scatter", &BodyOptions::scatter, scatterType(), "Copies at random places."),
            field("path", &BodyOptions::path, trailType(),
                  "Copies along a curve, each turned about Y so that its X axis follows the curve.")};
}

Fields<BodyOptions> driveFields() {
    return {field("static", &BodyOptions::fixed, flag(),
                  "Scenery: it collides, never moves and is not baked. A mesh collides as its triangles."),
            field("export", &BodyOptions::exported, flag(), "False keeps a moving body out of the bake."),
            field("asleep", &BodyOptions::asleep, flag(), "Stays put until it is hit or a force reaches it."),
            field("release", &BodyOptions::release, releaseType(),
                  "Holds the body still until this time, when it takes its starting velocity. A keyframed or "
                  "animated body is simulated from then, with the velocity that it had.")
                .byDefault("0"),
            field("keyframes", &BodyOptions::keyframes, shared(keyframesType()),
                  "Moves the body from key to key in straight lines. It pushes and is not pushed."),
            field("animation", &BodyOptions::animation, animationType(),
                  "Plays the node animation of a glTF or FBX file, one piece for each node. Keyframes carry "
                  "it along.")
                .byDefault("false"),
            field("animation_repeats", &BodyOptions::animationRepeats, flag(),
                  "Plays it again and again, and does not hold its last pose.")};
}

} // namespace rv::scene
