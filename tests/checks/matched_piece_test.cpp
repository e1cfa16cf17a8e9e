// The search for the worst vertex, against looking at every one.
#include "check/matched_piece.hpp"
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "support/catch.hpp"

namespace rv {

TEST_CASE("the search finds the widest gap that a look at every vertex finds") {
    Random random(11);
    for (int trial = 0; trial < 100; ++trial) {
        const Placement overlay{random.inUnitBall(), random.rotation(), random.uniform(0.5, 2)};
        const double dent = trial % 3 == 0 ? 0.002 : 0;
        WrittenPiece written;
        std::vector<Vec3> other(1 + random.bits() % 300);
        for (Vec3& point : other) {
            point = trial % 2 == 0 ? random.direction() : multiplyEach(random.inUnitBall(), {3, 1, 0.2});
            written.offsets.push_back(
                (overlay * point + random.inUnitBall() * dent).as<float>().as<double>());
        }
        const decode::PiecePose pose{random.inUnitBall().as<float>(), random.rotation().as<float>(), 0.75F};
        const Placement slip{random.inUnitBall() * 0.01, fromRotationVector(random.inUnitBall() * 0.02),
                             random.uniform(0.995, 1.005)};
        const Placement truth = pose.placement() * overlay * slip;
        double widest = 0;
        for (std::size_t i = 0; i < other.size(); ++i) {
            widest = std::max(widest, length(pose.placement() * written.offsets[i] - truth * other[i]));
        }

        std::reverse(other.begin(), other.end());
        const MatchedPiece piece(written, other, overlay);
        CHECK(piece.widestGap(pose, truth, 0) == Approx(widest).epsilon(0.002));
        CHECK(piece.widestGap(pose, truth, 1) == 1);
    }
}

TEST_CASE("a vertex that is missing from the written mesh, or extra in it, shows as a gap") {
    const std::vector<Vec3> three{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
        four{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 2}};
    CHECK(MatchedPiece({three}, three, {}).widestGap({}, Placement{}, 0) == 0);
    CHECK(MatchedPiece({three}, four, {}).widestGap({}, Placement{}, 0) == 2);
    CHECK(MatchedPiece({four}, three, {}).widestGap({}, Placement{}, 0) == 2);
    CHECK(MatchedPiece({three}, three, {}).widestGap({{std::nanf(""), 0, 0}}, Placement{}, 0) == infinity);
}

} // namespace rv
