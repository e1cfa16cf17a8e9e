// Meshes to test on, and checks that share no code with what they check.
#pragma once

#include "core/mesh.hpp"
#include "core/text.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rv::test {

/// Whether, once equal positions are joined, each edge has exactly two triangles, wound alike.
bool isClosed(const Mesh& mesh);

/// Whether each edge is run along as often one way as the other, which is all that a volume needs.
bool isWatertight(const Mesh& mesh);

/// By the divergence theorem along X.
double volumeOf(const Mesh& mesh);

Vec3 areaVectorOf(const Mesh& mesh, const Triangle& triangle);

/// Whether all vertices have finite attributes, unit normals, and unit tangents at right angles to them.
bool hasSoundAttributes(const Mesh& mesh);

double largestDifference(const Mat3& a, const Mat3& b);

Mesh boxMesh(Vec3 low, Vec3 high);

/// The surface of unit cubes with their low corners at `cells`; it has positions alone.
Mesh voxelMesh(const std::vector<Vec3>& cells);

/// The outline, of (radius, height) pairs running anticlockwise, turned about Y; it has positions alone.
Mesh latheMesh(const std::vector<std::pair<double, double>>& outline, std::uint32_t segments);

Mesh torusMesh(double radius, double tubeRadius, std::uint32_t segments);

/// 0.1 m across and high, with walls and a floor 5 mm thick.
Mesh cupMesh();

/// All the nodes of a model file as one mesh.
Mesh wholeModel(const Path& file);

/// A model of the third-party data as one mesh, or else a skip.
std::optional<Mesh> sharedModel(const std::string& name);

/// How far the points reach along `direction`.
double supportOf(const std::vector<Vec3>& points, Vec3 direction);

Mesh insideOut(Mesh mesh);
Mesh joined(Mesh mesh, const Mesh& other);

} // namespace rv::test
