// Writes the preview: the fixed page, with a description of the bake and its arrays in the middle.
#include "preview/preview.hpp"

#include "preview/framing.hpp"
#include "preview/page_array.hpp"
#include "preview_page.hpp"
#include "stored/json.hpp"
#include "stored/open_bake.hpp"

#include <cstring>
#include <fstream>

namespace rv {
namespace {

/// Of textures as 32-bit floats. Browsers refuse a tab much more.
constexpr std::uint64_t previewTextureLimit = 2ULL << 30U;

/// With the name that follows it, this is how a rebake knows its own page: both must stay as they are.
constexpr std::string_view descriptionTag = R"(<script type="application/json" id="description">)";

using PreviewTexture = std::pair<std::string_view, const decode::RowReader*>;

std::vector<PreviewTexture> previewTextures(const decode::Textures& textures) {
    std::vector<PreviewTexture> present{{"pos", &textures.position},
                                        {"pos2", &textures.positionLow},
                                        {"rot", &textures.rotation},
                                        {"col", &textures.color}};
    std::erase_if(present, [](const PreviewTexture& texture) { return !*texture.second; });
    return present;
}

Json pointJson(Vec3 point) {
    return Json::array({point.x, point.y, point.z});
}

/// The shader core's VatBake.
Json shaderParameters(const decode::Animation& animation) {
    // The change of axes is its own inverse.
    const decode::Box box = decode::toMeshAxes(animation.bounds.value_or(decode::Box{}), animation.axes);
    return {{"space", static_cast<int>(animation.axes)},
            {"boundsMin", pointJson(box.low.as<double>())},
            {"boundsMax", pointJson(box.high.as<double>())},
            {"frames", animation.frames},
            {"fps", animation.fps},
            {"seamless", animation.loop},
            {"accelerations", animation.smoothTrajectories}};
}

/// What the page can play. The first is a take, and has no name if that is the whole bake.
Json playableClips(const OpenBake& bake) {
    const decode::Animation& animation = bake.animation;
    std::vector<NamedRange> clips = bake.clips;
    if (animation.takes.empty() || clips.empty()) {
        clips.insert(clips.begin(), {"", animation.takeAt(0)});
    }
    Json list = Json::array();
    for (const auto& [name, frames] : clips) {
        list.push_back({{"name", name},
                        {"first", frames.first},
                        {"last", frames.last},
                        {"loops", animation.loop && frames == animation.takeAt(frames.first)}});
    }
    return list;
}

Json boxesJson(const std::vector<Bounds>& boxes) {
    Json list = Json::array();
    for (const Bounds& box : boxes) {
        list.push_back({{"center", pointJson(box.center())}, {"size", pointJson(box.size())}});
    }
    return list;
}

Json framingJson(const Framing& framing) {
    return {{"bulks", boxesJson(framing.bulks)},
            {"outline", boxesJson(framing.outline)},
            {"span", length(framing.action.size())},
            {"follow", framing.follow}};
}

/// The line under the title.
std::vector<std::string> previewFacts(const OpenBake& bake) {
    const decode::Animation& animation = bake.animation;
    std::vector<std::string> facts{
        countText(bake.pieceCount(), "piece"),
        concat(countText(animation.frames, "frame"), " at ", animation.fps,
               bake.fpsKnown ? " fps" : " fps (assumed)"),
        concat(animation.textures.width, " × ", animation.textures.height, " texels")};
    if (bake.manifest) {
        const Playback& playback = bake.manifest->playback;
        facts.push_back(concat(nameOf(playback.target), ", ", nameOf(playback.format)));
    }
    if (!bake.mesh) {
        facts.emplace_back("no mesh: a cube stands in for each piece");
    }
    return facts;
}

/// What page/unpack.js calls a Description.
Json previewDescription(const OpenBake& bake, const Framing& framing) {
    const double lowest = framing.action.low.y;
    const double ground = bake.manifest ? bake.manifest->groundHeight.value_or(lowest) : lowest;
    return {{"name", bake.files.name},
            {"facts", previewFacts(bake)},
            {"pieceNames", bake.manifest ? bake.manifest->pieceNames : std::vector<std::string>{}},
            {"width", bake.animation.textures.width},
            {"height", bake.animation.textures.height},
            {"bake", shaderParameters(bake.animation)},
            {"clips", playableClips(bake)},
            {"framing", framingJson(framing)},
            {"ground", ground}};
}

/// A user's text enters the page only here. With no `<` left, it cannot end its element or open another.
void writeDescription(OutputFile& page, const Json& description) {
    page.write(descriptionTag);
    std::string escaped;
    for (const char letter : jsonText(description)) {
        escaped += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
    }
    page.write(escaped);
    page.write("</script>\n");
}

template <typename Record>
void writeRecords(OutputFile& page, std::string_view name, const std::vector<Record>& records) {
    writePageArray(page, {name, records.size(), sizeof(Record) / 4,
                          [&](std::size_t first, std::size_t count, void* out) {
                              std::memcpy(out, &records[first], count * sizeof(Record));
                          }});
}

/// Rows below the last frame are padding, which the page leaves empty.
void writeTextureFrames(OutputFile& page, const decode::Animation& animation, const PreviewTexture& texture) {
    const std::size_t rows = animation.numbers.rowsPerFrame;
    writePageArray(page, {texture.first, animation.frames, rows * animation.textures.width * 4,
                          [&](std::size_t first, std::size_t count, void* out) {
                              (*texture.second)(static_cast<std::uint32_t>(first * rows),
                                                static_cast<std::uint32_t>(count * rows),
                                                static_cast<float*>(out));
                          }});
}

} // namespace

void checkPlayableInPage(const OpenBake& bake) {
    const decode::Textures& textures = bake.animation.textures;
    if (bake.animation.axes == decode::Axes::zUp) {
        throw Error(Fault::input, concat(bake.files.data, ": no VAT shader plays a right-handed, Z-up bake; ",
                                         "export it with Y up to preview it"));
    }
    const std::uint64_t bytes = std::uint64_t{textures.width} * textures.height * 4 * sizeof(float) *
                                previewTextures(textures).size();
    if (bytes > previewTextureLimit) {
        throw Error(Fault::input,
                    concat(bake.files.name, ": the textures would take ", bytesText(bytes),
                           " in a browser; a preview holds at most ", bytesText(previewTextureLimit),
                           ", so bake fewer pieces or frames to look at"));
    }
}

void writePreview(const OpenBake& bake, OutputFile& page, const Model* model) {
    checkPlayableInPage(bake);
    const PageMesh drawn = buildPageMesh(bake, model);
    page.write(previewPageHead.data(), previewPageHead.size());
    writeDescription(page, previewDescription(bake, findFraming(bake.animation, drawn)));
    writeRecords(page, "vertices", drawn.vertices);
    writeRecords(page, "triangles", drawn.triangles);
    for (const PreviewTexture& texture : previewTextures(bake.animation.textures)) {
        writeTextureFrames(page, bake.animation, texture);
    }
    page.write(previewPageTail.data(), previewPageTail.size());
}

void writePreview(const OpenBake& bake, const Path& page, const Model* model) {
    writeWholeFile(page, [&](OutputFile& file) { writePreview(bake, file, model); });
}

bool isPreviewOf(const Path& page, const std::string& bakeName) {
    if (std::error_code unknown; !std::filesystem::is_regular_file(page, unknown)) {
        return false;
    }
    // Room for the head of any release's page, and no need to read a gigabyte of textures.
    std::string start(4 * previewPageHead.size(), '\0');
    std::ifstream(page, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    std::erase(start, '\r'); // As version control may have left it.
    return start.find(concat(descriptionTag, "{\n  \"name\": ", jsonText(bakeName), ',')) !=
           std::string::npos;
}

} // namespace rv
