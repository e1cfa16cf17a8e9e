// Two faces back to back say nothing of which side is solid, and their edges pair up in no useful way. So
// each side is judged by whether daylight reaches it: whether paths from it, bouncing off fronts, get away.
#include "geometry/solid/doubled.hpp"

#include "core/parallel.hpp"
#include "geometry/ray_caster.hpp"

namespace rv {
namespace {

constexpr double backToBackShare = 1e-5; ///< Of the diagonal; faces this near lie on each other.
constexpr double backToBackCosine = -0.999;

constexpr std::size_t daylightPaths = 1 << 14; ///< In all, if that gives each triangle enough.
constexpr std::size_t fewestPathsEach = 2, mostPathsEach = 40;
constexpr int daylightBounces = 12, glimpseBounces = 3;
/// One path in this many must get away. From a room, they do through an opening of about 1% of its walls.
constexpr std::size_t pathsPerEscape = 8;
constexpr std::size_t secondLookFactor = 3;

constexpr std::size_t mostWholePatches = 800;
constexpr double samePatchCosine = 0.8;

/// The triangle behind the middle of this one, if others lie behind all of it; or else noIndex.
std::uint32_t findReverse(const RayCaster& caster, std::uint32_t index, double reach) {
    const TrianglePoints own = caster.triangle(index);
    const Vec3 normal = own.normal();
    const auto covers = [&](std::uint32_t other, Vec3 probe) {
        const TrianglePoints corners = caster.triangle(other);
        return dot(normal, corners.normal()) < backToBackCosine &&
               corners.distanceSquared(probe) <= reach * reach;
    };
    std::uint32_t reverse = noIndex;
    for (const Vec3 probe : own.probes()) {
        std::uint32_t found = reverse != noIndex && covers(reverse, probe) ? reverse : noIndex;
        if (found == noIndex) {
            caster.tree().forEachOverlap(grown({probe, probe}, reach), [&](std::uint32_t other) {
                found = other < found && covers(other, probe) ? other : found;
            });
        }
        if (found == noIndex) {
            return noIndex;
        }
        reverse = reverse == noIndex ? found : reverse;
    }
    return reverse;
}

bool getsAway(const RayCaster& caster, std::uint32_t triangle, int bounces, double reach, Random& random) {
    Vec3 place = diffuseRay(caster.triangle(triangle), random).origin;
    for (int bounce = 0; bounce < bounces; ++bounce) {
        const Vec3 normal = caster.triangle(triangle).normal();
        const Ray ray{place + normal * reach, normalized(normal + random.direction())};
        const RayHit hit = caster.firstHit(ray, infinity, reach);
        if (!hit.front) {
            return !hit;
        }
        // It stops short, or near an edge the next start could lie beyond the face round that edge.
        place = ray.origin + ray.direction * std::max(hit.distance - 2 * reach, 0.0);
        triangle = hit.triangle;
    }
    return false;
}

using FacePatch = std::vector<std::uint32_t>;

/// Gathers the triangles of a fine mesh into small patches that face one way, which are then judged as one.
std::vector<FacePatch> gatherPatches(const Soup& soup, std::span<const std::uint32_t> triangles) {
    const std::size_t size = 1 + triangles.size() / mostWholePatches;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> users; // A point, and a triangle at it.
    for (const std::uint32_t triangle : triangles) {
        for (const std::uint32_t point : soup.triangles[triangle]) {
            users.emplace_back(point, triangle);
        }
    }
    std::sort(users.begin(), users.end());
    std::vector<FacePatch> patches;
    std::vector<bool> taken(soup.triangles.size());
    for (const std::uint32_t seed : triangles) {
        if (taken[seed]) {
            continue;
        }
        taken[seed] = true;
        FacePatch& patch = patches.emplace_back(FacePatch{seed});
        const Vec3 normal = soup.at(seed).normal();
        for (std::size_t corner = 0; corner < 3 * patch.size(); ++corner) {
            const std::uint32_t point = soup.triangles[patch[corner / 3]][corner % 3];
            for (auto user = std::lower_bound(users.begin(), users.end(), std::pair(point, 0U));
                 patch.size() < size && user != users.end() && user->first == point; ++user) {
                if (!taken[user->second] && dot(soup.at(user->second).normal(), normal) > samePatchCosine) {
                    taken[user->second] = true;
                    patch.push_back(user->second);
                }
            }
        }
    }
    return patches;
}

/// Sets `lit` for the triangles of each patch from which enough paths get away: with `glimpse`, any one.
void findDaylight(const RayCaster& caster, std::span<const FacePatch> patches, bool glimpse, double reach,
                  std::vector<std::uint8_t>& lit) {
    const std::size_t share =
        std::clamp(daylightPaths / std::max<std::size_t>(patches.size(), 1), fewestPathsEach, mostPathsEach);
    const std::size_t paths = glimpse ? secondLookFactor * share : share,
                      needed = glimpse ? 1 : 1 + (paths - 1) / pathsPerEscape;
    constexpr std::size_t run = 16;
    parallelFor(patches.size(), run, [&](std::size_t begin, std::size_t end) {
        for (const FacePatch& patch : patches.subspan(begin, end - begin)) {
            Random random = Random(paths).branch(patch[0]);
            std::size_t escaped = 0;
            for (std::size_t left = paths; escaped < needed && escaped + left >= needed; --left) {
                const int bounces = glimpse ? glimpseBounces : daylightBounces;
                escaped +=
                    getsAway(caster, patch[random.bits() % patch.size()], bounces, reach, random) ? 1 : 0;
            }
            for (const std::uint32_t triangle : patch) {
                lit[triangle] = escaped == needed ? 1 : 0;
            }
        }
    });
}

} // namespace

std::optional<UndoubledSoup> undouble(const Soup& soup, std::size_t doubtful) {
    if (doubtful == 0) {
        return std::nullopt;
    }
    const RayCaster caster(soup.points, soup.triangles);
    const double reach = backToBackShare * length(caster.tree().nodes()[0].bounds.size());
    std::vector<std::uint32_t> reverses(doubtful), doubled;
    for (std::uint32_t index = 0; index < doubtful; ++index) {
        reverses[index] = findReverse(caster, index, reach);
        if (reverses[index] != noIndex) {
            doubled.insert(doubled.end(), {index, reverses[index]});
        }
    }
    if (doubled.empty()) {
        return std::nullopt;
    }
    std::sort(doubled.begin(), doubled.end());
    doubled.erase(std::unique(doubled.begin(), doubled.end()), doubled.end());
    std::vector<std::uint8_t> lit(soup.triangles.size());
    findDaylight(caster, gatherPatches(soup, doubled), false, reach, lit);
    // A face that is dark on both sides would be lost altogether, so any glimpse of it will do.
    std::erase_if(doubled, [&](std::uint32_t index) {
        return index >= doubtful || reverses[index] == noIndex || lit[index] != 0 ||
               lit[reverses[index]] != 0;
    });
    findDaylight(caster, gatherPatches(soup, doubled), true, reach, lit);

    UndoubledSoup sorted{{soup.points}, {soup.points}};
    for (std::uint32_t index = 0; index < doubtful; ++index) {
        const std::uint32_t reverse = reverses[index];
        if (reverse != noIndex && lit[index] == 0) {
            ++sorted.shed;
        } else if (!soup.at(index).isSliver(reach)) {
            const bool twoSided = reverse != noIndex && lit[reverse] != 0;
            Soup& kind = twoSided ? sorted.twoSided : sorted.single;
            kind.triangles.push_back(soup.triangles[index]);
            kind.origins.push_back(soup.origins[index]);
            kind.origins.back().reverse = twoSided ? soup.origins[reverse].triangle : noIndex;
        }
    }
    return sorted;
}

} // namespace rv
