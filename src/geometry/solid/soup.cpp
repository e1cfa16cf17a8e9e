// Joining and dividing soups.
#include "geometry/solid/soup.hpp"

#include <tuple>

namespace rv {
namespace {

using SplitsOfSides = std::array<std::span<const EdgeSplit>, 3>;

void addDivided(Triangle corners, SplitsOfSides sides, std::vector<Triangle>& triangles) {
    const auto most =
        std::max_element(sides.begin(), sides.end(), [](auto a, auto b) { return a.size() < b.size(); });
    if (most->empty()) {
        triangles.push_back(corners);
        return;
    }
    std::rotate(corners.begin(), corners.begin() + (most - sides.begin()), corners.end());
    std::rotate(sides.begin(), most, sides.end());
    const std::size_t middle = sides[0].size() / 2;
    const std::uint32_t point = sides[0][middle].point;
    addDivided({corners[0], point, corners[2]}, {sides[0].first(middle), {}, sides[2]}, triangles);
    addDivided({point, corners[1], corners[2]}, {sides[0].subspan(middle + 1), sides[1], {}}, triangles);
}

} // namespace

Soup Soup::of(const Mesh& mesh) {
    Soup soup{mesh.positions, mesh.triangles, std::vector<TriangleOrigin>(mesh.triangles.size())};
    for (std::uint32_t index = 0; index < soup.origins.size(); ++index) {
        soup.origins[index].triangle = index;
    }
    return soup;
}

double Soup::area() const {
    double sum = 0;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        sum += at(index).area();
    }
    return sum;
}

void Soup::add(const Soup& other) {
    appendTriangles(triangles, other.triangles, points.size());
    points.insert(points.end(), other.points.begin(), other.points.end());
    origins.insert(origins.end(), other.origins.begin(), other.origins.end());
}

Mesh Soup::partOf(std::span<const std::uint32_t> listed) const {
    Mesh part;
    for (const std::uint32_t index : listed) {
        part.triangles.push_back(triangles[index]);
    }
    for (const std::uint32_t point : renumberPoints(part.triangles)) {
        part.positions.push_back(points[point]);
    }
    return part;
}

void Soup::turnOver(std::size_t triangle) {
    std::swap(triangles[triangle][1], triangles[triangle][2]);
    origins[triangle].turned = !origins[triangle].turned;
}

void splitEdges(Soup& soup, std::vector<EdgeSplit> splits) {
    const auto key = [](const EdgeSplit& split) { return std::tuple(split.edge, split.share, split.point); };
    std::sort(splits.begin(), splits.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
    splits.erase(std::unique(splits.begin(), splits.end(),
                             [&](const auto& a, const auto& b) { return key(a) == key(b); }),
                 splits.end());
    std::vector<Triangle> triangles;
    std::vector<TriangleOrigin> origins;
    auto next = splits.begin();
    for (std::uint32_t index = 0; index < soup.triangles.size(); ++index) {
        SplitsOfSides sides;
        for (std::uint32_t side = 0; side < 3; ++side) {
            const auto first = next;
            next = std::find_if(first, splits.end(),
                                [&](const EdgeSplit& split) { return split.edge != 3 * index + side; });
            sides[side] = {first, next};
        }
        addDivided(soup.triangles[index], sides, triangles);
        TriangleOrigin origin = soup.origins[index];
        origin.trimmed = origin.trimmed || triangles.size() > origins.size() + 1;
        origins.resize(triangles.size(), origin);
    }
    soup.triangles = std::move(triangles);
    soup.origins = std::move(origins);
}

} // namespace rv
