#include "measures.hpp"

#include <algorithm>

namespace rv::test {
namespace {

/// m, and radians. Points this near a plane lie in it.
constexpr double onPlane = 1e-7;

/// 1 if no point is in front of the plane, -1 if none is behind it, and otherwise 0.
int outerSide(const std::vector<Vec3>& points, Vec3 normal, Vec3 through) {
    bool front = false, behind = false;
    for (const Vec3& point : points) {
        const double height = normal.x * (point.x - through.x) + normal.y * (point.y - through.y) +
                              normal.z * (point.z - through.z);
        front = front || height > onPlane;
        behind = behind || height < -onPlane;
        if (front && behind) {
            return 0;
        }
    }
    return front ? -1 : 1;
}

Polytope polytopeOf(std::vector<Vec3> points) {
    Polytope solid;
    for (std::size_t i = 0; i < points.size(); ++i) {
        solid.bounds.include(points[i]);
        for (std::size_t j = 0; j < i; ++j) {
            for (std::size_t k = 0; k < j; ++k) {
                const Vec3 normal = normalized(cross(points[j] - points[i], points[k] - points[i]));
                if (const int side = normal == Vec3{} ? 0 : outerSide(points, normal, points[i]); side != 0) {
                    solid.normals.push_back(normal * side);
                    solid.edges.insert(solid.edges.end(), {{i, j}, {i, k}, {j, k}});
                }
            }
        }
    }
    std::sort(solid.edges.begin(), solid.edges.end());
    solid.edges.erase(std::unique(solid.edges.begin(), solid.edges.end()), solid.edges.end());
    solid.points = std::move(points);
    return solid;
}

double topAlong(const std::vector<Vec3>& points, Vec3 axis) {
    double top = -infinity;
    for (const Vec3& point : points) {
        top = std::max(top, dot(point, axis));
    }
    return top;
}

/// It stops at the first axis that shows no more than `enough`.
double polytopeOverlap(const Polytope& a, const Polytope& b, double enough = 0) {
    double depth = infinity;
    const auto tryAxis = [&](Vec3 axis) {
        if (depth > enough) {
            depth = std::min(depth, topAlong(a.points, axis) + topAlong(b.points, -axis));
        }
    };
    for (const Vec3 normal : a.normals) {
        tryAxis(normal);
    }
    for (const Vec3 normal : b.normals) {
        tryAxis(-normal);
    }
    for (std::size_t i = 0; i < a.edges.size() && depth > enough; ++i) {
        const Vec3 start = a.points[a.edges[i].first];
        const Vec3 along = a.points[a.edges[i].second] - start;
        for (const auto& [from, to] : b.edges) {
            const Vec3 axis = normalized(cross(along, b.points[to] - b.points[from]));
            if (const int side = axis == Vec3{} ? 0 : outerSide(a.points, axis, start); side != 0) {
                tryAxis(axis * side);
            }
        }
    }
    return std::max(depth, 0.0);
}

std::vector<Vec3> placedPoints(const ConvexPart& part, const Poses& poses, std::size_t piece) {
    std::vector<Vec3> points;
    points.reserve(part.points.size());
    for (const Vec3 point : part.points) {
        points.push_back(poses.position[piece] + rotate(poses.orientation[piece], point));
    }
    return points;
}

Polytope placed(Polytope solid, const Poses& poses, std::size_t piece) {
    solid.bounds = {};
    for (Vec3& point : solid.points) {
        point = poses.position[piece] + rotate(poses.orientation[piece], point);
        solid.bounds.include(point);
    }
    for (Vec3& normal : solid.normals) {
        normal = rotate(poses.orientation[piece], normal);
    }
    return solid;
}

Vec3 spinMomentum(const Model& model, const Poses& poses, std::size_t piece) {
    const Quat orientation = poses.orientation[piece];
    return rotate(orientation,
                  model.pieces[piece].inertia * unrotate(orientation, poses.angularVelocity[piece]));
}

template <typename Term>
auto sumOverSimulated(const Model& model, const Poses& poses, Term term) {
    decltype(term(0, 0.0)) sum{};
    for (std::size_t piece = 0; piece < poses.count; ++piece) {
        if (model.pieces[piece].drive == Drive::simulated) {
            sum += term(piece, model.pieces[piece].mass);
        }
    }
    return sum;
}

} // namespace

double overlapDepth(std::span<const Vec3> a, std::span<const Vec3> b) {
    return polytopeOverlap(polytopeOf({a.begin(), a.end()}), polytopeOf({b.begin(), b.end()}));
}

double lowestPoint(const Model& model, const Poses& poses, std::size_t piece) {
    double lowest = infinity;
    for (const ConvexPart& part : model.shapes[model.pieces[piece].shape].parts) {
        lowest = std::min(lowest, -topAlong(placedPoints(part, poses, piece), {0, -1, 0}) - part.radius);
    }
    return lowest - model.ground.value_or(Ground{}).height;
}

PenetrationGauge::PenetrationGauge(const Model& model) : model_(model) {
    for (const Shape& shape : model.shapes) {
        std::vector<Polytope>& solids = shapes_.emplace_back();
        for (const ConvexPart& part : shape.parts) {
            if (part.radius == 0) {
                solids.push_back(polytopeOf(part.points));
            }
        }
    }
}

Penetration PenetrationGauge::measure(const Poses& poses, double ignored) const {
    std::vector<std::pair<std::size_t, Polytope>> solids;
    std::vector<double> depths;
    Penetration result{.lowest = infinity};
    for (std::size_t piece = 0; piece < poses.count; ++piece) {
        for (const Polytope& solid : shapes_[model_.pieces[piece].shape]) {
            solids.emplace_back(piece, placed(solid, poses, piece));
            result.lowest = std::min(result.lowest, lowestPoint(model_, poses, piece));
            depths.push_back(model_.ground ? model_.ground->height - solids.back().second.bounds.low.y : 0);
        }
    }
    std::sort(solids.begin(), solids.end(),
              [](const auto& a, const auto& b) { return a.second.bounds.low.x < b.second.bounds.low.x; });
    for (auto a = solids.begin(); a != solids.end(); ++a) {
        const Bounds& box = a->second.bounds;
        for (auto b = a + 1; b != solids.end() && b->second.bounds.low.x < box.high.x; ++b) {
            const Bounds& other = b->second.bounds;
            if (a->first != b->first && largest(maxEach(box.low - other.high, other.low - box.high)) < 0) {
                depths.push_back(polytopeOverlap(a->second, b->second, ignored));
            }
        }
    }
    std::erase_if(depths, [ignored](double depth) { return depth <= ignored; });
    std::sort(depths.begin(), depths.end());
    if (!depths.empty()) {
        result.worst = depths.back();
        result.median = depths[depths.size() / 2];
    }
    return result;
}

double totalEnergy(const Model& model, const Poses& poses) {
    return sumOverSimulated(model, poses, [&](std::size_t piece, double mass) {
        return mass * (lengthSquared(poses.velocity[piece]) / 2 - dot(model.gravity, poses.position[piece])) +
               dot(spinMomentum(model, poses, piece), poses.angularVelocity[piece]) / 2;
    });
}

Vec3 totalMomentum(const Model& model, const Poses& poses) {
    return sumOverSimulated(model, poses,
                            [&](std::size_t piece, double mass) { return poses.velocity[piece] * mass; });
}

Vec3 totalAngularMomentum(const Model& model, const Poses& poses) {
    return sumOverSimulated(model, poses, [&](std::size_t piece, double mass) {
        return cross(poses.position[piece], poses.velocity[piece]) * mass + spinMomentum(model, poses, piece);
    });
}

std::size_t countMoving(const Poses& poses) {
    std::size_t count = 0;
    for (std::size_t piece = 0; piece < poses.count; ++piece) {
        count += poses.velocity[piece] != Vec3{} || poses.angularVelocity[piece] != Vec3{} ? 1 : 0;
    }
    return count;
}

} // namespace rv::test
