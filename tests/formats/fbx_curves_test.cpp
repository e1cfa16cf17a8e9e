// FBX curves play as they do in Autodesk's SDK.
#include "core/random.hpp"
#include "references.hpp"

#include <bit>

namespace rv::test {
namespace {

constexpr int curveFrames = 60;
constexpr std::uint32_t biasedKey = 0x1; ///< No flag of FBX: it asks for an automatic key with a bias.

/// For each node of a file in centimetres, the furthest that it gets from the SDK's in any frame, in metres.
std::map<std::string, double> gapsFromSdk(const Path& fbx, const Path& glb) {
    const ModelFile ours = importModel(fbx), theirs = importModel(glb);
    Warnings warnings;
    const Clip clip = selectClip(ours, {}, warnings), sampled = selectClip(theirs, {}, warnings);
    const std::vector<NodeMotion> ourMotions = rigidMotions(ours, clip, clip.start, clip.end, warnings),
                                  theirMotions = rigidMotions(theirs, sampled, 0, sampled.end, warnings);
    CHECK(warnings.empty());
    REQUIRE(sampled.end > 0.5);
    std::map<std::string, double> gaps;
    for (std::size_t node = 0; node < ours.nodes.size(); ++node) {
        const std::string& name = ours.nodes[node].name;
        const Track& sdk = *theirMotions[nodeNamed(theirs, name)].track;
        for (int frame = 0; frame <= sampled.end * 30; ++frame) {
            const double start = std::floor(clip.start * 30) / 30;
            const Vec3 position = ourMotions[node].track->at(start + frame / 30.0).position * 0.01;
            gaps[name] = std::max(gaps[name], length(position - sdk.at(frame / 30.0).position));
        }
    }
    return gaps;
}

/// Keys a few frames apart, within a metre of 0, each with one of `flags` and random numbers to suit it.
std::string randomFbxCurve(Random& random, const std::vector<std::uint32_t>& flags) {
    std::string times, values, kinds, data, runs;
    int keys = 0;
    float value = 0;
    const auto bitsOf = [](double number) { return std::bit_cast<std::int32_t>(static_cast<float>(number)); };
    for (int frame = 0; frame <= curveFrames; frame += 2 + static_cast<int>(random.bits() % 9), ++keys) {
        const std::uint32_t kind = flags[random.bits() % flags.size()];
        value = random.bits() % 5 == 0 ? value : static_cast<float>(random.uniform(-100, 100));
        const bool isTcb = (kind & 0x200) != 0, isUser = (kind & 0x400) != 0;
        const double range = isTcb ? 1 : (isUser || (kind & biasedKey) != 0 ? 700 : 0);
        const auto weight = [&random] { return static_cast<std::int32_t>(500 + random.bits() % 8500); };
        const std::int32_t low = weight(), high = weight();
        const std::int32_t weights = (kind & 0x3000000) != 0 ? low | high << 16 : 0x0D050D05;
        times += concat(frame * 1'539'538'600LL, ',');
        values += exactText(value) + ',';
        kinds += concat(kind & ~biasedKey, ',');
        for (int i = 0; i < 2; ++i) {
            data += concat(bitsOf(random.uniform(-range, range)), ',');
        }
        data += concat(isTcb ? bitsOf(random.uniform(-1, 1)) : weights, ",0,");
        runs += "1,";
    }
    const auto array = [](const char* name, int count, std::string numbers) {
        numbers.pop_back();
        return concat(name, ": *", count, " {\na: ", numbers, "\n}\n");
    };
    return concat("Default: 0\nKeyVer: 4009\n", array("KeyTime", keys, times),
                  array("KeyValueFloat", keys, values), array("KeyAttrFlags", keys, kinds),
                  array("KeyAttrDataFloat", 4 * keys, data), array("KeyAttrRefCount", keys, runs));
}

/// A triangle for each curve, which moves it along x.
std::string fbxWithCurves(const std::map<std::string, std::string>& curves) {
    std::string objects = "AnimationStack: 1, \"AnimStack::take\", \"\" {\n}\n"
                          "AnimationLayer: 2, \"AnimLayer::base\", \"\" {\n}\n",
                links = "C: \"OO\",2,1\n";
    int id = 0;
    for (const auto& [name, curve] : curves) {
        id += 10;
        objects += concat(
            "Model: ", id, ", \"Model::", name, "\", \"Mesh\" {\nVersion: 232\nProperties70: {\n",
            "P: \"DefaultAttributeIndex\", \"int\", \"Integer\", \"\",0\n",
            "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A+\",0,0,0\n}\n}\n", "Geometry: ", id + 1,
            ", \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n",
            "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\nGeometryVersion: 124\n}\n",
            "AnimationCurveNode: ", id + 2, ", \"AnimCurveNode::T\", \"\" {\nProperties70: {\n");
        for (const char axis : {'X', 'Y', 'Z'}) {
            objects += concat("P: \"d|", axis, "\", \"Number\", \"\", \"A\",0\n");
        }
        objects += concat("}\n}\nAnimationCurve: ", id + 3, ", \"AnimCurve::\", \"\" {\n", curve, "}\n");
        links += concat("C: \"OO\",", id, ",0\nC: \"OO\",", id + 1, ',', id, "\nC: \"OO\",", id + 2,
                        ",2\nC: \"OP\",", id + 2, ',', id, ", \"Lcl Translation\"\nC: \"OP\",", id + 3, ',',
                        id + 2, ", \"d|X\"\n");
    }
    std::string definitions;
    for (const char* kind :
         {"Model", "Geometry", "AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve"}) {
        definitions += concat("ObjectType: \"", kind, "\" {\nCount: 1\n}\n");
    }
    return concat(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n",
        "Definitions: {\nVersion: 100\n", definitions, "}\nObjects: {\n", objects, "}\nConnections: {\n",
        links, "}\n");
}

} // namespace

TEST_CASE("every kind of FBX tangent plays as in Autodesk's SDK") {
    const std::map<std::string, std::vector<std::uint32_t>> kinds{
        {"user", {0x408}},
        {"broken", {0xC08}},
        {"weighted", {0x3000408, 0x1000C08, 0x2000C08, 0xC08}},
        {"automatic", {0x108}},
        {"automatic_broken", {0x908}},
        {"spline", {0x2108}},
        {"clamped", {0x3108, 0x1108}},
        {"plateau", {0x6108, 0x4108}},
        {"weighted_plateau", {0x3006108}},
        {"tcb", {0x208}},
        {"biased", {0x108 | biasedKey, 0x908 | biasedKey, 0x2108 | biasedKey}},
        {"biased_plateau", {0x6108 | biasedKey}},
        {"biased_clamped", {0x3108 | biasedKey}},
        {"tcb_and_others", {0x208, 0x208, 0x2, 0x104, 0x408, 0xC08, 0x2108}},
        {"mixed", {0x2, 0x102, 0x104, 0x408, 0x3000C08, 0x108, 0x2108, 0x3108, 0x6108}}};
    Random random(3);
    std::map<std::string, std::string> curves;
    for (const auto& [name, flags] : kinds) {
        for (int trial = 0; trial < 12; ++trial) {
            curves[concat(name, trial)] = randomFbxCurve(random, flags);
        }
    }
    const TempFolder folder;
    const Path fbx = folder.write("curves.fbx", fbxWithCurves(curves));
    if (const std::optional<Path> glb = convertWithFbxSdk(fbx, folder)) {
        for (const auto& [name, gap] : gapsFromSdk(fbx, *glb)) {
            INFO(name);
            CHECK(gap < 1e-5);
        }
    }
}

TEST_CASE("curves from Maya play as in Autodesk's SDK") {
    const std::optional<Path> fbx =
        sharedFile(GENERATE("fbx/maya_tangent_spline_7700_binary.fbx", "fbx/maya_resampled_7500_binary.fbx"));
    const TempFolder folder;
    if (const std::optional<Path> glb = fbx ? convertWithFbxSdk(*fbx, folder) : std::nullopt) {
        CHECK(gapsFromSdk(*fbx, *glb).at("pCube1") < 1e-6);
    }
}

} // namespace rv::test
