// Looks into holes, and at the whole mesh, along random sight lines that are the same in every run.
#include "geometry/solid/sight.hpp"

#include "geometry/disjoint_sets.hpp"

namespace rv {
namespace {

constexpr double flushShare = 1e-5; ///< Of the diagonal.
constexpr double flushCosine = 0.999;
constexpr double dentShare = 100; ///< Times the above; deep enough for a depth buffer to tell.

constexpr std::size_t fewestHoleRays = 32, mostHoleRays = 512, holeRaysInAll = 1 << 15;

// A shell stays open if one of these shares of the sight lines into its holes is passed.
constexpr double mostContents = 0.03;  ///< They meet the front of a thing that lies free within it.
constexpr double mostTurned = 0.15;    ///< They meet faces that it would have to turn away.
constexpr double mostNotBacks = 0.5;   ///< They meet any front, or come out by another hole.
constexpr double pinholeShare = 0.005; ///< Of a shell's area; a view that is smaller is given up.

constexpr std::size_t viewRays = 1024;

} // namespace

Soup CapInspector::gather(std::span<const CappedShell> shells, const Soup& sheets) {
    Soup all;
    for (const CappedShell& shell : shells) {
        all.add(shell);
    }
    all.add(sheets);
    return all;
}

CapInspector::CapInspector(std::span<const CappedShell> shells, const Soup& sheets)
    : all_(gather(shells, sheets)), caster_(all_.points, all_.triangles), starts_{0} {
    for (const CappedShell& shell : shells) {
        owners_.resize(owners_.size() + shell.triangles.size(),
                       static_cast<std::uint32_t>(starts_.size() - 1));
        starts_.push_back(static_cast<std::uint32_t>(owners_.size()));
    }
    DisjointSets connected(sheets.points.size());
    for (const Triangle& triangle : sheets.triangles) {
        connected.join(triangle[0], triangle[1]);
        connected.join(triangle[0], triangle[2]);
    }
    for (const Triangle& triangle : sheets.triangles) {
        owners_.push_back(static_cast<std::uint32_t>(shells.size()) + connected.find(triangle[0]));
    }
    flush_ = all_.triangles.empty() ? 0 : flushShare * length(caster_.tree().nodes()[0].bounds.size());
}

/// Those that reach from outside the shell through its faces, sorted.
std::vector<std::uint32_t> CapInspector::ownersSunkInto(std::uint32_t shell) const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t own = starts_[shell]; own < starts_[shell + 1] && !isCap(own); ++own) {
        // A thing that only rests against the inside falls short of the lifted face.
        const TrianglePoints lifted = all_.at(own).lifted(flush_);
        caster_.tree().forEachOverlap(lifted.bounds(), [&](std::uint32_t other) {
            if (owners_[other] == shell || isCap(other) ||
                (!found.empty() && found.back() == owners_[other])) {
                return;
            }
            const TrianglePoints corners = all_.at(other);
            if (corners.pierces(lifted) || lifted.pierces(corners)) {
                found.push_back(owners_[other]);
            }
        });
    }
    std::sort(found.begin(), found.end());
    return found;
}

bool CapInspector::holesShowBacks(std::uint32_t shell) const {
    double faceArea = 0, capArea = 0;
    for (std::uint32_t index = starts_[shell]; index < starts_[shell + 1]; ++index) {
        (isCap(index) ? capArea : faceArea) += all_.at(index).area();
    }
    if (capArea <= pinholeShare * faceArea) {
        return true;
    }
    const auto rays =
        static_cast<double>(std::clamp(holeRaysInAll / starts_.size(), fewestHoleRays, mostHoleRays));
    const auto isFace = [&](std::uint32_t triangle) { return !isCap(triangle); };
    const auto stops = [&](std::uint32_t triangle) { return !isCap(triangle) || owners_[triangle] == shell; };
    Random random(0);
    double due = -0.5, turned = 0, notBacks = 0;
    std::vector<std::uint32_t> others;
    for (std::uint32_t index = starts_[shell]; index < starts_[shell + 1]; ++index) {
        const TrianglePoints cap = all_.at(index);
        for (due += isCap(index) ? cap.area() / capArea * rays : 0; due > 0; --due) {
            Ray out = diffuseRay(cap, random);
            out.origin -= cap.normal() * flush_;
            const RayHit hit = caster_.firstHit({out.origin, -out.direction}, infinity, -flush_, stops);
            if (!hit) {
                continue;
            }
            const TriangleOrigin& origin = all_.origins[hit.triangle];
            const bool front = hit.front != origin.turned || origin.reverse != noIndex;
            if ((!front && !isCap(hit.triangle)) || caster_.firstHit(out, infinity, 0, isFace)) {
                continue;
            }
            ++notBacks;
            if (owners_[hit.triangle] != shell) {
                others.push_back(owners_[hit.triangle]);
            } else if (origin.turned) {
                ++turned;
            }
        }
    }
    const auto isTooMany = [&](double count, double share) {
        return count > share * rays && count / rays * capArea > pinholeShare * faceArea;
    };
    if (isTooMany(notBacks, mostNotBacks) || isTooMany(turned, mostTurned)) {
        return false;
    }
    if (isTooMany(static_cast<double>(others.size()), mostContents)) {
        const std::vector<std::uint32_t> sunk = ownersSunkInto(shell);
        std::erase_if(
            others, [&](std::uint32_t owner) { return std::binary_search(sunk.begin(), sunk.end(), owner); });
    }
    return !isTooMany(static_cast<double>(others.size()), mostContents);
}

void CapInspector::recessFlushCaps(std::uint32_t index, CappedShell& shell) const {
    for (std::size_t cap = shell.faceCount, end = shell.triangles.size(); cap < end; ++cap) {
        const TrianglePoints own = shell.at(cap);
        const Vec3 normal = own.normal();
        bool flush = false;
        for (const Vec3 probe : own.probes()) {
            caster_.tree().forEachOverlap(grown({probe, probe}, flush_), [&](std::uint32_t other) {
                flush = flush || (owners_[other] != index && !isCap(other) &&
                                  dot(all_.at(other).normal(), normal) > flushCosine &&
                                  all_.at(other).distanceSquared(probe) <= flush_ * flush_);
            });
        }
        if (flush) {
            const double dent = dentShare * flush_;
            const auto [a, b, c] = shell.triangles[cap];
            const auto middle = static_cast<std::uint32_t>(shell.points.size());
            shell.points.push_back(own.center() -
                                   normal * (roomBehind(own, 2 * dent).value_or(2 * dent) / 2));
            shell.triangles[cap] = {a, b, middle};
            shell.triangles.insert(shell.triangles.end(), {{b, c, middle}, {c, a, middle}});
        }
    }
    shell.origins.resize(shell.triangles.size());
}

std::optional<double> CapInspector::roomBehind(const TrianglePoints& triangle, double reach) const {
    const Vec3 back = -triangle.normal();
    const auto isBack = [&](std::uint32_t other) {
        return !isCap(other) && dot(all_.at(other).areaVector(), back) > 0;
    };
    const RayHit hit = caster_.firstHit({triangle.center() + back * (2 * flush_), back}, reach, 0, isBack);
    return hit ? std::optional(hit.distance + 2 * flush_) : std::nullopt;
}

double changedShareOfView(const Mesh& source, const Soup& solid, double tolerance) {
    const RayCaster before(source.positions, source.triangles), after(solid.points, solid.triangles);
    if (after.tree().nodes().empty()) {
        return 0;
    }
    const double diagonal = length(before.tree().nodes()[0].bounds.size());
    const auto isFace = [&](std::uint32_t triangle) { return solid.origins[triangle].triangle != noIndex; };
    double area = 0;
    for (std::uint32_t index = 0; index < source.triangles.size(); ++index) {
        area += before.triangle(index).area();
    }
    Random random(0);
    double due = -0.5, seen = 0, changed = 0;
    for (std::uint32_t index = 0; index < source.triangles.size(); ++index) {
        const TrianglePoints face = before.triangle(index);
        for (due += face.area() / area * viewRays; due > 0; --due) {
            const Ray out = diffuseRay(face, random);
            const Ray in{out.origin + out.direction * (2 * diagonal), -out.direction};
            if (before.firstHit(in, infinity, flushShare * diagonal).triangle != index) {
                continue;
            }
            ++seen;
            // What stands before the face is a cap, or else a lining, which may graze a sight line for far.
            const RayHit hit = after.firstHit(in, infinity, flushShare * diagonal);
            const double behind = (hit.distance - 2 * diagonal) * dot(out.direction, face.normal());
            changed += behind > tolerance || (!hit.front && isFace(hit.triangle)) ? 1 : 0;
        }
    }
    return changed / std::max(seen, 1.0);
}

} // namespace rv
