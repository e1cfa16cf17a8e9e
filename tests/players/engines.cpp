// Builds each engine's shader for OpenGL, and feeds it as that engine would.
#include "players/engines.hpp"

#include "stored/json.hpp"
#include "support/environment.hpp"

#include <regex>
#include <stdexcept>

namespace rv::test {
namespace {

std::string playerFile(const std::string& name) {
    return contentsOf(projectFile("players/" + name));
}

std::string hostFile(const std::string& name) {
    return contentsOf(projectFile("tests/players/hosts/" + name));
}

std::string withInclude(std::string text, const std::string& name, const std::string& contents) {
    const std::string line = concat("#include \"", name, "\"");
    return text.replace(text.find(line), line.size(), contents);
}

ShaderSource touchDesignerShader(const std::string& defines) {
    const std::string start = "#version 330\n" + defines;
    const std::string host = hostFile("touchdesigner.glsl");
    const auto stage = [](const std::string& name) {
        return withInclude(playerFile("touchdesigner/" + name), "vat_core", playerFile("vat_core.glsl"));
    };
    return {concat(start, "#define TD_VERTEX_SHADER\n", host, stage("rigidvat.vert")),
            concat(start, "#define TD_PIXEL_SHADER\n", host, stage("rigidvat.frag")),
            {"Vertex.worldPosition", "Vertex.worldNormal", "Vertex.color"}};
}

ShaderSource godotShader() {
    // Only what GLSL has no word for goes: the headings, and each uniform's hints and default.
    std::string shader = playerFile("godot/rigidvat.gdshader");
    shader = std::regex_replace(shader, std::regex("\n(shader_type|render_mode|group_uniforms) \\w+;"), "");
    shader = std::regex_replace(shader, std::regex("(\nuniform \\w+ \\w+)[^;]*"), "$1");
    shader = withInclude(shader, "vat_core.gdshaderinc", playerFile("godot/vat_core.gdshaderinc"));
    return {withInclude(hostFile("godot.vert"), "rigidvat.gdshader", shader),
            "#version 300 es\nvoid main() {}\n",
            {"VERTEX", "NORMAL", "ALBEDO"}};
}

std::string outputOfTool(const std::vector<std::string>& command) {
    const Outcome outcome = run(command);
    if (outcome.exitCode != 0) {
        throw std::runtime_error(outcome.out + outcome.err);
    }
    return outcome.out;
}

ShaderSource hlslShader(const std::string& source) {
    const TempFolder folder;
    const std::string module = toText(folder / "material.spv");
    outputOfTool({"glslangValidator", "-D", "-V", "-S", "vert", "-e", "main", "--auto-map-bindings",
                  "-I" + toText(projectFile("players")), "-o", module,
                  toText(folder.write("material.hlsl", source))});
    return {outputOfTool({"spirv-cross", "--version", "450", "--glsl-emit-ubo-as-plain-uniforms", module}),
            {},
            {"_entryPointOutput_position", "_entryPointOutput_normal", "_entryPointOutput_color"}};
}

/// What a target's mesh importer does to the axes, which is also how to undo it.
Vec3 importedAxes(Target target, Vec3 v) {
    if (target == Target::unreal) {
        return {v.x, v.z, v.y};
    }
    return target == Target::unity ? Vec3{-v.x, v.y, v.z} : v;
}

Float4 asFloat4(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}

/// These engines count v, and the rows of a texture, from the bottom.
bool countsUpwards(Target target) {
    return target == Target::touchdesigner || target == Target::unity;
}

std::vector<std::vector<Float4>> importedMesh(Target target, const RawMesh& raw) {
    std::vector<std::vector<Float4>> attributes(5);
    for (std::size_t i = 0; i < raw.mesh.positions.size(); ++i) {
        attributes[0].push_back(asFloat4(importedAxes(target, raw.mesh.positions[i])));
        attributes[1].push_back(asFloat4(importedAxes(target, raw.mesh.normals[i].as<double>())));
        for (std::size_t set = 1; set <= 3; ++set) {
            const double v = countsUpwards(target) ? raw.vUp(set, i) : 1 - raw.vUp(set, i);
            attributes[1 + set].push_back(asFloat4({raw.uvSets[set][i].u, v, 0}));
        }
    }
    return attributes;
}

ShaderTexture importedTexture(Target target, const Path& file) {
    if (file.empty()) {
        return {};
    }
    const Image image = readImage(file);
    ShaderTexture texture{image.format.width, image.format.height, {}};
    for (std::uint32_t y = 0; y < texture.height; ++y) {
        const float* row = image.texel(0, countsUpwards(target) ? texture.height - 1 - y : y);
        texture.rgba.insert(texture.rgba.end(), row, row + std::size_t{texture.width} * 4);
    }
    return texture;
}

struct DataKeys {
    Float4 low, high;
    float frames, fps, loop, smooth;
};

DataKeys readDataKeys(const Path& file) {
    const Json keys = parseJson(contentsOf(file), file).at(0);
    const auto corner = [&](const std::string& side) {
        return asFloat4({keys.at(side + " X"), keys.at(side + " Y"), keys.at(side + " Z")});
    };
    return {corner("Bound Min"),    corner("Bound Max"),      keys.at("Frame Count"),
            keys.at("Houdini FPS"), keys.value("Loop", 0.0F), keys.value("Smooth Trajectories", 0.0F)};
}

std::map<std::string, Float4> materialParameters(Target target, const DataKeys& data, double frame) {
    const auto seconds = static_cast<float>(frame / data.fps);
    if (target == Target::touchdesigner) {
        return {{"uFrame", {static_cast<float>(frame)}},
                {"uFrameCount", {data.frames}},
                {"uLoop", {data.loop}},
                {"uSmoothFps", {data.smooth * data.fps}},
                {"uBoundsMin", data.low},
                {"uBoundsMax", data.high}};
    }
    if (target == Target::godot) {
        return {{"playback_time", {seconds}},   {"frame_count", {data.frames}},
                {"frame_rate", {data.fps}},     {"bounds_min", data.low},
                {"bounds_max", data.high},      {"albedo_color", {1, 1, 1, 1}},
                {"seamless_loop", {data.loop}}, {"smooth_trajectories", {data.smooth}}};
    }
    return {{"seconds", {seconds}},          {"frameCount", {data.frames}}, {"fps", {data.fps}},
            {"boundsMin", data.low},         {"boundsMax", data.high},      {"seamless", {data.loop}},
            {"accelerations", {data.smooth}}};
}

/// Of pos, pos2, rot and col.
std::array<const char*, 4> samplerNames(Target target) {
    if (target == Target::touchdesigner) {
        return {"sPos", "sPos2", "sRot", "sCol"};
    }
    if (target == Target::godot) {
        return {"pos_texture", "pos2_texture", "rot_texture", "col_texture"};
    }
    return {"posMap", "pos2Map", "rotMap", "colMap"};
}

} // namespace

bool canPlay(Target target) {
    const bool hlsl = target == Target::unity || target == Target::unreal;
    return haveOpenGl() && (!hlsl || (haveProgram("glslangValidator") && haveProgram("spirv-cross")));
}

ShaderSource engineShader(Target target, const std::string& defines) {
    if (target == Target::touchdesigner) {
        return touchDesignerShader(defines);
    }
    return target == Target::godot ? godotShader()
                                   : hlslShader(concat(target == Target::unity ? "#define UNITY\n" : "",
                                                       defines, hostFile("material.hlsl")));
}

ShaderSource urpShader() {
    std::string programs =
        std::regex_replace(playerFile("unity/rigidvat_urp.hlsl"), std::regex("#include \"Packages.*"), "");
    programs = withInclude(programs, "vat_core.hlsl", playerFile("unity/vat_core.hlsl"));
    return hlslShader(concat(hostFile("urp.hlsl"), programs,
                             "VatVaryings main(VatAttributes input) { return VatVertex(input); }"));
}

ShaderInputs engineInputs(Target target, const OpenBake& bake, double frame) {
    const BakeFiles& files = bake.files;
    if (!bake.mesh) {
        throw std::logic_error("an engine needs a mesh");
    }
    const std::array<const char*, 4> names = samplerNames(target);
    return {importedMesh(target, *bake.mesh),
            materialParameters(target, readDataKeys(files.data), frame),
            {{names[0], importedTexture(target, files.position)},
             {names[1], importedTexture(target, files.positionLow)},
             {names[2], importedTexture(target, files.rotation)},
             {names[3], importedTexture(target, files.color)}}};
}

Vertices toSourceSpace(Target target, const ShaderResults& results) {
    Vertices vertices;
    for (std::size_t i = 0; i < results.outputs[0].size(); ++i) {
        const auto output = [&](std::size_t which) {
            const Float4& value = results.outputs[which][i];
            return Vec3{value[0], value[1], value[2]};
        };
        vertices.positions.push_back(importedAxes(target, output(0)) / (target == Target::unreal ? 100 : 1));
        vertices.normals.push_back(importedAxes(target, output(1)));
        vertices.colors.push_back(output(2));
    }
    return vertices;
}

Vertices playInEngine(Target target, const OpenBake& bake, double frame) {
    static std::map<Target, ShaderSource> shaders;
    if (!shaders.contains(target)) {
        shaders[target] = engineShader(target);
    }
    return toSourceSpace(target, runShader(shaders[target], engineInputs(target, bake, frame)));
}

} // namespace rv::test
