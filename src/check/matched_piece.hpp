// A written piece laid against another form of itself, vertex to vertex.
//
// Vertices are paired by where they lie and not by their order, so any exporter's mesh will do, and a vertex
// that is missing, extra or out of place shows as a distance.
//
// Under two poses the gap between paired vertices is an affine function of the vertex, give or take the
// misfit of the two meshes. Its length is convex, so over a box it is greatest at a corner. That lets a
// search pass over nearly every vertex, which keeps a comparison linear in pieces x frames plus vertices.
#pragma once

#include "check/written_pieces.hpp"
#include "geometry/box_tree.hpp"

#include <vector>

namespace rv {

class MatchedPiece {
public:
    struct Pair {
        Vec3f written; ///< From the pivot.
        Vec3 other;
    };

    MatchedPiece() = default;
    /// `overlay` puts the points of `other`, of which there is at least one, onto the written offsets.
    MatchedPiece(const WrittenPiece& written, const std::vector<Vec3>& other, const Placement& overlay);

    const std::vector<Pair>& pairs() const { return pairs_; }

    /// m. How far the two meshes differ in shape, beyond the rounding of their floats.
    double misfit() const { return misfit_; }

    /// The widest gap between paired vertices, or `toBeat` if none is wider. It is a true gap, and within a
    /// thousandth, and the rounding of floats, of the widest. A pose that is not finite gives infinity.
    double widestGap(const decode::PiecePose& written, const Placement& other, double toBeat) const;
    double widestGap(const decode::PiecePose& written, const decode::PiecePose& other, double toBeat) const;

private:
    template <typename PlaceOther>
    double search(const decode::PiecePose& written, const Placement& other, const PlaceOther& placeOther,
                  double toBeat) const;

    std::vector<Pair> pairs_;
    BoxTree tree_{std::span<const Bounds>()}; ///< Over `Pair::other`.
    Placement overlay_;
    double misfit_ = 0;
};

} // namespace rv
