// The gaps that open between pieces which touch in frame 0, for as long as they lie as they did then.
#pragma once

#include "check/matched_piece.hpp"
#include "core/poses.hpp"

#include <vector>

namespace rv {

class CrackGauge {
public:
    /// `rest` places each piece's `Pair::other` in frame 0. `pieces` must outlive this.
    CrackGauge(const std::vector<MatchedPiece>& pieces, std::vector<Placement> rest);

    /// Call it for each frame in order. It looks at the seams again only if a piece that is still has been
    /// played differently, which in a sound bake never happens.
    void measure(const std::vector<decode::PiecePose>& played, const Poses& truth, double frame,
                 Worst& worst);

    /// A new take may start with pieces where they were in frame 0.
    void startTake();

private:
    struct Corner {
        std::uint32_t piece = 0, pair = 0;
    };

    void measureSeams(double frame, Worst& worst) const;

    const std::vector<MatchedPiece>& pieces_;
    std::vector<Placement> rest_;
    std::vector<Corner> corners_;       ///< Those that coincide lie together.
    std::vector<std::size_t> seamEnds_; ///< In `corners_`.
    std::vector<bool> still_;
    std::vector<decode::PiecePose> played_;
};

} // namespace rv
