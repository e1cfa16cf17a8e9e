#include "geometry/attributes.hpp"
#include "references.hpp"

namespace rv::test {

TEST_CASE("generated tangents are within a degree of Blender's MikkTSpace", "[slow]") {
    if (!haveProgram("blender")) {
        return;
    }
    const TempFolder folder;
    const nlohmann::json report = runBlender("tangents", folder);
    REQUIRE(report.size() == 7);
    for (const auto& shape : report.items()) {
        const nlohmann::json& corners = shape.value();
        Mesh mesh;
        for (const nlohmann::json& corner : corners) {
            mesh.positions.push_back(vectorIn(corner[0]));
            mesh.normals.push_back(vectorIn(corner[1]).as<float>());
            mesh.uvs.push_back({corner[2][0].get<float>(), corner[2][1].get<float>()});
        }
        for (std::uint32_t first = 0; first < corners.size(); first += 3) {
            mesh.triangles.push_back({first, first + 1, first + 2});
        }
        completeAttributes(mesh);
        double worstDegrees = 0;
        int wrongSigns = 0;
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            const auto [direction, sign] = mesh.tangents[mesh.triangles[corner / 3][corner % 3]];
            const Vec3 ours = direction.as<double>(), theirs = vectorIn(corners[corner][3]);
            worstDegrees =
                std::max(worstDegrees, std::atan2(length(cross(ours, theirs)), dot(ours, theirs)) * 180 / pi);
            wrongSigns += sign != corners[corner][4].get<float>() ? 1 : 0;
        }
        INFO(shape.key());
        CHECK(worstDegrees < 1);
        CHECK(wrongSigns == 0);
    }
}

TEST_CASE("a vertex on the mirror line of its UVs is split, and no other is") {
    Mesh mesh{.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 1, 0}},
              .uvs = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {1, 1}},
              .triangles = {{0, 2, 1}, {0, 1, 3}, {1, 2, 4}}};
    completeAttributes(mesh);
    CHECK(mesh.positions.size() == 7);
    for (std::size_t triangle = 0; triangle < 3; ++triangle) {
        const float side = triangle == 1 ? -1 : 1;
        for (const std::uint32_t vertex : mesh.triangles[triangle]) {
            CHECK(mesh.tangents[vertex].direction == Vec3f{side, 0, 0});
            CHECK(mesh.tangents[vertex].sign == side);
        }
    }
}

} // namespace rv::test
