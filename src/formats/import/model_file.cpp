// Chooses the reader for a model, and checks what holds for every format.
#include "core/limits.hpp"
#include "formats/files.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

using ModelReader = void (*)(std::string, ModelReading&);

ModelReader findModelReader(const Path& file) {
    const std::map<std::string, ModelReader> readers{{".obj", readObj},  {".stl", readStl},
                                                     {".ply", readPly},  {".gltf", readGltf},
                                                     {".glb", readGltf}, {".fbx", readFbx}};
    const auto found = readers.find(lowerCase(toText(file.extension())));
    return found == readers.end() ? nullptr : found->second;
}

ModelReader requireModelReader(const Path& file) {
    if (!isModelFile(file)) {
        refuseFile(file, "a model must be an .obj, .stl, .ply, .gltf, .glb or .fbx file");
    }
    return findModelReader(file);
}

void checkModelNodes(const ModelFile& model) {
    if (model.nodes.size() > limits::pieces) {
        refuseFile(model.path,
                   concat("the model has ", model.nodes.size(), " nodes; the limit is ", limits::pieces));
    }
    ImportBudget withInstances(model.path);
    for (const ModelNode& node : model.nodes) {
        withInstances.spendTriangles(model.meshes[node.mesh].triangles.size());
        const auto& [linear, offset] = node.transform;
        for (const Vec3 column : {linear.x, linear.y, linear.z, offset}) {
            if (!isFinite(column) || largest(absEach(column)) > largestModelNumber) {
                refuseFile(model.path,
                           concat("node ", quote(node.name),
                                  " has a transform with a number that is not finite or is beyond ",
                                  largestModelNumber));
            }
        }
    }
}

} // namespace

void addPlainNode(ModelReading& reading, std::string_view name, MeshBuilder& mesh) {
    ModelFile& model = reading.model;
    if (!mesh.empty()) {
        model.nodes.push_back({name.empty() ? toText(model.path.stem()) : std::string(name),
                               static_cast<std::uint32_t>(model.meshes.size())});
        model.meshes.push_back(mesh.finish(reading.flaws));
    }
}

Path folderOf(const Path& file) {
    return file.has_parent_path() ? file.parent_path() : Path(".");
}

Path sideFilePath(const Path& model, std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    return folderOf(model) / toPath(name);
}

bool isOrdinaryFile(const Path& file) {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(file, unreadable);
}

bool isModelFile(const Path& file) {
    return findModelReader(file) != nullptr;
}

ModelFile importModel(const Path& file, ModelImages images) {
    requireModelReader(file);
    return parseModel(readFile(file, limits::modelFileBytes), file, images);
}

ModelFile parseModel(std::string contents, const Path& file, ModelImages images) {
    const ModelReader read = requireModelReader(file);
    if (contents.empty()) {
        refuseFile(file, "the file is empty");
    }
    if (contents.starts_with("version https://git-lfs")) {
        refuseFile(file, "this is a Git LFS pointer and not the model; run \"git lfs pull\"");
    }
    ModelFile model{.path = file, .filesRead = {file}};
    ModelReading reading(model, images);
    read(std::move(contents), reading);
    const Warnings flaws = reading.flaws.warnings();
    if (model.nodes.empty()) {
        // A flaw that is harmless beside a mesh may be the reason why there is none.
        refuseFile(file, concat("the model has no triangles", flaws.empty() ? "" : "; " + flaws.front()));
    }
    for (const std::string& flaw : flaws) {
        model.warnings.push_back(concat(file, ": ", decodeName(flaw, file)));
    }
    checkModelNodes(model);
    return model;
}

} // namespace rv
