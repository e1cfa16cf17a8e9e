#include "dynamics/collision/reduction.hpp"

#include <algorithm>
#include <utility>

namespace rv::sim {
namespace {

/// The cosine of the angle within which a manifold of the last step lay on the same patch.
constexpr double samePatch = 0.99;
/// rad a step from which even a few points are chosen by which will be deepest, and not just by their spread.
constexpr double noticedTurn = 0.03;

class PointChoice {
public:
    using Point = Patch::Point;

    PointChoice(const Patch& patch, const Tolerances& tolerances) : patch_(patch), tolerances_(tolerances) {}

    std::span<const Point> chosen() const { return std::span(kept_).first(count_); }

    /// Keeps the points that were loaded, the heaviest first.
    void keepLoaded(const Manifold& manifold) {
        std::array<double, maxContactPoints> claims{};
        for (std::uint32_t i = 0; i < manifold.count; ++i) {
            claims[i] = manifold.points[i].force > 0 ? manifold.points[i].force : -infinity;
        }
        const double reach = tolerances_.margin() * tolerances_.margin();
        for (std::uint32_t i = 0; i < manifold.count; ++i) {
            const auto first = std::max_element(claims.begin(), claims.begin() + manifold.count);
            if (std::exchange(*first, -infinity) == -infinity) {
                return;
            }
            const Vec3 place =
                patch_.place.toOuter(manifold.points[first - claims.begin()].anchor.as<double>());
            const auto [point, score] = best(
                [&](const Point& candidate) { return reach - lengthSquared(candidate.position - place); });
            if (score > 0 && !isBesideKept(*point)) {
                kept_[count_++] = *point;
            }
        }
    }

    /// It takes the place of the last one kept, if need be.
    void keepDeepest() {
        if (count_ == 0) {
            // The slight lean picks the same corner of a level patch every time, where depth alone would
            // flicker.
            const Vec3 lean = patch_.place.rotation * Vec3{0.0021, 0.0013, 0.0008};
            kept_[count_++] =
                *best([&](const Point& point) { return dot(point.position, lean) - point.separation; }).first;
            return;
        }
        const Point& deepest = *best([](const Point& point) { return -point.separation; }).first;
        const auto isAbove = [&](const Point& point) {
            return point.separation > deepest.separation + tolerances_.fine();
        };
        if (std::all_of(kept_.begin(), kept_.begin() + count_, isAbove)) {
            count_ = std::min(count_ + 1, maxContactPoints);
            kept_[count_ - 1] = deepest;
        }
    }

    /// Keeps the point that will be deepest once the patch has tilted so: `tilt` is the gradient of what that
    /// adds to the separations. One that was left out would sink in, and lifting it out again makes energy.
    /// The last place is left for a far point, since a blow can tip it any way.
    void keepDeepestAfter(Vec3 tilt) {
        const auto depthOf = [tilt](const Point& point) {
            return -point.separation - dot(tilt, point.position);
        };
        const auto [point, depth] = best(depthOf);
        const double least = depth - 10 * tolerances_.precision();
        if (count_ < maxContactPoints - 1 &&
            std::all_of(kept_.begin(), kept_.begin() + count_,
                        [&](const Point& kept) { return depthOf(kept) < least; })) {
            kept_[count_++] = *point;
        }
    }

    void widen() {
        if (count_ == 1) {
            keepBest(tolerances_.slop * tolerances_.slop,
                     [&](const Point& point) { return lengthSquared(point.position - kept_[0].position); });
        }
        const double sliver = tolerances_.slop * length(kept_[1].position - kept_[0].position);
        if (count_ == 2) {
            keepBest(sliver, [&](const Point& point) { return std::abs(areaBeyond(0, 1, point)); });
        }
        if (count_ == 3) {
            if (areaBeyond(0, 1, kept_[2]) > 0) {
                std::swap(kept_[1], kept_[2]);
            }
            keepBest(sliver, [&](const Point& point) {
                return std::max({areaBeyond(0, 1, point), areaBeyond(1, 2, point), areaBeyond(2, 0, point)});
            });
        }
    }

private:
    /// The point that scores most, and its score.
    template <typename Score>
    std::pair<const Point*, double> best(Score score) const {
        std::pair<const Point*, double> found{patch_.points.data(), -infinity};
        for (const Point& point : patch_.points) {
            const double value = score(point);
            if (value > found.second) {
                found = {&point, value};
            }
        }
        return found;
    }

    /// A point off the touching face counts for less, or a rounded shape would rock onto corners that were
    /// left out.
    template <typename Score>
    void keepBest(double least, Score score) {
        const auto [point, value] = best([&](const Point& candidate) {
            const double height = candidate.standoff / tolerances_.reuseTurn();
            return (score(candidate) - least) / (1 + height * height);
        });
        if (value > 0) {
            kept_[count_++] = *point;
        }
    }

    bool isBesideKept(const Point& point) const {
        return std::any_of(kept_.begin(), kept_.begin() + count_, [&](const Point& other) {
            return lengthSquared(other.position - point.position) <= tolerances_.slop * tolerances_.slop;
        });
    }

    double areaBeyond(std::size_t from, std::size_t to, const Point& point) const {
        const Vec3 start = kept_[from].position;
        return dot(cross(point.position - start, kept_[to].position - start), patch_.normal);
    }

    const Patch& patch_;
    const Tolerances& tolerances_;
    std::array<Point, maxContactPoints> kept_;
    std::size_t count_ = 0;
};

} // namespace

void reducePatch(Patch& patch, std::span<const Manifold> last, Vec3 turn, const Tolerances& tolerances) {
    if (patch.points.size() <= 1) {
        return;
    }
    PointChoice choice(patch, tolerances);
    if (patch.points.size() > maxContactPoints) {
        const auto before = std::find_if(last.begin(), last.end(), [&](const Manifold& manifold) {
            return manifold.pressed && dot(manifold.localNormal.as<double>(), patch.normal) > samePatch;
        });
        if (before != last.end()) {
            choice.keepLoaded(*before);
        }
    }
    choice.keepDeepest();
    if (patch.points.size() > maxContactPoints || lengthSquared(turn) > noticedTurn * noticedTurn) {
        for (const double share : {1.0, 0.5, 0.0}) {
            choice.keepDeepestAfter(cross(patch.normal, turn) * share);
        }
    }
    choice.widen();
    patch.points.assign(choice.chosen().begin(), choice.chosen().end());
}

} // namespace rv::sim
