// Small models and measurements that the tests of the formats share.
#pragma once

#include "formats/clip.hpp"
#include "formats/mesh_export.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {

/// A tetrahedron with legs 1, 2 and 3 (volume 1), flat normals, every attribute and two materials.
Mesh sampleTetrahedron();

/// Two placed copies of `mesh` with data in their UV sets. The first has the pivot (0.25, 2, -3).
std::vector<MeshPart> sampleParts(const Mesh& mesh);

/// FBX or GLB, by the extension.
Path writeMeshFile(const Path& file, const MeshExport& mesh);

double volumeOf(const Mesh& mesh, const Affine& transform = {});
double volumeOf(const ModelFile& model);
double areaOf(const Mesh& mesh);

/// The message with which `contents` is refused as a model called `name`.
std::string modelRefusal(const std::string& contents, const std::string& name);

/// `text` with `from`, which must be there, changed to `to` once.
std::string replaced(std::string text, const std::string& from, const std::string& to);
std::string withCrLf(const std::string& text);
/// Of ASCII text, little-endian, with a byte-order mark.
std::string asUtf16(const std::string& text);

/// The index of the node called `name`.
std::size_t nodeNamed(const ModelFile& model, const std::string& name);

Material materialNamed(const ModelFile& model, const std::string& name);

/// Where the vertices of a node's mesh are at `time`.
std::vector<Vec3> movedPoints(const ModelFile& model, std::span<const NodeMotion> motions, std::size_t node,
                              double time);

/// The furthest that a point of either set lies from the other set.
double setDistance(std::span<const Vec3> a, std::span<const Vec3> b);

/// The unit cube in each text format.
extern const std::string cubeObj, cubePly;
/// The unit tetrahedron, of volume 1/6.
extern const std::string tetrahedronStl;
/// A quad with two UV sets under a parent that turns about a pivot, in inches with Z up.
extern const std::string animatedFbx;
/// `animatedFbx` with more objects and connections.
std::string withFbxObjects(const std::string& objects, const std::string& connections);

/// A PNG of one texel with alpha. Each shade, from 0 to 255, gives other bytes.
std::string samplePng(int shade);
/// A TGA of one texel, which a GLB cannot hold.
extern const std::string sampleTga;

} // namespace rv::test
