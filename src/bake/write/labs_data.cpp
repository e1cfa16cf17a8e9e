#include "bake/write/labs_data.hpp"

#include "bake/write/openings.hpp"
#include "stored/timeline_json.hpp"

namespace rv {

std::string dataFileText(const std::string& name, const encoding::Subject& subject,
                         const encoding::Encoding& encoded) {
    const OutputSettings& settings = subject.settings;
    const Format format = encoded.format();
    const std::array<Vec3f, 2> box = encoding::inTargetAxes(encoded.bounds, subject.traits);
    std::uint64_t vertices = 0;
    for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
        vertices += subject.model.shapes[subject.model.pieces[i].shape].drawn().positions.size();
    }
    const auto flag = [](bool on) { return on ? 1 : 0; };
    Json data;
    data["Name"] = name;
    data["VAT Type"] = "Rigidbody";
    data["Axis System"] = subject.traits.axes.name;
    for (int axis = 0; axis < 3; ++axis) {
        data[concat("Bound Max ", "XYZ"[axis])] = box[1][axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
        data[concat("Bound Min ", "XYZ"[axis])] = box[0][axis];
    }
    data["Frame Count"] = subject.layout.frames;
    data["Houdini FPS"] = subject.model.timing.fps;
    data["Vertex Count"] = vertices;
    data["Use HDR Textures"] = flag(!encoding::isEightBit(format));
    data["Two Position Textures"] = flag(format == Format::png8x2);
    data["Color Texture"] = flag(settings.colorTexture);
    data["Spare Color Texture"] = flag(settings.spareTexture);
    data["Smooth Trajectories"] = flag(settings.smoothTrajectories);
    data["Loop"] = flag(settings.loop);
    if (settings.spareTexture) {
        data["Top Speed"] = subject.extremes.speed.value;
    }
    setIfPresent(data, "inside_uv", insideUvSetOf(subject.model, settings));
    writeTimeline(data, subject.timeline.clips, subject.timeline.takes);
    return jsonText(Json::array({data})) + "\n";
}

} // namespace rv
