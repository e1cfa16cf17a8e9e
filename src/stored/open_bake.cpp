#include "stored/open_bake.hpp"

#include "core/limits.hpp"
#include "engines/engine.hpp"
#include "stored/mesh_pieces.hpp"
#include "stored/stated_parameters.hpp"
#include "vat/decode/inference.hpp"

#include <algorithm>

namespace rv {
namespace {

using decode::Axes;

[[noreturn]] void refuseBake(const BakeFiles& files, const std::string& problem) {
    throw Error(Fault::input, concat(files.folder / toPath(files.name), ": ", problem));
}

/// Takes what `source` states, and refuses it where it contradicts what is known.
void mergeStated(StatedParameters& known, const StatedParameters& source, const Path& file) {
    const auto merge = [&](auto& value, const auto& stated, std::string_view what) {
        if (value && stated && *value != *stated) {
            throw Error(Fault::input, concat(file, " disagrees with the bake's other files about ", what,
                                             "; bake it again"));
        }
        value = value ? value : stated;
    };
    merge(known.axes, source.axes, "the axes");
    merge(known.frames, source.frames, "the frame count");
    if (!source.clips.empty() && !known.clips.empty() && source.clips != known.clips) {
        throw Error(Fault::input,
                    concat(file, " disagrees with the bake's other files about the clips; bake it again"));
    }
    known.takes = known.takes.empty() ? source.takes : known.takes;
    known.clips = known.clips.empty() ? source.clips : known.clips;
    known.fps = known.fps ? known.fps : source.fps;
    known.bounds = source.bounds ? source.bounds : known.bounds;
}

StatedParameters gatherStated(const OpenBake& bake, const OpenOptions& options) {
    const BakeFiles& files = bake.files;
    StatedParameters stated;
    if (bake.manifest) {
        const Playback& playback = bake.manifest->playback;
        stated = {engineOf(playback.target).decodeAxes,
                  std::nullopt,
                  playback.frames,
                  playback.fps,
                  playback.takes,
                  playback.clips};
    }
    if (!files.data.empty()) {
        mergeStated(stated, parseLabsData(readFile(files.data, limits::jsonBytes), files.data), files.data);
    }
    if (!files.material.empty()) {
        const std::string text = readFile(files.material, limits::jsonBytes);
        mergeStated(stated, parseUnityMaterial(text, files.material), files.material);
    }
    if (!bake.manifest) {
        stated.axes = options.target ? engineOf(*options.target).decodeAxes : stated.axes;
        if (options.frames && options.frames != stated.frames) {
            stated.takes.clear(); // They divide another count of frames.
            stated.clips.clear();
        }
        stated.frames = options.frames ? options.frames : stated.frames;
        stated.fps = options.fps ? options.fps : stated.fps;
    }
    return stated;
}

/// Our own bakes are read exactly as their engine reads them. Another tool's are read as they were meant.
void readBounds(OpenBake& bake) {
    decode::Animation& animation = bake.animation;
    if (!animation.bounds) {
        if (bake.textureFormat.type == PixelType::byte) {
            refuseBake(bake.files,
                       "8-bit positions are fractions of the bounds; put the mesh or the data JSON "
                       "beside the textures");
        }
        return;
    }
    animation.numbers = decode::readBoundsNumbers(*animation.bounds, animation.axes);
    if (!bake.manifest && animation.axes == Axes::unity) {
        decode::BoundsNumbers meant = decode::readBoundsNumbers(*animation.bounds, Axes::source);
        // Some tools store the complement, to suit Unity. Padding always leaves more than half in use.
        meant.activeHeight = meant.activeHeight < 0.5F ? animation.numbers.activeHeight : meant.activeHeight;
        if (meant.hdr != animation.numbers.hdr || meant.activeHeight != animation.numbers.activeHeight) {
            bake.notes.emplace_back("Unity's shader graph would misread the numbers that these bounds carry");
        }
        animation.numbers = meant;
    }
}

std::uint32_t activeTexels(std::uint32_t side, float share) {
    return share > 0 ? static_cast<std::uint32_t>(std::lround(static_cast<float>(side) * share)) : 0;
}

void countFrames(OpenBake& bake, std::optional<std::uint32_t> stated) {
    decode::Animation& animation = bake.animation;
    const std::uint32_t height = activeTexels(animation.textures.height, animation.numbers.activeHeight);
    std::uint32_t& rows = animation.numbers.rowsPerFrame;
    if (stated && *stated > 0 && (!animation.bounds || rows == 0)) {
        rows = height / *stated;
    } else if (!animation.bounds) {
        rows = decode::guessRowsPerFrame(animation.textures);
        bake.notes.push_back(
            concat("no file states the frame count, so it was inferred from the textures as ", height / rows,
                   "; --frames sets it"));
    }
    animation.frames = stated.value_or(rows == 0 ? 0 : height / rows);
    if (animation.frames == 0 && !stated) {
        refuseBake(bake.files, "the bounds hold no row count, so the frame count is unknown; give --frames");
    }
    if (rows == 0 || height == 0 || std::uint64_t{animation.frames} * rows != height) {
        refuseBake(bake.files,
                   concat(countText(animation.frames, "frame"), " of ", countText(rows, "row"),
                          " cannot fill textures with ", countText(height, "row"),
                          " of data; the frame count is wrong, or the files are of different bakes"));
    }
}

void listPieces(OpenBake& bake) {
    decode::Animation& animation = bake.animation;
    const std::uint32_t rows = animation.numbers.rowsPerFrame;
    const std::uint32_t width = activeTexels(animation.textures.width, animation.numbers.activeWidth);
    const std::uint64_t texels = std::uint64_t{width} * rows;
    if (texels == 0 || texels > limits::pieces + width) {
        refuseBake(bake.files,
                   concat("a frame has ", texels, " texels; it must have from 1 to ", limits::pieces));
    }
    if (!bake.mesh) {
        animation.lookups = decode::lookupsOfEveryTexel(width, rows * animation.frames, rows);
    }
    const float span = animation.lookups.front().v - animation.lookups.back().v;
    if (bake.pieceCount() > texels || span * static_cast<float>(animation.frames) > 1) {
        refuseBake(bake.files, concat("the mesh's ", countText(bake.pieceCount(), "piece"),
                                      " do not lie within one frame of the textures, which has ", width,
                                      " x ", rows, " texels; the files are of different bakes"));
    }
}

void layOutBake(OpenBake& bake, Axes axes, std::optional<std::uint32_t> frames) {
    bake.animation.axes = axes;
    readBounds(bake);
    countFrames(bake, frames);
    listPieces(bake);
}

/// Frame 0 is the rest mesh, but only in the right axes.
Axes guessAxes(OpenBake& bake, std::optional<std::uint32_t> frames) {
    const Warnings notes = bake.notes;
    Axes best = Axes::source;
    double nearest = infinity;
    for (const Axes axes : {Axes::source, Axes::unity, Axes::unreal, Axes::zUp}) {
        try {
            layOutBake(bake, axes, frames);
        } catch (const Error&) {
            continue; // In the wrong unit the bounds hold nonsense. If no unit suits, the caller is told why.
        }
        std::vector<Vec3f> pivots(bake.pieceCount());
        for (std::size_t i = 0; i < bake.pieceOfVertex.size(); ++i) {
            if (bake.pieceOfVertex[i] != OpenBake::noPiece) {
                pivots[bake.pieceOfVertex[i]] = bake.pivot(i);
            }
        }
        if (const double distance = decode::distanceFromRest(bake.animation, pivots);
            distance < nearest / 2) {
            best = axes;
            nearest = distance;
        }
    }
    bake.notes = notes;
    bake.notes.emplace_back(
        "no file states the axes, so they were inferred from frame 0; --target sets them");
    return best;
}

void refuseUnlikeManifest(OpenBake& bake) {
    const Playback& playback = bake.manifest->playback;
    const decode::Textures& textures = bake.animation.textures;
    if (textures.width != playback.textureWidth || textures.height != playback.textureHeight) {
        refuseBake(bake.files, concat("the textures are ", textures.width, " x ", textures.height,
                                      " where the manifest says ", playback.textureWidth, " x ",
                                      playback.textureHeight, "; bake it again"));
    }
    if (bake.pieceCount() != playback.pieces) {
        refuseBake(bake.files, concat("the mesh has ", countText(bake.pieceCount(), "piece"),
                                      " where the manifest says ", playback.pieces, "; bake it again"));
    }
    bake.animation.smoothTrajectories = playback.smoothTrajectories;
    bake.animation.loop = playback.loop;
}

Vec3f positionInFile(const OpenBake& bake, std::size_t vertex) {
    return bake.mesh->mesh.positions[vertex].as<float>();
}

} // namespace

Vec3f OpenBake::restPosition(std::size_t vertex) const {
    return positionInFile(*this, vertex) / decode::unitsPerMetre(animation.axes);
}

Vec3f OpenBake::pivot(std::size_t vertex, bool halfUvs) const {
    const auto imported = [&](std::size_t set) {
        Uv uv = mesh->uvSets[set][vertex];
        uv.v = mesh->vPointsDown ? uv.v : 1 - uv.v;
        return halfUvs ? Uv{decode::roundToHalf(uv.u), decode::roundToHalf(uv.v)} : uv;
    };
    return decode::readPivot(imported(2), imported(3), animation.axes);
}

Vec3f OpenBake::offset(std::size_t vertex, bool halfUvs) const {
    const float units = decode::unitsPerMetre(animation.axes);
    return (positionInFile(*this, vertex) - pivot(vertex, halfUvs) * units) / units;
}

std::string OpenBake::pieceName(std::size_t piece) const {
    return manifest && piece < manifest->pieceNames.size() ? manifest->pieceNames[piece] : std::string();
}

std::string OpenBake::clipName(double frame) const {
    const auto holds = [frame](const NamedRange& clip) {
        return clip.frames.first <= frame && frame <= clip.frames.last;
    };
    const auto found = std::find_if(clips.begin(), clips.end(), holds);
    return found == clips.end() ? std::string() : found->name;
}

decode::Textures openTextures(const BakeFiles& files) {
    if (files.position.empty() || files.rotation.empty()) {
        refuseBake(files, concat("there is no ", files.name, files.position.empty() ? "_pos" : "_rot",
                                 " texture; a rigid-body VAT has both a pos and a rot texture"));
    }
    decode::Textures textures;
    const auto open = [&](const Path& file) -> decode::RowReader {
        if (file.empty()) {
            return {};
        }
        const std::shared_ptr<ImageReader> reader = openImage(file);
        const ImageFormat format = reader->format();
        if (textures.width == 0) {
            textures.width = format.width;
            textures.height = format.height;
        } else if (format.width != textures.width || format.height != textures.height) {
            throw Error(Fault::input, concat(file, " is ", format.width, " x ", format.height, " but ",
                                             files.position, " is ", textures.width, " x ", textures.height,
                                             "; the textures of one bake have one size"));
        }
        return [reader](std::uint32_t first, std::uint32_t count, float* rgba) {
            reader->readRows(first, count, rgba);
        };
    };
    textures.position = open(files.position);
    textures.rotation = open(files.rotation);
    textures.color = open(files.color);
    textures.positionLow = open(files.positionLow);
    return textures;
}

OpenBake openBake(const BakeFiles& files, std::optional<Manifest> manifest, const OpenOptions& options) {
    OpenBake bake{files, std::move(manifest)};
    if (bake.manifest) {
        addListedFiles(*bake.manifest, bake.files);
    }
    bake.animation.textures = openTextures(bake.files);
    bake.textureFormat = openImage(bake.files.position)->format();
    const StatedParameters stated = gatherStated(bake, options);
    if (!bake.files.mesh.empty()) {
        bake.mesh = readRawMesh(bake.files.mesh);
        findMeshPieces(bake);
    } else if (bake.manifest) {
        refuseBake(files, "the manifest lists no mesh; bake it again");
    }
    // Unity takes its bounds from the material; the others take them from the mesh.
    if (stated.bounds && (!bake.mesh || (stated.axes == Axes::unity && !bake.files.material.empty()))) {
        bake.animation.bounds = stated.bounds;
    }
    bake.animation.takes = stated.takes;
    bake.clips = stated.clips;
    bake.fpsKnown = stated.fps.has_value();
    bake.animation.fps = stated.fps.value_or(bake.animation.fps);
    const bool guess = !stated.axes && bake.mesh;
    layOutBake(bake, guess ? guessAxes(bake, stated.frames) : stated.axes.value_or(Axes::source),
               stated.frames);
    if (bake.manifest) {
        refuseUnlikeManifest(bake);
    }
    return bake;
}

OpenBake openBake(const BakeFiles& files, const OpenOptions& options) {
    return openBake(
        files, files.manifest.empty() ? std::nullopt : std::optional(readManifest(files.manifest)), options);
}

OpenBake openBake(const Path& path, const OpenOptions& options) {
    return openBake(locateBake(path), options);
}

} // namespace rv
