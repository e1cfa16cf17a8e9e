// Writes the preview: the fixed page, with a description of the bake and its arrays in the middle.
#include "preview/preview.hpp"

#include "core/chore.hpp"
#include "preview/framing.hpp"
#include "preview/overlays.hpp"
#include "preview/page_array.hpp"
#include "preview/page_materials.hpp"
#include "preview/page_news.hpp"
#include "preview_page.hpp"
#include "stored/json.hpp"
#include "stored/open_bake.hpp"

#include <fstream>

namespace rv {
namespace {

/// Of textures as 32-bit floats. Browsers refuse a tab much more.
constexpr std::uint64_t previewTextureLimit = 2ULL << 30U;

/// A rebake knows its own page by how the description opens, so that must stay as it is.
std::string descriptionOpening(const std::string& bakeName) {
    return concat("{\n  \"name\": ", jsonText(bakeName), ',');
}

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

/// To a thousandth of the box's size, which takes far fewer digits.
Json boxesJson(const std::vector<Bounds>& boxes) {
    Json list = Json::array();
    for (const Bounds& box : boxes) {
        double steps = 1;
        while (steps * largest(box.size()) < 1e3 && steps < 1e12) {
            steps *= 10;
        }
        const auto rounded = [steps](Vec3 v) {
            return pointJson(Vec3{std::round(v.x * steps), std::round(v.y * steps), std::round(v.z * steps)} /
                             steps);
        };
        list.push_back({{"center", rounded(box.center())}, {"size", rounded(box.size())}});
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
std::vector<std::string> previewFacts(const OpenBake& bake, const PageImages& images) {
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
    if (images.leftOut() > 0) {
        facts.push_back(concat(countText(images.leftOut(), "image"), " left out"));
    }
    return facts;
}

bool hasOverlays(const OpenBake& bake, const PageExtras& extras) {
    return extras.overlays != nullptr && overlaysFit(*extras.overlays, bake.animation);
}

/// What page/unpack.js calls a Description, less the name.
Json previewDescription(const OpenBake& bake, const PageMesh& drawn, const PageImages& images,
                        const PageExtras& extras) {
    const Framing framing = findFraming(bake.animation, drawn);
    const double lowest = framing.action.low.y;
    const double ground = bake.manifest ? bake.manifest->groundHeight.value_or(lowest) : lowest;
    Json surfaces = Json::array();
    for (const PageSurface& surface : drawn.surfaces) {
        surfaces.push_back(images.describe(surface));
    }
    Json description{{"facts", previewFacts(bake, images)},
                     {"pieces", bake.pieceCount()},
                     {"pieceNames", bake.manifest ? bake.manifest->pieceNames : std::vector<std::string>{}},
                     {"width", bake.animation.textures.width},
                     {"height", bake.animation.textures.height},
                     {"bake", shaderParameters(bake.animation)},
                     {"clips", playableClips(bake)},
                     {"framing", framingJson(framing)},
                     {"ground", ground},
                     {"surfaces", surfaces},
                     {"knowsDepths", drawn.knowsDepths}};
    if (hasOverlays(bake, extras)) {
        description["overlays"] = true;
    } else if (extras.overlays != nullptr) {
        description["facts"].push_back("too many pieces and frames for overlays");
    }
    if (extras.live && bake.manifest) {
        description["live"] = {{"file", newsFileName(bake.files.name)},
                               {"stamp", pageStamp(*bake.manifest, extras.overlays != nullptr)}};
    }
    return description;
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

void writePreview(const OpenBake& bake, OutputFile& page, const PageExtras& extras) {
    const Chore chore("writing the preview");
    checkPlayableInPage(bake);
    const PageMesh drawn = buildPageMesh(bake, extras.model);
    const PageImages images(drawn.surfaces);
    page.write(previewPageHead.data(), previewPageHead.size());
    writePageJson(page, "description",
                  descriptionOpening(bake.files.name) +
                      tightJson(previewDescription(bake, drawn, images, extras)).substr(1));
    writePageRecords(page, "vertices", drawn.vertices);
    writePageRecords(page, "triangles", drawn.triangles);
    for (const PreviewTexture& texture : previewTextures(bake.animation.textures)) {
        writeTextureFrames(page, bake.animation, texture);
    }
    images.write(page);
    if (hasOverlays(bake, extras)) {
        writeOverlays(page, *extras.overlays, bake.animation);
        page.write(previewOverlayShaders.data(), previewOverlayShaders.size());
    }
    page.write(previewPageScript.data(), previewPageScript.size());
    if (hasOverlays(bake, extras)) {
        page.write(previewOverlayScript.data(), previewOverlayScript.size());
    }
    page.write(previewPageTail.data(), previewPageTail.size());
}

void writePreview(const OpenBake& bake, const Path& page, const PageExtras& extras) {
    writeWholeFile(page, [&](OutputFile& file) { writePreview(bake, file, extras); });
}

bool isPreviewOf(const Path& page, const std::string& bakeName) {
    if (std::error_code unknown; !std::filesystem::is_regular_file(page, unknown)) {
        return false;
    }
    // Room for the head of any release's page, and no need to read a gigabyte of textures.
    std::string start(4 * previewPageHead.size(), '\0');
    std::ifstream(page, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    std::erase(start, '\r'); // As version control may have left it.
    return start.find(pageJsonTag("description") + descriptionOpening(bakeName)) != std::string::npos;
}

} // namespace rv
