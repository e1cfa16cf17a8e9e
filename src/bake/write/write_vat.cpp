#include "bake/write/write_vat.hpp"

#include "bake/write/events_file.hpp"
#include "bake/write/extra_meshes.hpp"
#include "bake/write/images.hpp"
#include "bake/write/labs_data.hpp"
#include "bake/write/meshes.hpp"
#include "bake/write/textures.hpp"
#include "core/limits.hpp"
#include "engines/engine.hpp"
#include "vat/encode/growth.hpp"
#include "vat/encode/review.hpp"

#include <algorithm>
#include <map>

namespace rv {
namespace {

/// Copies share a shape in the model, but each has triangles of its own in the mesh that is written.
std::uint64_t bakedTriangles(const Model& model) {
    std::uint64_t triangles = 0;
    for (const Piece& piece : std::span(model.pieces).first(model.bakedCount)) {
        triangles += model.shapes[piece.shape].mesh.triangles.size();
    }
    return triangles;
}

void checkBakedTriangles(const Model& model) {
    const std::uint64_t total = bakedTriangles(model);
    if (total <= limits::triangles) {
        return;
    }
    std::map<std::uint32_t, std::uint64_t> ofBody;
    for (const Piece& piece : std::span(model.pieces).first(model.bakedCount)) {
        ofBody[piece.body] += model.shapes[piece.shape].mesh.triangles.size();
    }
    const auto most = std::max_element(ofBody.begin(), ofBody.end(),
                                       [](const auto& a, const auto& b) { return a.second < b.second; });
    throw Error(Fault::input, concat("bodies[", most->first, "] with its copies brings the bake to ", total,
                                     " triangles; the limit is ", limits::triangles,
                                     R"(: use fewer copies or shards, fewer "segments" or a simpler mesh)"));
}

void warnOfMissedTolerance(const encoding::Subject& subject, const encoding::Encoding& encoded,
                           Warnings& warnings) {
    const double error = errorInEngine(encoded), tolerance = subject.settings.tolerance.value_or(infinity);
    if (error > tolerance) {
        warnings.push_back(concat("output.tolerance is ", lengthText(tolerance), ", but ",
                                  nameOf(encoded.format()), " is up to ", lengthText(error), " out",
                                  encoded.error.value > tolerance ? "" : " after a 16-bit import",
                                  "; set output.format to \"auto\" to have a format chosen that meets it"));
    }
}

WrittenVat describeWritten(const encoding::Subject& subject, const encoding::Encoding& encoded) {
    WrittenVat written;
    Playback& playback = written.playback;
    playback.target = subject.settings.target;
    playback.format = encoded.format();
    playback.pieces = subject.layout.pieces;
    playback.frames = subject.layout.frames;
    playback.startFrame = subject.model.timing.startFrame;
    playback.fps = subject.model.timing.fps;
    playback.textureWidth = subject.layout.imageWidth;
    playback.textureHeight = subject.layout.imageHeight;
    playback.smoothTrajectories = subject.settings.smoothTrajectories;
    playback.loop = subject.settings.loop;
    playback.fullPrecisionUvs =
        encoding::needsFullPrecisionUvs(subject.layout, subject.settings, subject.traits);
    written.triangles = bakedTriangles(subject.model);
    written.textureBytes = textureMemory(subject, playback.format);
    written.errorBound = encoded.error.value;
    written.importedErrorBound = encoded.importedError.value;
    return written;
}

} // namespace

void checkOutput(const Model& model, const OutputSettings& settings) {
    const encoding::TargetTraits& traits = traitsOf(settings.target);
    encoding::checkSettings(settings, traits);
    encoding::planLayout(model.bakedCount, model.timing.frames, settings, traits);
    checkBakedTriangles(model);
    encoding::checkPlannedGrowth(model, traits);
}

WrittenVat writeVat(const std::string& name, const Model& model, const OutputSettings& settings,
                    PoseSource& motion, const History& history, StagedOutput& output, Warnings& warnings) {
    checkOutput(model, settings);
    const Engine& engine = engineOf(settings.target);
    const encoding::Layout layout =
        encoding::planLayout(model.bakedCount, model.timing.frames, settings, engine.traits);
    ExtraMeshes extras(model, settings, motion, output);
    encoding::SnapshotMaker snapshots(model, extras, settings.spareTexture);
    const encoding::Subject subject{
        model, settings, engine.traits, layout, snapshots.rest(), snapshots.extremes(), history};

    const encoding::Encoding encoded = writeTextures(name, subject, snapshots, output);
    encoding::review(subject, encoded, warnings);
    if (engine.review != nullptr) {
        engine.review(subject, encoded, warnings);
    }
    warnOfMissedTolerance(subject, encoded, warnings);

    const MaterialLibrary library = writeImages(name, model, output, warnings);
    writeVatMeshes(name, subject, encoded, library, output);
    output.create(concat("data/", name, "_data.json")).write(dataFileText(name, subject, encoded));
    if (engine.writeFiles != nullptr) {
        engine.writeFiles(name, subject, encoded, output);
    }
    extras.write(name, library, warnings);
    if (settings.events) {
        output.create(concat("data/", name, "_events.json")).write(eventsFileText(model, history));
    }
    return describeWritten(subject, encoded);
}

} // namespace rv
