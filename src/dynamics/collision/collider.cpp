#include "dynamics/collision/collider.hpp"

#include "core/parallel.hpp"
#include "core/rotation.hpp"

#include <bit>
#include <tuple>

namespace rv::sim {
namespace {

/// The least scale of a keyframed piece that still collides.
constexpr double leastSolidScale = 1e-4;

double outerRadius(const ConvexShape& shape) {
    return shape.vertexReach + shape.radius;
}

double outerRadius(const TriangleMesh& mesh) {
    return length(maxEach(absEach(mesh.bounds().low), absEach(mesh.bounds().high)));
}

/// A pane's thickness alone would ask for needless precision, and its width for too little.
double sizeOfParts(std::span<const ConvexShape> parts) {
    constexpr double thinnest = 1e-3; // Of the outer radius.
    double size = 0;
    for (const ConvexShape& part : parts) {
        const double outer = outerRadius(part);
        size = std::max(size, std::sqrt(std::max(part.innerRadius, thinnest * outer) * outer));
    }
    return size;
}

/// Rounded up to a grain so coarse that sums are exact, and so do not depend on where the count began.
double onOdometer(double distance) {
    constexpr double grain = 0x1p-28;
    return static_cast<double>(static_cast<std::int64_t>(distance / grain) + (distance > 0 ? 1 : 0)) * grain;
}

/// Up to a radian, by the series for the tangent of half the angle: far quicker than a sine and a cosine, and
/// good to a millionth.
Quat turnBy(Vec3 rotationVector) {
    const Vec3 half = rotationVector * 0.5;
    const double square = lengthSquared(half);
    if (square > 0.25) {
        return fromRotationVector(rotationVector);
    }
    const double late = 17.0 / 315 + square * (62.0 / 2835 + square * (1382.0 / 155925));
    const Vec3 tangent = half * (1 + square * (1.0 / 3 + square * (2.0 / 15 + square * late)));
    return normalized(Quat{tangent.x, tangent.y, tangent.z, 1});
}

/// Whether a simulated piece can meet the ground or another piece.
bool canCollide(const Model& model) {
    // For each group, all that its pieces so far collide with.
    std::array<std::uint32_t, 32> wantedByAny{}, wantedBySimulated{};
    for (const Piece& piece : model.pieces) {
        const bool simulated = piece.drive == Drive::simulated;
        if (simulated && model.ground) {
            return true;
        }
        for (std::uint32_t rest = piece.collidesWith; rest != 0; rest &= rest - 1) {
            if (((simulated ? wantedByAny : wantedBySimulated)[std::countr_zero(rest)] & piece.groups) != 0) {
                return true;
            }
        }
        for (std::uint32_t rest = piece.groups; rest != 0; rest &= rest - 1) {
            wantedByAny[std::countr_zero(rest)] |= piece.collidesWith;
            wantedBySimulated[std::countr_zero(rest)] |= simulated ? piece.collidesWith : 0;
        }
    }
    return false;
}

} // namespace

void Collider::moveTo(Vec3 bodyCenter, Vec3 newArm, const Mat3& rotation) {
    // The chord that a point of unit radius can have swept is the norm of the change over root 2.
    const Mat3 change = rotation - startRotation;
    const double chordSquared =
        (lengthSquared(change.x) + lengthSquared(change.y) + lengthSquared(change.z)) / 2;
    odometer = startOdometer + onOdometer(turningReach * std::sqrt(chordSquared));
    arm = newArm;
    frame = {bodyCenter + arm, rotation};
}

void Collider::addToOdometer(double distance) {
    startOdometer += onOdometer(distance);
    odometer += onOdometer(distance);
}

void Collider::setVelocities(Vec3 linear, Vec3 angular, double horizon) {
    const Vec3 swing = cross(angular, arm);
    const double rate = length(angular);
    velocity = linear + swing;
    angularVelocity = angular;
    sway = length(swing) * std::min(2.0, rate * horizon / 2);
    wobble = rate * turningReach + sway;
    spin = wobble > 0 ? rate : 0;
}

Frame Collider::frameAfter(double time) const {
    if (time == 0 || spin == 0) {
        return {frame.position + velocity * time, frame.rotation};
    }
    const Mat3 turn = toMatrix(turnBy(angularVelocity * time));
    const Vec3 bodyShift = (velocity - cross(angularVelocity, arm)) * time;
    return {frame.position + bodyShift + (turn * arm - arm), turn * frame.rotation};
}

Bounds Collider::boundsWhileTurning(double time) const {
    const Bounds local =
        convex != nullptr ? convex->bounds : Bounds{mesh->bounds().low * scale, mesh->bounds().high * scale};
    const Mat3& axes = frame.rotation;
    const Vec3 center = axes * local.center();
    const Vec3 half = Mat3{absEach(axes.x), absEach(axes.y), absEach(axes.z)} * local.size() * 0.5 +
                      Vec3{1, 1, 1} * (wobble * time);
    const Vec3 ball = Vec3{1, 1, 1} * (reach + sway * time);
    return {frame.position + maxEach(center - half, -ball), frame.position + minEach(center + half, ball)};
}

Colliders::Colliders(const Model& model) : firstOfPiece_(model.pieces.size() + 1) {
    if (!model.collisions || !canCollide(model)) {
        return;
    }
    buildGeometries(model);
    const auto pieceCount = static_cast<std::uint32_t>(model.pieces.size());
    colliders_.reserve(pieceCount + 1);
    for (std::uint32_t piece = 0; piece < pieceCount; ++piece) {
        addPiece(model.pieces[piece], piece);
        firstOfPiece_[piece + 1] = static_cast<std::uint32_t>(colliders_.size());
    }
    if (model.ground) {
        Collider& ground = colliders_.emplace_back();
        ground.body = ground.piece = ground.kin = pieceCount;
        ground.frame.position.y = model.ground->height;
        ground.surface = model.ground->surface;
        ground.supported = true;
    }
}

void Colliders::buildGeometries(const Model& model) {
    std::map<std::tuple<std::uint32_t, double, double, double>, std::uint32_t> known;
    std::vector<const Piece*> firstUsers;
    std::vector<std::uint32_t> userCounts(model.shapes.size());
    for (const Piece& piece : model.pieces) {
        const auto [entry, added] =
            known.try_emplace({piece.shape, piece.stretch.x, piece.stretch.y, piece.stretch.z},
                              static_cast<std::uint32_t>(firstUsers.size()));
        if (added) {
            firstUsers.push_back(&piece);
            ++userCounts[piece.shape];
        }
        geometryOfPiece_.push_back(entry->second);
    }

    std::vector<std::vector<ConvexShape>> plain(model.shapes.size());
    parallelForEach(plain.size(), [&](std::size_t shape) {
        for (const ConvexPart& part : model.shapes[shape].parts) {
            plain[shape].push_back(makeConvexShape(part));
        }
    });
    geometries_.resize(firstUsers.size());
    parallelForEach(geometries_.size(), [&](std::size_t index) {
        const Piece& piece = *firstUsers[index];
        for (ConvexShape& part : plain[piece.shape]) {
            geometries_[index].parts.push_back(
                stretchedShape(userCounts[piece.shape] == 1 ? std::move(part) : part, piece.stretch));
        }
        if (plain[piece.shape].empty()) {
            geometries_[index].mesh.emplace(model.shapes[piece.shape].mesh, piece.stretch);
        }
    });
}

void Colliders::addPiece(const Piece& piece, std::uint32_t index) {
    const Geometry& geometry = geometries_[geometryOfPiece_[index]];
    Collider collider;
    collider.piece = index;
    collider.groups = piece.groups;
    collider.collidesWith = piece.collidesWith;
    collider.surface = piece.surface;
    if (geometry.mesh) {
        collider.mesh = &*geometry.mesh;
        collider.reach = collider.turningReach = outerRadius(*geometry.mesh);
        if (!geometry.mesh->bounds().empty()) {
            colliders_.push_back(collider);
        }
        return;
    }
    collider.size = sizeOfParts(geometry.parts);
    for (const ConvexShape& part : geometry.parts) {
        collider.convex = &part;
        collider.round = part.radius > 0;
        collider.turningReach = part.vertexReach;
        collider.bulge = static_cast<float>(part.bulge);
        collider.reach = collider.plainReach = outerRadius(part);
        colliders_.push_back(collider);
    }
}

bool Colliders::rescale(std::uint32_t piece, double scale) {
    const std::span<Collider> colliders = ofPiece(piece);
    const double factor = std::max(scale, leastSolidScale);
    if (colliders.empty() || colliders[0].scale == factor) {
        return false;
    }
    const Geometry& geometry = geometries_[geometryOfPiece_[piece]];
    std::vector<ConvexShape>& parts = rescaled_[piece];
    parts.resize(geometry.parts.size());
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        Collider& collider = colliders[i];
        const double growth = factor / collider.scale;
        if (collider.convex != nullptr) {
            parts[i] = stretchedShape(geometry.parts[i], {factor, factor, factor});
            collider.offset *= growth; // It is a body of its own.
            collider.convex = &parts[i];
            collider.bulge = static_cast<float>(parts[i].bulge);
        }
        collider.arrival = collider.solid ? collider.arrival : Arrival::appeared;
        collider.solid = scale > leastSolidScale;
        collider.addToOdometer(collider.reach * std::abs(growth - 1));
        collider.reach *= growth;
        collider.turningReach *= growth;
        collider.size *= growth;
        collider.scale = factor;
    }
    return true;
}

} // namespace rv::sim
