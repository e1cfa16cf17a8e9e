#include "check/matched_piece.hpp"

#include "check/convex_search.hpp"

namespace rv {
namespace {

/// A box is passed over unless it may hold a gap this much wider than the widest so far.
constexpr double worthFinding = 1.001;
/// On the squared distance. Without it, a query from the middle of a sphere would visit every point.
constexpr double nearEnough = 1.1;

std::uint32_t nearestPoint(const BoxTree& tree, const std::vector<Vec3>& points, Vec3 query) {
    std::pair<double, std::uint32_t> best{infinity, 0};
    tree.search(
        query, [&](const Bounds& box) { return distanceSquared(box, query) * nearEnough < best.first; },
        [&](std::uint32_t item) {
            best = {lengthSquared(points[item] - query), item};
        });
    return best.second;
}

} // namespace

MatchedPiece::MatchedPiece(const WrittenPiece& written, const std::vector<Vec3>& other,
                           const Placement& overlay)
    : overlay_(overlay) {
    std::vector<Vec3> overlaid;
    overlaid.reserve(other.size());
    for (const Vec3 point : other) {
        overlaid.push_back(overlay * point);
    }
    std::vector<Vec3> others;
    others.reserve(other.size());
    pairs_.reserve(other.size());
    const auto pairUp = [&](std::size_t w, std::size_t o) {
        const Vec3 offset = written.offsets[w];
        const double rounding =
            std::numeric_limits<float>::epsilon() * (length(written.pivot) + length(offset));
        misfit_ = std::max(misfit_, length(offset - overlaid[o]) - 2 * rounding);
        pairs_.push_back({offset.as<float>(), other[o]});
        others.push_back(other[o]);
    };

    const BoxTree writtenTree = BoxTree::ofPoints(written.offsets);
    std::vector<bool> paired(written.offsets.size());
    for (std::size_t o = 0; o < other.size(); ++o) {
        const std::uint32_t w = nearestPoint(writtenTree, written.offsets, overlaid[o]);
        paired[w] = true;
        pairUp(w, o);
    }
    if (std::find(paired.begin(), paired.end(), false) != paired.end()) {
        const BoxTree otherTree = BoxTree::ofPoints(overlaid);
        for (std::size_t w = 0; w < paired.size(); ++w) {
            if (!paired[w]) {
                pairUp(w, nearestPoint(otherTree, overlaid, written.offsets[w]));
            }
        }
    }
    tree_ = BoxTree::ofPoints(others);
}

template <typename PlaceOther>
double MatchedPiece::search(const decode::PiecePose& written, const Placement& other,
                            const PlaceOther& placeOther, double toBeat) const {
    if (!isFinite(written)) {
        return infinity;
    }
    const Placement played = written.placement() * overlay_;
    const Mat3 linear =
        toMatrix(played.orientation) * played.scale - toMatrix(other.orientation) * other.scale;
    const Vec3 shift = played.position - other.position;
    const double slack = misfit_ * std::abs(written.scale);
    // Most pieces fall short even by a rough bound, from the ball around them.
    const Bounds& box = tree_.nodes()[0].bounds;
    const double stretch = lengthSquared(linear.x) + lengthSquared(linear.y) + lengthSquared(linear.z);
    if (length(shift + linear * box.center()) + std::sqrt(stretch * lengthSquared(box.size())) / 2 + slack <=
        toBeat) {
        return toBeat;
    }
    const auto ceiling = [&](Vec3 point) {
        return (length(shift + linear * point) + slack) * (1 / worthFinding);
    };
    const auto gap = [&](std::uint32_t i) {
        return length(written.place(pairs_[i].written).template as<double>() - placeOther(pairs_[i].other));
    };
    return largestValue(tree_, ceiling, gap, toBeat);
}

double MatchedPiece::widestGap(const decode::PiecePose& written, const Placement& other,
                               double toBeat) const {
    return search(
        written, other, [&](Vec3 point) { return other * point; }, toBeat);
}

double MatchedPiece::widestGap(const decode::PiecePose& written, const decode::PiecePose& other,
                               double toBeat) const {
    const auto place = [&](Vec3 point) { return other.place(point.as<float>()).as<double>(); };
    return isFinite(other) ? search(written, other.placement(), place, toBeat) : infinity;
}

} // namespace rv
