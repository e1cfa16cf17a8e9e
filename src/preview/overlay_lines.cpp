#include "preview/overlay_lines.hpp"

#include "core/trig.hpp"
#include "dynamics/force_field.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/mesh_tools.hpp"

#include <map>

namespace rv {
namespace {

constexpr int circleSteps = 32;
constexpr double markerShare = 0.2; ///< Of a piece's size: the arms of a star on it.
constexpr double arrowShare = 0.3;  ///< Of a force's reach: its longest arrow.
constexpr std::array<Vec3, 3> unitAxes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

using Strokes = std::vector<std::pair<Vec3, Vec3>>;

void addCircle(Strokes& strokes, Vec3 center, Vec3 first, Vec3 second) {
    const auto at = [&](int step) {
        const double angle = 2 * pi * step / circleSteps;
        return center + first * portable::cos(angle) + second * portable::sin(angle);
    };
    for (int step = 0; step < circleSteps; ++step) {
        strokes.emplace_back(at(step), at(step + 1));
    }
}

/// A sphere if the two ends are one.
void addCapsule(Strokes& strokes, Vec3 from, Vec3 to, double radius) {
    const bool isSphere = lengthSquared(to - from) == 0;
    const Vec3 along = isSphere ? Vec3{0, 1, 0} : normalized(to - from);
    const Vec3 across = normalized(perpendicular(along));
    const std::array axes{along * radius, across * radius, cross(along, across) * radius};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        addCircle(strokes, from, axes[axis], axes[(axis + 1) % 3]);
        if (!isSphere) {
            addCircle(strokes, to, axes[axis], axes[(axis + 1) % 3]);
        }
        if (!isSphere && axis > 0) {
            strokes.emplace_back(from + axes[axis], to + axes[axis]);
            strokes.emplace_back(from - axes[axis], to - axes[axis]);
        }
    }
}

void addHull(Strokes& strokes, std::span<const Vec3> points) {
    const ConvexHull hull = convexHull(points);
    for (std::size_t edge = 0; edge < hull.edges.size(); edge += 2) {
        strokes.emplace_back(hull.vertices[hull.edges[edge].origin],
                             hull.vertices[hull.edges[edge + 1].origin]);
    }
}

Strokes starAt(Vec3 center, double arm) {
    Strokes strokes;
    for (const Vec3 axis : unitAxes) {
        strokes.emplace_back(center - axis * arm, center + axis * arm);
    }
    return strokes;
}

void addArrow(Strokes& strokes, Vec3 tail, Vec3 shaft) {
    const Vec3 tip = tail + shaft, side = normalized(perpendicular(shaft)) * length(shaft);
    strokes.emplace_back(tail, tip);
    for (const Vec3 barb : {side, -side, cross(normalized(shaft), side), cross(side, normalized(shaft))}) {
        strokes.emplace_back(tip, tip - shaft * 0.25 + barb * 0.1);
    }
}

/// One with no parts has the outline of its mesh's hull.
Strokes outlineOfShape(const Shape& shape) {
    Strokes strokes;
    for (const ConvexPart& part : shape.parts) {
        if (part.radius > 0) {
            addCapsule(strokes, part.points.front(), part.points.back(), part.radius);
        } else {
            addHull(strokes, part.points);
        }
    }
    if (shape.parts.empty() && !shape.mesh.positions.empty()) {
        addHull(strokes, shape.mesh.positions);
    }
    return strokes;
}

void addLines(std::vector<OverlayLine>& lines, const Strokes& strokes, float piece, std::size_t item,
              Vec3 stretch = {1, 1, 1}) {
    for (const auto& [from, to] : strokes) {
        lines.push_back({multiplyEach(from, stretch).as<float>(), piece,
                         multiplyEach(to, stretch).as<float>(), piece, static_cast<float>(item)});
    }
}

template <typename Wanted>
std::vector<OverlayLine> outlinesOfPieces(const Model& model, Wanted wanted) {
    std::vector<OverlayLine> lines;
    std::map<std::uint32_t, Strokes> outlines;
    for (std::size_t index = 0; index < model.pieces.size() && lines.size() < overlayLineLimit; ++index) {
        const Piece& piece = model.pieces[index];
        if (piece.drive != Drive::debris && wanted(piece, index)) {
            const auto [outline, isNew] = outlines.try_emplace(piece.shape);
            if (isNew) {
                outline->second = outlineOfShape(model.shapes[piece.shape]);
            }
            addLines(lines, outline->second, static_cast<float>(index), 0, piece.stretch);
        }
    }
    return lines;
}

/// From the world at time 0.
Vec3 inAxesOf(const Piece& piece, Vec3 point) {
    return unrotate(piece.orientation, point - piece.position);
}

double markerArmOf(const Piece& piece) {
    return markerShare * portable::cbrt(piece.volume);
}

/// Around the pieces that a force can move, as they start.
Bounds boundsOfMovable(const Model& model) {
    Bounds bounds;
    for (const Piece& piece : model.pieces) {
        if (piece.drive == Drive::simulated) {
            const Vec3 half = Vec3{1, 1, 1} * portable::cbrt(piece.volume);
            bounds.include(Bounds{piece.position - half, piece.position + half});
        }
    }
    return bounds.empty() ? Bounds{{-1, -1, -1}, {1, 1, 1}} : bounds;
}

/// Of what it would do to a kilogram at rest, at 26 places round `center`.
Strokes arrowsOf(const Force& force, Vec3 center, double reach) {
    Strokes pushes;
    double strongest = 0;
    for (int code = 0; code < 27; ++code) {
        const Vec3 way = Vector3<int>{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1}.as<double>();
        if (lengthSquared(way) > 0) {
            BodyState probe;
            probe.mass = 1;
            probe.position = center + normalized(way) * (reach / 2);
            pushes.emplace_back(probe.position, force.kick(probe) + force.load(probe, force.start).force);
            strongest = std::max(strongest, length(pushes.back().second));
        }
    }
    Strokes arrows;
    for (const auto& [place, push] : pushes) {
        if (length(push) > 1e-3 * strongest) {
            addArrow(arrows, place, push * (arrowShare * reach / strongest));
        }
    }
    return arrows;
}

} // namespace

std::vector<OverlayLine> partLines(const Model& model) {
    return outlinesOfPieces(
        model, [&](const Piece& piece, std::size_t) { return !model.shapes[piece.shape].parts.empty(); });
}

std::vector<OverlayLine> unexportedLines(const Model& model) {
    return outlinesOfPieces(model, [&](const Piece& piece, std::size_t index) {
        return index >= model.bakedCount && piece.drive != Drive::fixed;
    });
}

std::vector<OverlayLine> bondLines(const Model& model) {
    std::vector<OverlayLine> lines;
    for (std::size_t index = 0; index < model.bonds.size(); ++index) {
        const Bond& bond = model.bonds[index];
        for (const std::uint32_t piece : {bond.a, bond.b}) {
            addLines(lines, {{Vec3{}, inAxesOf(model.pieces[piece], bond.center)}}, static_cast<float>(piece),
                     index);
        }
    }
    return lines;
}

std::vector<OverlayLine> anchorLines(const Model& model) {
    std::vector<OverlayLine> lines;
    for (std::size_t index = 0; index < model.pieces.size(); ++index) {
        if (const Piece& piece = model.pieces[index]; piece.anchored) {
            addLines(lines, starAt({}, markerArmOf(piece)), static_cast<float>(index), 0);
        }
    }
    return lines;
}

std::vector<OverlayLine> jointLines(const Model& model) {
    std::vector<OverlayLine> lines;
    for (std::size_t index = 0; index < model.joints.size(); ++index) {
        const Joint& joint = model.joints[index];
        const double arm = markerArmOf(model.pieces[joint.a]);
        // A star where it takes hold, with a long arm along its axis, and a line from the piece's centre.
        const auto addEnd = [&](std::uint32_t piece, Vec3 hold) {
            const bool onWorld = piece == Joint::world;
            const auto local = [&](Vec3 point) {
                return onWorld ? point : inAxesOf(model.pieces[piece], point);
            };
            const Vec3 axis = rotate(joint.axes, Vec3{0, 0, 3 * arm});
            Strokes strokes = starAt(local(hold), arm);
            strokes.emplace_back(local(hold - axis), local(hold + axis));
            if (!onWorld) {
                strokes.emplace_back(Vec3{}, local(hold));
            }
            const float carrier = onWorld ? OverlayLine::world : static_cast<float>(piece);
            addLines(lines, strokes, carrier, index);
            return std::pair{local(hold).as<float>(), carrier};
        };
        const auto [from, fromPiece] = addEnd(joint.a, joint.onA);
        const auto [to, toPiece] = addEnd(joint.b, joint.onB);
        lines.push_back({from, fromPiece, to, toPiece, static_cast<float>(index)});
    }
    return lines;
}

std::vector<OverlayLine> forceLines(const Model& model) {
    std::vector<OverlayLine> lines;
    const Bounds movable = boundsOfMovable(model);
    for (std::size_t index = 0; index < model.forces.size(); ++index) {
        const Force& force = *model.forces[index];
        const auto* field = dynamic_cast<const forces::Field*>(&force);
        const bool bounded = field != nullptr && field->radius() > 0;
        const double reach = bounded ? field->radius() : length(movable.size());
        Strokes strokes = arrowsOf(force, bounded ? field->center() : movable.center(), reach);
        if (bounded) {
            addCapsule(strokes, field->center(), field->center(), reach);
            addLines(lines, starAt(field->center(), 0.05 * reach), OverlayLine::world, index);
        }
        addLines(lines, strokes, OverlayLine::world, index);
        for (std::size_t bond = 0;
             bond < model.bonds.size() && field == nullptr && lines.size() < overlayLineLimit; ++bond) {
            if (const Bond& cut = model.bonds[bond]; force.severs(cut.center)) {
                const Piece& piece = model.pieces[cut.a];
                addLines(lines, starAt(inAxesOf(piece, cut.center), markerArmOf(piece)),
                         static_cast<float>(cut.a), index);
            }
        }
    }
    return lines;
}

} // namespace rv
