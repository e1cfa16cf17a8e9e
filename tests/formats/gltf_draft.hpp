// Builds small glTF files.
#pragma once

#include "formats/bytes.hpp"
#include "samples.hpp"

#include <nlohmann/json.hpp>

namespace rv::test {

using Json = nlohmann::json;

/// A glTF with one triangle at one node, to be added to.
struct GltfDraft {
    GltfDraft() { accessor({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3); }

    int accessor(const std::vector<float>& values, int width) {
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", 4 * values.size()}});
        json["accessors"].push_back({{"bufferView", json["bufferViews"].size() - 1},
                                     {"componentType", 5126},
                                     {"count", values.size() / width},
                                     {"type", width == 1 ? "SCALAR" : concat("VEC", width)}});
        data.append(reinterpret_cast<const char*>(values.data()), 4 * values.size());
        json["buffers"][0]["byteLength"] = data.size();
        return static_cast<int>(json["accessors"].size() - 1);
    }

    void animate(int clip, int node, const std::string& path, const char* mode,
                 const std::vector<float>& times, const std::vector<float>& values) {
        const Json sampler{
            {"input", accessor(times, 1)},
            {"interpolation", mode},
            {"output", accessor(values, path == "rotation" ? 4 : (path == "weights" ? 1 : 3))}};
        Json& animation = json["animations"][clip];
        animation["name"] = concat("clip", clip);
        animation["channels"].push_back(
            {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
        animation["samplers"].push_back(sampler);
    }

    std::string glb() const {
        std::string text = json.dump(), bytes = "glTF";
        appendBytes(bytes, 2, static_cast<int>(28 + text.size() + data.size()),
                    static_cast<int>(text.size()));
        bytes += "JSON" + text;
        appendBytes(bytes, static_cast<int>(data.size()), 0x004E4942);
        return bytes + data;
    }

    ModelFile model() const { return parseModel(glb(), "a.glb"); }

    std::vector<NodeMotion> motions(double from, double to) const {
        Warnings warnings;
        const ModelFile file = model();
        return rigidMotions(file, selectClip(file, {}, warnings), from, to, warnings);
    }

    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "tri", "mesh": 0}],
                                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    std::string data;
};

} // namespace rv::test
