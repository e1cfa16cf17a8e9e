#include "bake/write/write_vat.hpp"

#include "bake/write/extra_meshes.hpp"
#include "bake/write/images.hpp"
#include "bake/write/joined_events.hpp"
#include "bake/write/labs_data.hpp"
#include "bake/write/meshes.hpp"
#include "bake/write/textures.hpp"
#include "core/limits.hpp"
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "vat/encode/growth.hpp"
#include "vat/encode/review.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rv {
namespace {

std::uint64_t sumOfCounts(std::span<const std::uint64_t> counts) {
    return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

/// Copies share a shape in the model, but each has triangles of its own in the mesh that is written.
std::vector<std::uint64_t> trianglesOfBodies(const Model& model) {
    std::vector<std::uint64_t> ofBody;
    for (const Piece& piece : std::span(model.pieces).first(model.bakedCount)) {
        ofBody.resize(std::max<std::size_t>(ofBody.size(), piece.body + 1));
        ofBody[piece.body] += model.shapes[piece.shape].drawn().triangles.size();
    }
    return ofBody;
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
    playback.insideUv = insideUvSetOf(subject.model, subject.settings);
    playback.clips = subject.timeline.clips;
    if (subject.timeline.takes.size() > 1) {
        playback.takes = subject.timeline.takes;
    }
    written.triangles = sumOfCounts(trianglesOfBodies(subject.model));
    written.textureBytes = textureMemory(subject.layout, subject.settings, playback.format);
    written.errorBound = encoded.error.value;
    written.importedErrorBound = encoded.importedError.value;
    return written;
}

std::optional<Trimming> describeTrimming(const encoding::Subject& subject, Format format,
                                         std::uint32_t allFrames, std::uint32_t keptFrames) {
    if (keptFrames == allFrames) {
        return std::nullopt;
    }
    const auto bytesFor = [&](std::uint32_t frames) {
        return textureMemory(
            encoding::planLayout(subject.layout.pieces, frames, subject.settings, subject.traits),
            subject.settings, format);
    };
    const std::uint64_t all = bytesFor(allFrames);
    return Trimming{subject.settings.trim, allFrames - keptFrames, all - std::min(all, bytesFor(keptFrames))};
}

encoding::Layout layoutOf(const Takes& takes, const Timeline& timeline, const OutputSettings& settings) {
    try {
        return encoding::planLayout(takes.first().bakedCount, timeline.frames(), settings,
                                    traitsOf(settings.target));
    } catch (const Error& error) {
        const std::size_t variants = takes.models.size();
        throw Error(error.fault(), concat(variants > 1 ? withMerged(variants) : "", error.what()));
    }
}

} // namespace

void checkBakedTriangles(std::span<const std::uint64_t> ofBody) {
    if (const std::uint64_t total = sumOfCounts(ofBody); total > limits::triangles) {
        const auto most = std::max_element(ofBody.begin(), ofBody.end()) - ofBody.begin();
        throw Error(Fault::input,
                    concat("bodies[", most, "] with its copies brings the bake to at least ", total,
                           " triangles; the limit is ", limits::triangles,
                           R"(: use fewer copies or shards, fewer "segments" or a simpler mesh)"));
    }
}

void checkOutput(const Takes& takes, const OutputSettings& settings) {
    const encoding::TargetTraits& traits = traitsOf(settings.target);
    encoding::checkSettings(settings, traits);
    layoutOf(takes, takes.timeline, settings);
    checkBakedTriangles(trianglesOfBodies(takes.first()));
    encoding::checkPlannedGrowth(takes.first(), traits);
}

WrittenVat writeVat(const std::string& name, const Takes& takes, const OutputSettings& settings,
                    PoseSource& motion, std::span<const History> histories, StagedOutput& output,
                    Warnings& warnings) {
    checkOutput(takes, settings);
    const Engine& engine = engineOf(settings.target);
    Timeline timeline = takes.timeline;
    encoding::Layout layout = layoutOf(takes, timeline, settings);
    Warnings ofImages;
    const MaterialLibrary library = writeImages(name, takes.first(), output, ofImages);
    ExtraMeshes extras(name, takes, settings, library, motion, output);
    Openings openings(takes, settings.loop, extras);
    encoding::SnapshotMaker snapshots(takes, settings, openings);
    const encoding::Subject subject{takes.first(), settings,         engine.traits,        layout,
                                    timeline,      snapshots.rest(), snapshots.extremes(), histories};

    encoding::SnapshotFeed feed = encoding::needsWholeBake(takes, settings, engine.traits)
                                      ? spooledFeed(subject, snapshots, output.stagingFolder())
                                      : liveFeed(subject, snapshots);
    if (settings.trim) {
        timeline = snapshots.trimmedTimeline();
        snapshots.renumberFor(timeline);
        layout = layoutOf(takes, timeline, settings);
    }
    const encoding::Encoding encoded = writeTextures(name, subject, std::exchange(feed, {}), output);
    motion.close(); // Or the solver's memory and that of writing the meshes would add up.
    encoding::review(subject, encoded, warnings);
    if (engine.review != nullptr) {
        engine.review(subject, encoded, warnings);
    }
    warnOfMissedTolerance(subject, encoded, warnings);
    warnings.insert(warnings.end(), ofImages.begin(), ofImages.end());
    warnings.insert(warnings.end(), extras.warnings().begin(), extras.warnings().end());

    openings.finish(timeline, histories);
    writeVatMeshes(name, subject, encoded, library, openings, output);
    const std::string data = dataFileText(name, subject, encoded);
    output.create(dataPath(name)).write(data);
    engine.writeFiles({name, subject, encoded, library, data}, output, warnings);
    if (settings.events) {
        output.create(concat("data/", name, "_events.json"))
            .write(joinedEventsText(takes, timeline, histories));
    }
    WrittenVat written = describeWritten(subject, encoded);
    written.trimming = describeTrimming(subject, encoded.format(), takes.timeline.frames(),
                                        snapshots.trimmedTimeline().frames());
    return written;
}

} // namespace rv
