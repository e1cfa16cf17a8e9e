// The FBX document round one mesh: settings, a model, its materials and their connections.
#include "formats/export/fbx_geometry.hpp"
#include "formats/export/fbx_materials.hpp"

namespace rv {
namespace {

constexpr std::int64_t fbxRootId = 0, fbxDocumentId = 1000, fbxGeometryId = 1001, fbxModelId = 1002;

void addFbxHeader(FbxOutput& root) {
    FbxOutput& header = root.add("FBXHeaderExtension");
    header.add("FBXHeaderVersion", 1003);
    header.add("FBXVersion", 7400);
    header.add("EncryptionType", 0);
    // A fixed date, so that the same scene gives the same bytes.
    FbxOutput& stamp = header.add("CreationTimeStamp");
    stamp.add("Version", 1000);
    stamp.add("Year", 1970);
    stamp.add("Month", 1);
    stamp.add("Day", 1);
    stamp.add("Hour", 10);
    for (const char* unit : {"Minute", "Second", "Millisecond"}) {
        stamp.add(unit, 0);
    }
    header.add("Creator", "rigidvat");
    root.addIdentity();
    root.add("Creator", "rigidvat");
}

void addFbxSettings(FbxOutput& root, double centimetresPerUnit) {
    FbxOutput& settings = root.add("GlobalSettings");
    settings.add("Version", 1000);
    FbxOutput& properties = settings.add("Properties70");
    for (const auto& [name, axis] :
         {std::pair{"UpAxis", 1}, {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
        properties.add("P", name, "int", "Integer", "", axis);
        properties.add("P", concat(name, "Sign"), "int", "Integer", "", 1);
    }
    properties.add("P", "UnitScaleFactor", "double", "Number", "", centimetresPerUnit);
    properties.add("P", "OriginalUnitScaleFactor", "double", "Number", "", centimetresPerUnit);
}

void addFbxDefinitions(FbxOutput& root, const FbxMaterialWriter& materials) {
    FbxOutput& documents = root.add("Documents");
    documents.add("Count", 1);
    documents.add("Document", fbxDocumentId, "Scene", "Scene").add("RootNode", fbxRootId);
    root.add("References");

    FbxOutput& definitions = root.add("Definitions");
    definitions.add("Version", 100);
    std::vector<std::pair<const char*, std::int32_t>> counts = materials.counts();
    counts.insert(counts.begin(), {{"GlobalSettings", 1}, {"Geometry", 1}, {"Model", 1}});
    std::int32_t total = 0;
    for (const auto& [kind, count] : counts) {
        total += count;
    }
    definitions.add("Count", total);
    for (const auto& [kind, count] : counts) {
        definitions.add("ObjectType", kind).add("Count", count);
    }
}

void addFbxModel(FbxOutput& objects, const std::string& name) {
    FbxOutput& model = objects.add("Model", fbxModelId, fbxObjectName(name, "Model"), "Mesh");
    model.add("Version", 232);
    FbxOutput& properties = model.add("Properties70");
    properties.add("P", "InheritType", "enum", "", "", 1);
    properties.add("P", "DefaultAttributeIndex", "int", "Integer", "", 0);
    model.add("Shading", true);
    model.add("Culling", "CullingOff");
}

} // namespace

void writeFbx(OutputFile& file, const MeshExport& mesh) {
    const FbxGeometry geometry(mesh);
    const FbxMaterialWriter materials(geometry.slots(), mesh.imageFolder);
    FbxOutput root;
    addFbxHeader(root);
    addFbxSettings(root, mesh.centimetresPerUnit);
    addFbxDefinitions(root, materials);

    FbxOutput& objects = root.add("Objects");
    FbxOutput& connections = root.add("Connections");
    geometry.describe(objects.add("Geometry", fbxGeometryId, fbxObjectName(mesh.name, "Geometry"), "Mesh"));
    addFbxModel(objects, mesh.name);
    connections.add("C", "OO", fbxModelId, fbxRootId);
    connections.add("C", "OO", fbxGeometryId, fbxModelId);
    materials.describe(objects, connections, fbxModelId);
    root.add("Takes").add("Current", "");
    root.writeFile(file);
}

} // namespace rv
