#include "check/written_pieces.hpp"

#include "core/parallel.hpp"

#include <tuple>

namespace rv {
namespace {

constexpr std::size_t piecesPerSort = 512;

} // namespace

std::vector<WrittenPiece> writtenPieces(const OpenBake& bake, bool halfUvs) {
    std::vector<WrittenPiece> pieces(bake.pieceCount());
    std::vector<bool> taken(bake.pieceOfVertex.size());
    for (const Triangle& triangle : bake.mesh->mesh.triangles) {
        const std::uint32_t number = bake.pieceOfVertex[triangle[0]];
        if (number == OpenBake::noPiece) {
            continue;
        }
        WrittenPiece& piece = pieces[number];
        if (piece.triangles++ == 0) {
            piece.pivot = bake.pivot(triangle[0], halfUvs).as<double>();
        }
        for (const std::uint32_t vertex : triangle) {
            if (!taken[vertex]) {
                taken[vertex] = true;
                piece.offsets.push_back(bake.offset(vertex, halfUvs).as<double>());
            }
        }
    }
    parallelFor(pieces.size(), piecesPerSort, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            std::vector<Vec3>& offsets = pieces[i].offsets;
            if (offsets.empty() || !std::all_of(offsets.begin(), offsets.end(), isFinite<double>)) {
                throw Error(Fault::input, concat(bake.files.mesh, ": ", pieceText(i, bake.pieceName(i)),
                                                 offsets.empty() ? " has no triangles"
                                                                 : " has a pivot that is not a number"));
            }
            keepDistinct(offsets);
        }
    });
    return pieces;
}

Worst namedIn(const OpenBake& bake, Worst worst) {
    worst.pieceName = bake.pieceName(worst.piece);
    worst.clipName = bake.clipName(worst.frame);
    return worst;
}

void keepDistinct(std::vector<Vec3>& points) {
    std::sort(points.begin(), points.end(),
              [](Vec3 a, Vec3 b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    points.shrink_to_fit();
}

bool isFinite(const decode::PiecePose& pose) {
    return isFinite(pose.position) && std::isfinite(dot(pose.rotation, pose.rotation) + pose.scale);
}

} // namespace rv
