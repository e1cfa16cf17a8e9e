#include "scene/build/holds.hpp"

#include "geometry/box_tree.hpp"
#include "scene/build/handover.hpp"

#include <map>

namespace rv::scene {
namespace {

Vec3 defaultSweepStart(const Release& release, std::span<const std::uint32_t> pieces, const Model& model) {
    if (const auto& along = release.direction) {
        const auto earlier = [&](std::uint32_t a, std::uint32_t b) {
            return dot(model.pieces[a].position, *along) < dot(model.pieces[b].position, *along);
        };
        return model.pieces[*std::min_element(pieces.begin(), pieces.end(), earlier)].position;
    }
    Bounds bounds;
    for (const std::uint32_t piece : pieces) {
        bounds.include(model.pieces[piece].position);
    }
    return bounds.center();
}

/// Delays each piece by the time that its release takes to reach it.
void sweepRelease(std::span<const std::uint32_t> pieces, std::span<const PieceSource> sources, Model& model) {
    std::map<const Release*, Vec3> starts; // Only looked up, so its order does not matter.
    for (const std::uint32_t index : pieces) {
        const Release& release = sources[index].keys->options().release;
        if (!release.speed) {
            continue;
        }
        const auto [start, isNew] = starts.try_emplace(&release);
        if (isNew) {
            start->second = release.from ? *release.from : defaultSweepStart(release, pieces, model);
        }
        Piece& piece = model.pieces[index];
        const Vec3 away = piece.position - start->second;
        piece.releaseTime +=
            (release.direction ? std::max(0.0, dot(away, *release.direction)) : length(away)) /
            *release.speed;
    }
}

Bounds placedBounds(const PlacedMesh& placed) {
    Bounds bounds;
    for (const Vec3& point : placed.mesh->positions) {
        bounds.include(placed.toWorld(point));
    }
    return bounds;
}

/// Returns false if there are anchors, and they pin nothing.
bool anchorPieces(std::span<const std::uint32_t> pieces, std::span<const PieceSource> sources, Model& model) {
    constexpr double touching = 1e-9;      ///< m. A face that lies in the side of an anchor's box is in it.
    std::map<std::uint32_t, double> radii; // By shape.
    bool anyPinned = false;
    for (const std::uint32_t index : pieces) {
        const std::vector<Bounds>& anchors = sources[index].keys->options().anchors;
        if (anchors.empty()) {
            continue;
        }
        const auto isPinned = [&anchors](const Bounds& bounds) {
            return std::any_of(anchors.begin(), anchors.end(),
                               [&](const Bounds& box) { return overlap(grown(box, touching), bounds); });
        };
        Piece& piece = model.pieces[index];
        const Mesh& mesh = model.shapes[piece.shape].mesh;
        const auto [radius, isNew] = radii.try_emplace(piece.shape);
        for (std::size_t i = 0; isNew && i < mesh.positions.size(); ++i) {
            radius->second = std::max(radius->second, length(mesh.positions[i]));
        }
        // Only a piece that lies across the side of a box needs a look at its vertices.
        const Vec3 reach = Vec3{1, 1, 1} * (radius->second * largest(piece.stretch));
        piece.anchored = isPinned({piece.position, piece.position}) ||
                         (isPinned({piece.position - reach, piece.position + reach}) &&
                          isPinned(placedBounds(placedMesh(model, index))));
        anyPinned = anyPinned || piece.anchored;
    }
    return anyPinned || radii.empty();
}

void handOver(std::span<const std::uint32_t> pieces, std::span<const PieceSource> sources, Model& model) {
    double lastRelease = 0;
    for (const std::uint32_t piece : pieces) {
        lastRelease = std::max(lastRelease, model.pieces[piece].releaseTime);
    }
    for (const std::uint32_t piece : pieces) {
        sizeAtRelease(*sources[piece].keys, model.pieces[piece], lastRelease);
    }
}

} // namespace

void holdPieces(const BodyPieces& body, std::span<const PieceSource> sources, Model& model,
                Warnings& warnings) {
    std::vector<std::uint32_t> pieces = body.pieces;
    std::erase_if(pieces, [&](std::uint32_t piece) { return model.pieces[piece].drive != Drive::simulated; });
    sweepRelease(pieces, sources, model);
    if (!pieces.empty() && model.pieces[pieces[0]].track) {
        handOver(pieces, sources, model);
    } else if (!anchorPieces(pieces, sources, model)) {
        warnings.push_back(
            concat("bodies[", body.body, "].anchors reach none of its pieces; they are boxes in the world"));
    }
}

} // namespace rv::scene
