#include "scene/build/copies.hpp"

#include "core/limits.hpp"
#include "core/rotation.hpp"
#include "core/trig.hpp"

#include <unordered_map>

namespace rv::scene {
namespace {

Quat drawOrientation(const Orientation& orientation, const Random& random) {
    if (const auto* degrees = std::get_if<Ranged<Vec3>>(&orientation)) {
        return fromDegrees(degrees->draw(random, "rotation"));
    }
    if (const auto* range = std::get_if<QuatRange>(&orientation)) {
        if (range->min == range->max) {
            return range->min;
        }
        Random stream = random.branch("rotation");
        const Vec3 axis = stream.uniform(range->min.xyz(), range->max.xyz());
        const Quat q{axis.x, axis.y, axis.z, stream.uniform(range->min.w, range->max.w)};
        return std::isnormal(dot(q, q)) ? normalized(q) : range->min;
    }
    return random.branch("rotation").rotation();
}

/// The least spacing at which no two copies' boxes overlap.
Vec3 touchingSpacing(std::span<const Copy> copies) {
    Bounds all;
    for (const Copy& copy : copies) {
        const Mat3 turn = toMatrix(copy.orientation);
        const Vec3 center = turn * multiplyEach(copy.shape.assembly->bounds.center(), copy.shape.stretch);
        const Vec3 half = Mat3{absEach(turn.x), absEach(turn.y), absEach(turn.z)} * copy.shape.size() * 0.5;
        all.include({center - half, center + half});
    }
    return all.size();
}

void arrangeInGrid(const Grid& grid, std::span<Copy> copies) {
    const Vec3 spacing = grid.spacing ? *grid.spacing : touchingSpacing(copies);
    for (std::size_t i = 0; i < copies.size(); ++i) {
        const Vector3<std::size_t> cell{i % grid.count.x, i / grid.count.x % grid.count.y,
                                        i / grid.count.x / grid.count.y};
        copies[i].position +=
            multiplyEach(cell.as<double>(), spacing) + (cell.y % 2 == 1 ? grid.stagger : Vec3{});
    }
}

/// A Catmull-Rom spline through `points`, as short straight lines.
std::vector<Vec3> smoothCurve(const std::vector<Vec3>& points) {
    constexpr int linesPerSpan = 64;
    const auto slope = [&points](std::size_t i) {
        const std::size_t before = i > 0 ? i - 1 : i, after = std::min(i + 1, points.size() - 1);
        return (points[after] - points[before]) / static_cast<double>(after - before);
    };
    std::vector<Vec3> curve;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const Vec3 chord = points[i + 1] - points[i], from = slope(i), to = slope(i + 1);
        for (int step = 0; step < linesPerSpan; ++step) {
            const double t = static_cast<double>(step) / linesPerSpan;
            curve.push_back(points[i] +
                            (from + (chord * 3 - from * 2 - to + (from + to - chord * 2) * t) * t) * t);
        }
    }
    curve.push_back(points.back());
    return curve;
}

void arrangeAlongPath(const Trail& trail, std::span<Copy> copies) {
    const std::vector<Vec3> curve = smoothCurve(trail.points);
    std::vector<double> reach{0};
    for (std::size_t i = 1; i < curve.size(); ++i) {
        reach.push_back(reach.back() + length(curve[i] - curve[i - 1]));
    }
    const double step = reach.back() / static_cast<double>(std::max<std::size_t>(copies.size() - 1, 1));
    std::size_t line = 0;
    for (std::size_t i = 0; i < copies.size(); ++i) {
        const double distance = static_cast<double>(i) * step;
        while (line + 2 < curve.size() && reach[line + 1] <= distance) {
            ++line;
        }
        const Vec3 along = normalized(curve[line + 1] - curve[line]);
        copies[i].position += curve[line] + along * (distance - reach[line]);
        Quat turn = fromRotationVector({0, portable::atan2(-along.z, along.x), 0});
        if (trail.tilt) {
            turn = turn *
                   fromRotationVector({0, 0, portable::atan2(along.y, length(Vec3{along.x, 0, along.z}))});
        }
        if (trail.rollDegrees != 0) {
            turn = turn * fromDegrees({trail.rollDegrees * static_cast<double>(i), 0, 0});
        }
        copies[i].orientation = turn * copies[i].orientation;
    }
}

struct Ball {
    Vec3 center;
    double radius;
};

Ball ballRound(const Copy& copy) {
    const Assembly& assembly = *copy.shape.assembly;
    return {copy.position +
                rotate(copy.orientation, multiplyEach(assembly.bounds.center(), copy.shape.stretch)),
            std::min(length(copy.shape.size()) / 2, assembly.radius * largest(copy.shape.stretch))};
}

/// Balls that do not overlap, in a hashed grid whose cells are wide enough that each ball meets only eight.
class BallPacking {
public:
    explicit BallPacking(double largestRadius) : cellSize_(4 * largestRadius) {}

    bool tryToAdd(const Ball& ball) {
        const Vec3 at = ball.center / cellSize_;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 side{corner & 1 ? 0.5 : -0.5, corner & 2 ? 0.5 : -0.5, corner & 4 ? 0.5 : -0.5};
            const auto [first, last] = cells_.equal_range(cellOf(at + side));
            const auto overlaps = [&ball](const auto& other) {
                return length(other.second.center - ball.center) < other.second.radius + ball.radius;
            };
            if (std::any_of(first, last, overlaps)) {
                return false;
            }
        }
        cells_.emplace(cellOf(at), ball);
        return true;
    }

private:
    static std::uint64_t cellOf(Vec3 at) {
        const auto index = [](double x) {
            return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(x)));
        };
        return Random(index(at.x)).branch(index(at.y)).branch(index(at.z)).bits();
    }

    double cellSize_;
    std::unordered_multimap<std::uint64_t, Ball> cells_;
};

/// Of all points within `radius` of a box.
double roundedBoxVolume(Vec3 size, double radius) {
    const double area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    return size.x * size.y * size.z +
           radius * (area + pi * radius * (size.x + size.y + size.z + radius * 4 / 3));
}

/// The volume of the copies' balls, as a share of all the room that they can reach.
double scatterFill(const Body& body, std::span<const Copy> copies) {
    const Scatter& scatter = *body.options().scatter;
    double needed = 0, reach = 0;
    for (const Copy& copy : copies) {
        const Ball ball = ballRound(copy);
        needed += roundedBoxVolume({}, ball.radius);
        reach = std::max(reach, length(ball.center - copy.position) + ball.radius);
    }
    return needed /
           roundedBoxVolume(scatter.box + body.position.max - body.position.min, scatter.sphere + reach);
}

/// Refuses at once what could never fit, which trying would take long to find out.
void checkScatterRoom(const Body& body, std::span<const Copy> copies) {
    // Balls dropped at random jam when they fill 38% of a volume, and the tries run out well before that.
    // A few may be luckier.
    const double fullest = copies.size() > 1000 ? 0.33 : (copies.size() > 100 ? 0.45 : 1);
    if (scatterFill(body, copies) > fullest) {
        throw Error(Fault::input,
                    concat("scatter.count is ", copies.size(), ", far more than fit without overlap; ",
                           R"(give a larger "box" or "sphere", fewer copies, or "overlap": true)"));
    }
}

/// Copies that may overlap and that collide with each other have contacts by the square of their number.
void checkScatterCrowding(const Body& body, std::span<const Copy> copies) {
    const BodyOptions& options = body.options();
    if (body.drive() != Drive::simulated || (options.groups & options.collidesWith) == 0) {
        return;
    }
    if (const double layers = scatterFill(body, copies); layers > limits::scatterLayers) {
        throw Error(Fault::input,
                    concat("scatter.count is ", copies.size(), ", which fills its room ", std::ceil(layers),
                           " times over; the limit is ", limits::scatterLayers,
                           " for copies that collide with each other: ",
                           R"(give a larger "box" or "sphere", fewer copies, or "collides_with")"));
    }
}

void scatterCopies(const Body& body, std::span<Copy> copies, bool mayCollide) {
    constexpr int triesPerCopy = 500;
    const Scatter& scatter = *body.options().scatter;
    double largestRadius = 0;
    for (const Copy& copy : copies) {
        largestRadius = std::max(largestRadius, ballRound(copy).radius);
    }
    const bool apart = !scatter.overlap.value_or(!mayCollide);
    if (apart) {
        checkScatterRoom(body, copies);
    } else if (mayCollide) {
        checkScatterCrowding(body, copies);
    }
    BallPacking packing(largestRadius);
    for (std::size_t i = 0; i < copies.size(); ++i) {
        Random random = copies[i].random.branch("scatter");
        int tries = 0;
        do {
            if (++tries > triesPerCopy) {
                throw Error(Fault::input,
                            concat("scatter.count is ", copies.size(), ", but only ", i,
                                   " fit without overlap; ",
                                   R"(give a larger "box" or "sphere", fewer copies, or "overlap": true)"));
            }
            const Vec3 center = random.uniform(body.position.min, body.position.max);
            copies[i].position =
                center + (scatter.sphere > 0 ? random.inUnitBall() * scatter.sphere
                                             : random.uniform(scatter.box * -0.5, scatter.box * 0.5));
        } while (apart && !packing.tryToAdd(ballRound(copies[i])));
    }
}

} // namespace

void placeCopies(const Body& body, std::span<Copy> copies, bool mayCollide) {
    for (Copy& copy : copies) {
        copy.position = body.position.draw(copy.random, "position");
        copy.orientation = drawOrientation(body.orientation, copy.random);
    }
    const BodyOptions& options = body.options();
    if (options.grid) {
        arrangeInGrid(*options.grid, copies);
    } else if (options.path) {
        arrangeAlongPath(*options.path, copies);
    } else if (options.scatter) {
        scatterCopies(body, copies, mayCollide);
    }
    for (const Copy& copy : copies) {
        if (const double reach = largest(absEach(copy.position)); reach > limits::coordinate) {
            throw Error(Fault::input,
                        concat("its ", options.grid ? "grid" : (options.path ? "path" : "scatter"),
                               " puts a copy ", reach, " m from the origin; the limit is ",
                               limits::coordinate, " m"));
        }
    }
}

} // namespace rv::scene
