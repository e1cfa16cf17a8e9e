// Plays a sample of the frames and pieces, and boxes all but the outermost few at each moment.
#include "preview/framing.hpp"

#include "vat/decode/player.hpp"

#include <numeric>

namespace rv {
namespace {

constexpr std::uint32_t framingMoments = 96;
constexpr std::size_t framingPieces = 2048;
constexpr double strayShare = 0.12; ///< Of the visible area; this much may lie beyond each face of the bulk.
constexpr double straySlack = 0.4;  ///< Of the bulk's size; a piece this close to it is no stray.
constexpr double followRatio = 4;   ///< The size of the action over that of the bulk, past which to follow.
constexpr double speckRatio = 10;   ///< The same over the bulk as it starts.
constexpr float goneScale = 0.05F;  ///< A piece shrunk below this has left the picture.

/// For each sampled piece, its vertices as offsets from its pivot. Other pieces have none.
using PieceOffsets = std::vector<std::vector<Vec3f>>;

/// A piece's chance goes by its area, so that a crowd of debris does not keep the prop out of the sample.
PieceOffsets sampleOffsets(const PageMesh& drawn, std::size_t pieces) {
    std::vector<double> areas(pieces);
    for (const PageVertex& vertex : drawn.vertices) {
        if (vertex.piece != PageVertex::scenery) {
            double& area = areas[static_cast<std::size_t>(vertex.piece)];
            area = std::max<double>(area, lengthSquared(vertex.position - vertex.pivot));
        }
    }
    const double sureArea =
        pieces > framingPieces ? std::accumulate(areas.begin(), areas.end(), 0.0) / framingPieces : 0;
    PieceOffsets offsets(pieces);
    for (const PageVertex& vertex : drawn.vertices) {
        if (vertex.piece != PageVertex::scenery) {
            // Scrambled, so that the sample does not fall on a few columns of a grid.
            const auto piece = static_cast<std::uint32_t>(vertex.piece);
            if (areas[piece] >= sureArea * std::ldexp(piece * 2654435761U, -32)) {
                offsets[piece].push_back(vertex.position - vertex.pivot);
            }
        }
    }
    return offsets;
}

std::vector<Bounds> visibleBoxes(const PieceOffsets& offsets, const std::vector<decode::PiecePose>& poses) {
    std::vector<Bounds> boxes;
    for (std::size_t piece = 0; piece < poses.size(); ++piece) {
        Bounds box;
        for (const Vec3f offset : offsets[piece]) {
            box.include(poses[piece].place(offset).as<double>());
        }
        if (isFinite(box.size()) && largest(box.size()) > 0 && poses[piece].scale > goneScale) {
            boxes.push_back(box);
        }
    }
    return boxes;
}

/// How far the boxes reach along `sign` times an axis, once the strays are set aside.
double bulkReach(const std::vector<Bounds>& boxes, int axis, double sign) {
    std::vector<std::pair<double, double>> reachAndArea;
    double total = 0;
    for (const Bounds& box : boxes) {
        reachAndArea.emplace_back(sign > 0 ? box.high[axis] : -box.low[axis], lengthSquared(box.size()));
        total += reachAndArea.back().second;
    }
    std::sort(reachAndArea.begin(), reachAndArea.end());
    double spare = strayShare * total;
    while (reachAndArea.size() > 1 && reachAndArea.back().second < spare) {
        spare -= reachAndArea.back().second;
        reachAndArea.pop_back();
    }
    return reachAndArea.back().first;
}

/// Drops the outermost few boxes, unless they are close to the rest.
void dropStrays(std::vector<Bounds>& boxes) {
    if (boxes.empty()) {
        return;
    }
    Bounds core;
    for (int axis = 0; axis < 3; ++axis) {
        core.low[axis] = -bulkReach(boxes, axis, -1);
        core.high[axis] = bulkReach(boxes, axis, 1);
    }
    const Vec3 slack = Vec3{1, 1, 1} * (straySlack * largest(core.size()));
    const Bounds nearby{core.low - slack, core.high + slack};
    const auto stray = [&](const Bounds& box) { return !nearby.contains(box.center()); };
    if (!std::all_of(boxes.begin(), boxes.end(), stray)) {
        std::erase_if(boxes, stray);
    }
}

/// For each of a spread of directions, the box that reaches furthest along it.
std::vector<Bounds> outlineOf(const std::vector<Bounds>& boxes) {
    std::vector<bool> outermost(boxes.size());
    for (int code = 0; code < 125 && !boxes.empty(); ++code) {
        const Vec3 direction = Vector3<int>{code % 5 - 2, code / 5 % 5 - 2, code / 25 - 2}.as<double>();
        const auto reach = [&](const Bounds& box) {
            return dot(direction, box.center()) + dot(absEach(direction), box.size()) / 2;
        };
        const auto furthest =
            std::max_element(boxes.begin(), boxes.end(),
                             [&](const Bounds& a, const Bounds& b) { return reach(a) < reach(b); });
        outermost[static_cast<std::size_t>(furthest - boxes.begin())] = true;
    }
    std::vector<Bounds> outline;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (outermost[i]) {
            outline.push_back(boxes[i]);
        }
    }
    return outline;
}

/// A moment with nothing to see keeps the view of the one before, or else takes the first that has any.
void fillEmptyMoments(std::vector<Bounds>& bulks) {
    const auto first =
        std::find_if(bulks.begin(), bulks.end(), [](const Bounds& bulk) { return !bulk.empty(); });
    Bounds latest = first == bulks.end() ? Bounds{{-1, -1, -1}, {1, 1, 1}} : *first;
    for (Bounds& bulk : bulks) {
        latest = bulk = bulk.empty() ? latest : bulk;
    }
}

} // namespace

Framing findFraming(const decode::Animation& animation, const PageMesh& drawn) {
    const PieceOffsets offsets = sampleOffsets(drawn, animation.lookups.size());
    const std::uint32_t moments = std::min(framingMoments, animation.frames);
    const double step = moments > 1 ? (animation.frames - 1.0) / (moments - 1) : 0;

    Framing framing;
    std::vector<Bounds> everyBox;
    decode::Player player(animation);
    for (std::uint32_t moment = 0; moment < moments; ++moment) {
        std::vector<Bounds> boxes = visibleBoxes(offsets, player.at(std::round(moment * step)));
        dropStrays(boxes);
        Bounds& bulk = framing.bulks.emplace_back();
        for (const Bounds& box : boxes) {
            bulk.include(box);
            everyBox.push_back(box);
        }
    }
    fillEmptyMoments(framing.bulks);
    framing.outline = outlineOf(everyBox.empty() ? framing.bulks : everyBox);

    double largestBulk = 0;
    for (const Bounds& bulk : framing.bulks) {
        framing.action.include(bulk);
        largestBulk = std::max(largestBulk, length(bulk.size()));
    }
    framing.follow = length(framing.action.size()) >
                     std::min(followRatio * largestBulk, speckRatio * length(framing.bulks.front().size()));
    return framing;
}

} // namespace rv
