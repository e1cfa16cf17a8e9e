// Reads the takes of an FBX: stacks of layers of curve nodes, each with a curve for each axis.
#include "formats/import/fbx/curves.hpp"
#include "formats/import/fbx/objects.hpp"
#include "formats/import/mesh_builder.hpp"
#include "formats/import/text_cursor.hpp"

#include <set>

namespace rv {
namespace {

std::optional<double> fbxFrameRate(const FbxObjects& objects) {
    constexpr std::size_t custom = 14;
    constexpr double ntsc = 1000.0 / 1001;
    constexpr std::array<double, 19> rates{0,  120,       100,       60,        50,        48,   30,
                                           30, 30 * ntsc, 30 * ntsc, 25,        24,        1000, 24 * ntsc,
                                           0,  96,        72,        60 * ntsc, 120 * ntsc};
    const FbxRecord& settings = objects.file().root()["GlobalSettings"];
    const double mode = objects.soundNumber(settings, "TimeMode").value_or(0);
    const double rate = mode == custom
                            ? objects.soundNumber(settings, "CustomFrameRate").value_or(0)
                            : (mode > 0 && mode < rates.size() ? rates[static_cast<std::size_t>(mode)] : 0);
    return rate > 0 ? std::optional(rate) : std::nullopt;
}

/// Since FBX 2019 a file may opt in to another unit of time.
double fbxTicksPerSecond(const FbxFile& file) {
    constexpr std::int64_t legacy = 127;
    const FbxRecord& header = file.root()["FBXHeaderExtension"];
    const FbxRecord& definition = header["OtherFlags"]["TCDefinition"];
    const bool optedIn = header["FBXHeaderVersion"].value().integer >= 1004 && definition.exists() &&
                         definition.value().integer != legacy;
    return optedIn ? 141'120'000.0 : 46'186'158'000.0;
}

class FbxTakeReader {
public:
    FbxTakeReader(const FbxObjects& objects, FbxRig& fbx)
        : objects_(objects), file_(objects.file()), ticksPerSecond_(fbxTicksPerSecond(file_)) {
        for (std::uint32_t node = 0; node < fbx.models.size(); ++node) {
            if (fbx.lowerLevelOf[node] != nullptr) {
                continue;
            }
            addTargets(*fbx.models[node], node);
            for (const FbxLink& geometry : objects.attachedTo(*fbx.models[node], "Geometry")) {
                for (const FbxLink& deformer : objects.attachedTo(*geometry.object, "Deformer")) {
                    for (const FbxLink& channel : objects.attachedTo(*deformer.object, "Deformer")) {
                        addTargets(*channel.object, node);
                    }
                }
            }
        }
    }

    Animation read(const FbxRecord& stack) {
        Animation take{.name = file_.nameOf(stack), .take = spanOf(stack)};
        try {
            addLayers(stack, take);
        } catch (const Error& error) {
            take.damage = problemOf(error, file_.path());
        }
        return take;
    }

private:
    using Target = std::pair<std::uint32_t, std::string_view>; ///< A node and one of its properties.

    void addLayers(const FbxRecord& stack, Animation& take) {
        std::set<Target> driven;
        for (const FbxLink& layer : objects_.attachedTo(stack, "AnimationLayer")) {
            for (const FbxLink& curveNode : objects_.attachedTo(*layer.object, "AnimationCurveNode")) {
                const auto [first, last] = targets_.equal_range(curveNode.object);
                for (auto entry = first; entry != last; ++entry) {
                    spend(1);
                    if (!driven.insert(entry->second).second) {
                        take.flaws.push_back({entry->second.first,
                                              "is animated on several layers; merge them before exporting",
                                              true});
                    }
                    addCurves(*curveNode.object, entry->second, take);
                }
            }
        }
    }

    /// A time of 0 is the default, and is left out. Some exporters give the span only in the older section.
    std::optional<TakeSpan> spanOf(const FbxRecord& stack) const {
        TakeSpan ticks{stack.property("LocalStart").value(4).number,
                       stack.property("LocalStop").value(4).number};
        for (const FbxRecord& older : file_.root()["Takes"].children) {
            if (ticks.start == ticks.end && older.name == "Take" &&
                older.value().bytes == file_.rawNameOf(stack)) {
                ticks = {older["LocalTime"].value(0).number, older["LocalTime"].value(1).number};
            }
        }
        const TakeSpan span{ticks.start / ticksPerSecond_, ticks.end / ticksPerSecond_};
        return span.start < span.end && span.start >= -largestModelNumber && span.end <= largestModelNumber
                   ? std::optional(span)
                   : std::nullopt;
    }

    /// Connections can repeat, so a small file could otherwise ask for any amount of work.
    void spend(std::size_t keys) {
        constexpr std::uint64_t overhead = 4;
        keys_ += keys + overhead;
        if (keys_ > Rig::keyLimit) {
            refuseFile(file_.path(), concat("its clips have more keys than the limit of ", Rig::keyLimit));
        }
    }

    void addTargets(const FbxRecord& owner, std::uint32_t node) {
        for (const auto& [curveNode, property] : objects_.attachedTo(owner, "AnimationCurveNode")) {
            spend(1);
            targets_.emplace(curveNode, Target{node, property});
        }
    }

    void addCurves(const FbxRecord& curveNode, Target target, Animation& take) {
        const auto [node, property] = target;
        const std::vector<FbxLink> links = objects_.attachedTo(curveNode, "AnimationCurve");
        if (property != "Lcl Translation" && property != "Lcl Rotation" && property != "Lcl Scaling") {
            for (const FbxLink& link : links) {
                reportOtherCurve(*link.object, target, take);
            }
            return;
        }
        const std::uint32_t slot = property == "Lcl Rotation"
                                       ? rotationSlot
                                       : (property == "Lcl Scaling" ? scaleSlot : translationSlot);
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            const std::string channel = concat("d|", "XYZ"[axis]);
            const auto link = std::find_if(links.begin(), links.end(), [&channel](const FbxLink& candidate) {
                return candidate.property == channel;
            });
            Curve curve = link != links.end() ? readCurve(*link->object) : Curve{};
            if (curve.values.empty() && curveNode.property(channel).exists()) {
                curve.values = {objects_.number(curveNode, channel, 0)};
            }
            curve.node = node;
            curve.slot = slot + axis;
            if (!curve.times.empty()) {
                reportExtrapolation(curve, *link->object, take);
            }
            if (!curve.values.empty()) {
                take.curves.push_back(std::move(curve));
            }
        }
    }

    void reportOtherCurve(const FbxRecord& source, Target target, Animation& take) {
        const auto [node, property] = target;
        const auto has = [name = property](std::string_view part) {
            return name.find(part) != std::string_view::npos;
        };
        const FbxValue& values = source["KeyValueFloat"].value();
        spend(values.size());
        std::size_t alike = 1;
        while (alike < values.size() && values[alike] == values[0]) {
            ++alike;
        }
        if (alike >= values.size()) {
            return;
        }
        if (property == "DeformPercent") {
            take.flaws.push_back({node, "has animated morph targets, which a rigid VAT cannot hold", true});
        } else if (property == "Visibility") {
            take.flaws.push_back(
                {node, "has animated visibility, which is ignored; scale it to 0 instead", false});
        } else if (has("Rotation") || has("Scaling") || has("Geometric")) {
            take.flaws.push_back({node,
                                  concat("animates its ", quote(property),
                                         ", which cannot be read; bake the animation when exporting"),
                                  true});
        }
    }

    static void reportExtrapolation(const Curve& curve, const FbxRecord& source, Animation& take) {
        const char* const repeats = "has curves that go on beyond their keys, but they are held still there; "
                                    "bake the animation when exporting";
        const auto extrapolates = [&source](std::string_view side) {
            const FbxValue& type = source[side]["Type"].value();
            return type.type != 0 && type.integer != 'C' && type.bytes != "C";
        };
        if (extrapolates("Pre-Extrapolation")) {
            take.flaws.push_back({curve.node, repeats, false, -infinity, curve.times.front()});
        }
        if (extrapolates("Post-Extrapolation")) {
            take.flaws.push_back({curve.node, repeats, false, curve.times.back(), infinity});
        }
    }

    Curve readCurve(const FbxRecord& source) {
        spend(source["KeyTime"].value().size());
        return readFbxCurve(source, file_, ticksPerSecond_);
    }

    const FbxObjects& objects_;
    const FbxFile& file_;
    double ticksPerSecond_;
    std::multimap<const FbxRecord*, Target> targets_; ///< By curve node.
    std::uint64_t keys_ = 0;
};

} // namespace

void readFbxAnimations(const FbxObjects& objects, FbxRig& fbx) {
    fbx.rig.fps = fbxFrameRate(objects);
    FbxTakeReader reader(objects, fbx);
    for (const FbxRecord& object : objects.all()) {
        if (object.name == "AnimationStack") {
            fbx.rig.animations.push_back(reader.read(object));
        }
    }
}

} // namespace rv
