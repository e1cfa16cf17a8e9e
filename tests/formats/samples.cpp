#include "samples.hpp"

#include "formats/image.hpp"

namespace rv::test {

Mesh sampleTetrahedron() {
    const std::array<Vec3, 4> points{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}};
    Mesh mesh;
    for (const auto& [a, b, c] : {Triangle{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (const std::uint32_t point : {a, b, c}) {
            const auto shade = static_cast<float>(mesh.positions.size()) / 16;
            mesh.positions.push_back(points[point]);
            mesh.normals.push_back(
                normalized(cross(points[b] - points[a], points[c] - points[a])).as<float>());
            mesh.tangents.push_back(
                {normalized(points[b] - points[a]).as<float>(), first == 3 ? -1.0F : 1.0F});
            mesh.uvs.push_back({shade, 0.25F + shade / 2});
            mesh.colors.push_back({shade, 0.5F, 1, 0.75F});
        }
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    mesh.triangleMaterials = {0, 0, 0, 2};
    mesh.materials = {{"stone \"é\"", {0.5F, 0.25F, 0.125F, 1}}, {"unused", {}}, {"inside", {1, 0, 0, 1}}};
    return mesh;
}

std::vector<MeshPart> sampleParts(const Mesh& mesh) {
    const Mat3 quarterTurn{{0, 2, 0}, {-1, 0, 0}, {0, 0, 1}};
    return {{.mesh = &mesh, .data = {{{0.25, 0.875}, {0.25, 1}, {2, 1.0 - -3.0F}}}},
            {.mesh = &mesh,
             .linear = quarterTurn,
             .offset = {10, 0, 0},
             .tint = {1, 0.5F, 0.5F, 1},
             .data = {{{0.75, 0.875}, {10.1F, 1}, {-0.3F, 1.0 - 0.001F}}}}};
}

Path writeMeshFile(const Path& file, const MeshExport& mesh) {
    OutputFile output(file);
    (file.extension() == ".fbx" ? writeFbx : writeGlb)(output, mesh);
    output.close();
    return file;
}

double volumeOf(const Mesh& mesh, const Affine& transform) {
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        sum += determinant(Mat3{transform * mesh.positions[a], transform * mesh.positions[b],
                                transform * mesh.positions[c]});
    }
    return sum / 6;
}

double volumeOf(const ModelFile& model) {
    double sum = 0;
    for (const ModelNode& node : model.nodes) {
        sum += volumeOf(model.meshes[node.mesh], node.transform);
    }
    return sum;
}

double areaOf(const Mesh& mesh) {
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        sum += length(cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]));
    }
    return sum / 2;
}

std::string modelRefusal(const std::string& contents, const std::string& name) {
    std::string message = refusal([&] { parseModel(contents, toPath(name)); });
    CHECK_THAT(message, mentions(name));
    return message;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    REQUIRE_THAT(text, mentions(from));
    return text.replace(text.find(from), from.size(), to);
}

std::string withCrLf(const std::string& text) {
    std::string result;
    for (const char letter : text) {
        result += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
    }
    return result;
}

std::string asUtf16(const std::string& text) {
    std::string result = "\xFF\xFE";
    for (const char letter : text) {
        result += {letter, '\0'};
    }
    return result;
}

std::size_t nodeNamed(const ModelFile& model, const std::string& name) {
    const auto found = std::find_if(model.nodes.begin(), model.nodes.end(),
                                    [&name](const ModelNode& node) { return node.name == name; });
    INFO(name);
    REQUIRE(found != model.nodes.end());
    return found - model.nodes.begin();
}

Material materialNamed(const ModelFile& model, const std::string& name) {
    for (const Mesh& mesh : model.meshes) {
        for (const Material& material : mesh.materials) {
            if (material.name == name) {
                return material;
            }
        }
    }
    FAIL("there is no material " << name);
    return {};
}

std::vector<Vec3> movedPoints(const ModelFile& model, std::span<const NodeMotion> motions, std::size_t node,
                              double time) {
    std::vector<Vec3> points = model.meshes[model.nodes[node].mesh].positions;
    for (Vec3& point : points) {
        point = motions[node].track->at(time) * (motions[node].shape * point);
    }
    return points;
}

double setDistance(std::span<const Vec3> a, std::span<const Vec3> b) {
    double worst = 0;
    for (int side = 0; side < 2; ++side, std::swap(a, b)) {
        for (const Vec3 point : a) {
            double nearest = infinity;
            for (const Vec3 other : b) {
                nearest = std::min(nearest, length(point - other));
            }
            worst = std::max(worst, nearest);
        }
    }
    return worst;
}

const std::string cubeObj = R"(# a cube
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
v 0 0 1
v 1 0 1
v 1 1 1
v 0 1 1
f 1 4 3 2
f 5 6 7 8
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
)";

const std::string cubePly = R"(ply
format ascii 1.0
comment a cube
element vertex 8
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 6
property list uchar int vertex_indices
end_header
0 0 0 255 51 0
1 0 0 255 51 0
1 1 0 255 51 0
0 1 0 255 51 0
0 0 1 255 51 0
1 0 1 255 51 0
1 1 1 255 51 0
0 1 1 255 51 0
4 0 3 2 1
4 4 5 6 7
4 0 1 5 4
4 1 2 6 5
4 2 3 7 6
4 3 0 4 7
)";

const std::string tetrahedronStl = [] {
    std::string text = "solid corner piece\n";
    const std::array points{"0 0 0", "1 0 0", "0 1.0e0 0", "0 0 +1"};
    for (const auto& [a, b, c] : {Triangle{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}) {
        text += concat(" facet normal nan nan nan\n  outer loop\n   vertex ", points[a], "\n   vertex ",
                       points[b], "\n   vertex ", points[c], "\n  endloop\n endfacet\n");
    }
    return text + "endsolid corner piece\n";
}();

// 46186158000 ticks are a second. The flags 260, 2 and 1032 mean linear, constant and cubic keys, and
// 1127481344 has the bits of the float 180.
const std::string animatedFbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
	FBXHeaderVersion: 1003
	FBXVersion: 7400
}
GlobalSettings:  {
	Properties70:  {
		P: "UpAxis", "int", "Integer", "",2
		P: "FrontAxis", "int", "Integer", "",1
		P: "FrontAxisSign", "int", "Integer", "",-1
		P: "UnitScaleFactor", "double", "Number", "",2.54
		P: "TimeMode", "enum", "", "",10
	}
}
Objects:  {
	Geometry: 10, "Geometry::quad", "Mesh" {
		Vertices: *12 {
			a: 0,0,0,1,0,0,1,1,0,0,1,0
		}
		PolygonVertexIndex: *4 {
			a: 0,1,2,-4
		}
		LayerElementUV: 1 {
			MappingInformationType: "ByVertice"
			ReferenceInformationType: "Direct"
			UV: *8 {
				a: 0.1,7,0.1,7,0.1,7,0.1,7
			}
		}
		LayerElementUV: 0 {
			MappingInformationType: "ByPolygonVertex"
			ReferenceInformationType: "IndexToDirect"
			UV: *4 {
				a: 0,0.25,1,0.75
			}
			UVIndex: *4 {
				a: 1,0,0,0
			}
		}
		Layer: 0 {
			LayerElement:  {
				Type: "LayerElementUV"
				TypedIndex: 0
			}
		}
	}
	Model: 20, "Model::arm", "Null" {
		Version: 232
		Properties70:  {
			P: "RotationPivot", "Vector3D", "Vector", "",1,0,0
			P: "Lcl Scaling", "Lcl Scaling", "", "A",1,1,1
		}
	}
	Model: 21, "Model::flag", "Mesh" {
		Version: 232
		Properties70:  {
			P: "InheritType", "enum", "", "",1
			P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,0
			P: "Lcl Translation", "Lcl Translation", "", "A",2,0,0
			P: "GeometricTranslation", "Vector3D", "Vector", "",0,0,5
		}
	}
	AnimationStack: 30, "AnimStack::wave", "" {
	}
	AnimationLayer: 31, "AnimLayer::base", "" {
	}
	AnimationCurveNode: 32, "AnimCurveNode::R", "" {
	}
	AnimationCurve: 33, "AnimCurve::", "" {
		KeyTime: *2 {
			a: 0,46186158000
		}
		KeyValueFloat: *2 {
			a: 0,720
		}
		KeyAttrFlags: *1 {
			a: 260
		}
		KeyAttrDataFloat: *4 {
			a: 1127481344,0,218434821,0
		}
		KeyAttrRefCount: *1 {
			a: 2
		}
	}
}
Connections:  {
	C: "OO",20,0
	C: "OO",21,20
	C: "OO",10,21
	C: "OO",31,30
	C: "OO",32,31
	C: "OP",32,20, "Lcl Rotation"
	C: "OP",33,32, "d|Z"
}
)";

std::string withFbxObjects(const std::string& objects, const std::string& connections) {
    const std::string text = replaced(animatedFbx, "Objects:  {", concat("Objects:  {\n", objects));
    return concat(text.substr(0, text.rfind('}')), connections, "\n}\n");
}

std::string samplePng(int shade) {
    const TempFolder folder;
    OutputFile file(folder / "a.png");
    const float value = static_cast<float>(shade) / 255;
    const auto writer = startImage(file, {1, 1, PixelType::byte});
    writer->writeRow({&value, &value, &value, &value});
    writer->finish();
    file.close();
    return contentsOf(folder / "a.png");
}

const std::string sampleTga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0rgb", 21);

} // namespace rv::test
