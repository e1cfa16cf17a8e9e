// Descends both trees together, the nearer pair of boxes first.
#include "geometry/approach.hpp"

namespace rv {
namespace {

/// Ericson, "Real-Time Collision Detection", 5.1.9.
Approach betweenSegments(Vec3 from, Vec3 to, Vec3 otherFrom, Vec3 otherTo) {
    const Vec3 run = to - from, otherRun = otherTo - otherFrom, apart = from - otherFrom;
    const double own = lengthSquared(run), other = lengthSquared(otherRun), both = dot(run, otherRun);
    const auto share = [](double part, double whole) {
        return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0.0;
    };
    const double first =
        share(both * dot(otherRun, apart) - other * dot(run, apart), own * other - both * both);
    const double second = share(both * first + dot(otherRun, apart), other);
    return {from + run * share(both * second - dot(run, apart), own), otherFrom + otherRun * second};
}

Approach betweenTriangles(const TrianglePoints& first, const TrianglePoints& second) {
    for (const auto& point : {first.pierces(second), second.pierces(first)}) {
        if (point) {
            return {*point, *point};
        }
    }
    const std::array own{first.a, first.b, first.c}, other{second.a, second.b, second.c};
    Approach best{first.a, second.a};
    const auto consider = [&best](const Approach& pair) {
        if (lengthSquared(pair.onSecond - pair.onFirst) < lengthSquared(best.onSecond - best.onFirst)) {
            best = pair;
        }
    };
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
        consider({own[corner], second.nearestPoint(own[corner])});
        consider({first.nearestPoint(other[corner]), other[corner]});
        for (std::uint32_t side = 0; side < 3; ++side) {
            consider(
                betweenSegments(own[corner], own[nextCorner(corner)], other[side], other[nextCorner(side)]));
        }
    }
    return best;
}

/// Whether all of `other` lies further than `gap` to one side of the plane of `face`.
bool liesClearOf(const TrianglePoints& face, const TrianglePoints& other, double gap) {
    const Vec3 area = face.areaVector();
    const Vec3 heights{dot(area, other.a - face.a), dot(area, other.b - face.a), dot(area, other.c - face.a)};
    return std::max(smallest(heights), -largest(heights)) > gap * length(area);
}

double gapBetween(const Bounds& a, const Bounds& b) {
    return length(maxEach(maxEach(a.low - b.high, b.low - a.high), Vec3{}));
}

} // namespace

std::optional<Approach> closestFaces(const RayCaster& first, const RayCaster& second, double gap,
                                     double enough) {
    const std::vector<BoxTree::Node>&own = first.tree().nodes(), &other = second.tree().nodes();
    std::optional<Approach> best;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pending(own.empty() || other.empty() ? 0 : 1);
    const auto apart = [&](std::pair<std::uint32_t, std::uint32_t> pair) {
        return gapBetween(own[pair.first].bounds, other[pair.second].bounds);
    };
    while (!pending.empty() && !(best && gap <= enough)) {
        const auto pair = pending.back();
        pending.pop_back();
        const BoxTree::Node &a = own[pair.first], &b = other[pair.second];
        if (best ? apart(pair) >= gap : apart(pair) > gap) {
            continue;
        }
        if (a.leaf && b.leaf) {
            const TrianglePoints one = first.triangle(a.first), two = second.triangle(b.first);
            if (liesClearOf(one, two, gap) || liesClearOf(two, one, gap)) {
                continue;
            }
            if (const Approach found = betweenTriangles(one, two); found.distance() <= gap) {
                gap = found.distance();
                best = found;
            }
            continue;
        }
        const bool splitsOwn = b.leaf || (!a.leaf && largest(a.bounds.size()) > largest(b.bounds.size()));
        const auto child = [&](std::uint32_t which) {
            return splitsOwn ? std::pair(a.first + which, pair.second)
                             : std::pair(pair.first, b.first + which);
        };
        const std::uint32_t nearer = apart(child(1)) < apart(child(0)) ? 1 : 0;
        pending.insert(pending.end(), {child(1 - nearer), child(nearer)});
    }
    return best;
}

std::optional<Approach> closestApproach(const RayCaster& first, const RayCaster& second, double gap,
                                        double enough) {
    if (first.tree().nodes().empty() || second.tree().nodes().empty()) {
        return std::nullopt;
    }
    for (const auto& [inner, outer] : {std::pair(&first, &second), {&second, &first}}) {
        if (const Vec3 probe = inner->triangle(0).center();
            outer->tree().nodes()[0].bounds.contains(probe) && outer->windingAt(probe) > 0) {
            return Approach{probe, probe};
        }
    }
    return closestFaces(first, second, gap, enough);
}

} // namespace rv
