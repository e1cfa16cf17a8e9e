#include "check/inspect.hpp"

#include "check/report.hpp"
#include "check/written_pieces.hpp"
#include "core/rotation.hpp"
#include "engines/engine.hpp"
#include "stored/damage.hpp"

namespace rv {
namespace {

constexpr int momentsInFastestSpin = 16;

Format formatOfBake(const OpenBake& bake) {
    if (bake.textureFormat.type == PixelType::byte) {
        return bake.files.positionLow.empty() ? Format::png8 : Format::png8x2;
    }
    return bake.textureFormat.type == PixelType::half ? Format::exr16 : Format::exr32;
}

std::string targetOfBake(const OpenBake& bake) {
    constexpr std::array<std::string_view, 4> byAxes{"custom", "unity", "unreal", "custom, Z up"};
    return std::string(bake.manifest ? nameOf(bake.manifest->playback.target)
                                     : byAxes[static_cast<std::size_t>(bake.animation.axes)]);
}

void describeFiles(const OpenBake& bake, Inspection& result) {
    const BakeFiles& files = bake.files;
    if (bake.manifest) {
        result.madeBy = "rigidvat " + bake.manifest->provenance.programVersion;
        result.solverRevision = bake.manifest->provenance.solverRevision;
        for (const FileRecord& record : bake.manifest->files) {
            result.files.push_back(record.path);
        }
        result.warnings = findDamage(*bake.manifest, files.folder);
        return;
    }
    result.warnings = bake.notes;
    for (const Path& file : {files.data, files.mesh, files.color, files.spare, files.position,
                             files.positionLow, files.rotation, files.material}) {
        if (!file.empty()) {
            result.files.push_back(toText(file.lexically_normal().lexically_proximate(files.folder)));
        }
    }
}

void describeGeometry(const OpenBake& bake, Inspection& result) {
    if (const auto& box = bake.animation.bounds) {
        const double units = decode::unitsPerMetre(bake.animation.axes);
        result.bounds = Bounds{box->low.as<double>() / units, box->high.as<double>() / units};
    }
    if (bake.mesh) {
        const std::vector<Triangle>& triangles = bake.mesh->mesh.triangles;
        result.triangles = std::count_if(triangles.begin(), triangles.end(), [&](const Triangle& triangle) {
            return bake.pieceOfVertex[triangle[0]] != OpenBake::noPiece;
        });
    }
}

/// Returns the frame in which the fastest spin starts.
std::uint32_t describeMotion(const OpenBake& bake, Inspection& result) {
    decode::Player player(bake.animation);
    std::vector<decode::PiecePose> previous = player.at(0);
    std::vector<bool> moves(previous.size());
    std::uint32_t fastestFrame = 0;
    std::uint64_t broken = 0;
    Worst firstBroken;
    result.smallestScale = result.largestScale = isFinite(previous[0]) ? previous[0].scale : 1;
    for (std::uint32_t frame = 0; frame < result.frames; ++frame) {
        const std::vector<decode::PiecePose>& poses = player.at(frame);
        if (frame == bake.animation.takeAt(frame).first) {
            previous = poses; // Nothing travels from one take to the next.
        }
        for (std::uint32_t i = 0; i < poses.size(); ++i) {
            const decode::PiecePose& pose = poses[i];
            if (!isFinite(pose)) {
                firstBroken = broken++ == 0 ? namedIn(bake, {infinity, i, 1.0 * frame}) : firstBroken;
                continue;
            }
            moves[i] =
                moves[i] || pose.position != previous[i].position || pose.rotation != previous[i].rotation;
            fastestFrame = std::abs(pose.revolutions) > result.topSpin ? frame : fastestFrame;
            result.topSpin = std::max<double>(result.topSpin, std::abs(pose.revolutions));
            result.topSpeed = std::max<double>(result.topSpeed, length(pose.position - previous[i].position));
            result.smallestScale = std::min<double>(result.smallestScale, pose.scale);
            result.largestScale = std::max<double>(result.largestScale, pose.scale);
            previous[i] = pose;
        }
    }
    result.movingPieces = static_cast<std::uint32_t>(std::count(moves.begin(), moves.end(), true));
    if (broken > 0) {
        result.warnings.push_back(concat("a shader gets NaN from ", countText(broken, "texel"),
                                         ", and the piece vanishes; the first is ", placeText(firstBroken)));
    }
    return fastestFrame;
}

std::optional<double> commonShaderErrorAt(const OpenBake& bake, std::uint32_t frame) {
    const decode::BoundsNumbers& numbers = bake.animation.numbers;
    const bool forTouchDesigner = bake.manifest ? engineOf(bake.manifest->playback.target).commonShader ==
                                                      decode::Dialect::touchDesigner
                                                : bake.animation.axes == decode::Axes::source;
    if (!forTouchDesigner || !numbers.hdr || numbers.padded()) {
        return std::nullopt;
    }
    decode::Player right(bake.animation), common(bake.animation, {decode::Dialect::touchDesigner});
    double worst = 0;
    for (int step = 1; step < momentsInFastestSpin; ++step) {
        const double moment = frame + 1.0 * step / momentsInFastestSpin;
        const std::vector<decode::PiecePose>&a = right.at(moment), &b = common.at(moment);
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (isFinite(a[i]) && isFinite(b[i])) {
                worst = std::max(worst, angleBetween(a[i].rotation.as<double>(), b[i].rotation.as<double>()));
            }
        }
    }
    return worst * 180 / pi;
}

std::string pointText(Vec3 point) {
    return concat('(', point.x, ", ", point.y, ", ", point.z, ')');
}

} // namespace

Inspection inspectBake(const Path& path, const OpenOptions& options) {
    const OpenBake bake = openBake(path, options);
    const decode::Animation& animation = bake.animation;
    Inspection result;
    result.name = bake.manifest ? bake.manifest->name : bake.files.name;
    result.target = targetOfBake(bake);
    result.format = formatOfBake(bake);
    result.pieces = static_cast<std::uint32_t>(bake.pieceCount());
    result.frames = animation.frames;
    result.fps = bake.fpsKnown ? std::optional(animation.fps) : std::nullopt;
    result.clips = bake.clips;
    result.loop = animation.loop;
    result.smoothTrajectories = animation.smoothTrajectories;
    result.textureWidth = animation.textures.width;
    result.textureHeight = animation.textures.height;
    result.numbers = animation.numbers;
    describeFiles(bake, result);
    describeGeometry(bake, result);
    result.commonShaderError = commonShaderErrorAt(bake, describeMotion(bake, result));
    return result;
}

std::string toText(const Inspection& inspection) {
    const Inspection& bake = inspection;
    std::vector<std::string> lines{
        concat("target:    ", bake.target),
        concat("pieces:    ", bake.pieces, ", of which ", bake.movingPieces, " move"),
        concat("frames:    ", bake.frames, bake.fps ? concat(" at ", *bake.fps, " fps") : "",
               bake.loop ? ", looped" : "", bake.smoothTrajectories ? ", smooth trajectories" : ""),
        concat("textures:  ", nameOf(bake.format), ", ", bake.textureWidth, " x ", bake.textureHeight, ", ",
               countText(bake.numbers.rowsPerFrame, "row"), " a frame",
               bake.numbers.padded() ? ", padded" : ""),
        concat("mesh:      ", bake.triangles ? countText(*bake.triangles, "triangle") : "none"),
        concat("top speed: ", lengthText(bake.topSpeed), " a frame"),
        concat("top spin:  ", std::round(bake.topSpin * 3600) / 10, " degrees a frame"),
        concat("scale:     ", bake.smallestScale, " to ", bake.largestScale)};
    for (const NamedRange& clip : bake.clips) {
        lines.push_back(concat("clip:      ", quote(clip.name), ", frames ", clip.frames.first, " to ",
                               clip.frames.last));
    }
    if (bake.bounds) {
        lines.push_back(
            concat("bounds:    ", pointText(bake.bounds->low), " to ", pointText(bake.bounds->high), " m"));
    }
    if (bake.solverRevision) {
        lines.push_back(concat("solver:    revision ", *bake.solverRevision));
    }
    if (bake.commonShaderError) {
        lines.push_back(concat("the common TouchDesigner shader is off by ",
                               std::round(*bake.commonShaderError * 100) / 100,
                               " degrees in the fastest spin"));
    }
    return concat(bake.name, ": a rigid-body VAT", bake.madeBy.empty() ? "" : " from " + bake.madeBy, '\n',
                  asLines(lines, "  "), "  files:\n", asLines(bake.files, "    "));
}

} // namespace rv
