#include "bake/write/textures.hpp"

#include "bake/write/snapshot_spool.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "engines/file_names.hpp"
#include "formats/image.hpp"
#include "vat/encode/growth.hpp"

namespace rv {
namespace {

PixelType pixelTypeOf(Format format) {
    if (encoding::isEightBit(format)) {
        return PixelType::byte;
    }
    return format == Format::exr16 ? PixelType::half : PixelType::float32;
}

/// One texture on its way to disk, padded to the right and below with zeros.
class TextureFile {
public:
    TextureFile(OutputFile& file, const encoding::Subject& subject, Format format)
        : layout_(subject.layout),
          image_(startImage(file, {layout_.imageWidth, layout_.imageHeight, pixelTypeOf(format),
                                   subject.settings.compression})) {
        padded_.fill(encoding::Column(layout_.imageWidth));
    }

    void writeFrame(const encoding::Texels& texels) {
        for (std::size_t row = 0; row < layout_.rowsPerFrame; ++row) {
            RowPlanes planes{};
            for (std::size_t channel = 0; channel < planes.size(); ++channel) {
                planes[channel] = &texels[channel][row * layout_.width];
                if (layout_.imageWidth > layout_.width) {
                    std::copy_n(planes[channel], layout_.width, padded_[channel].begin());
                    planes[channel] = padded_[channel].data();
                }
            }
            image_->writeRow(planes);
        }
    }

    void finish() {
        const encoding::Column zeros(layout_.imageWidth);
        for (std::uint32_t row = layout_.height(); row < layout_.imageHeight; ++row) {
            image_->writeRow({zeros.data(), zeros.data(), zeros.data(), zeros.data()});
        }
        image_->finish();
    }

private:
    const encoding::Layout& layout_;
    std::unique_ptr<ImageWriter> image_;
    encoding::Texels padded_;
};

encoding::Encoding packIntoFiles(const std::string& name, const encoding::Subject& subject, Format format,
                                 const encoding::SnapshotFeed& feed, StagedOutput& output) {
    const std::vector<encoding::Texture> textures = encoding::texturesOf(subject.settings, format);
    std::vector<TextureFile> files;
    files.reserve(textures.size());
    for (const encoding::Texture texture : textures) {
        files.emplace_back(output.create(texturePath(name, texture, format)), subject, format);
    }
    // Waking a thread costs more than writing a short frame.
    const std::size_t filesInTask = subject.layout.pieces < encoding::blockSize ? files.size() : 1;
    encoding::Encoding encoded = encoding::packFrames(subject, format, feed, [&](const auto& texels) {
        parallelFor(files.size(), filesInTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                files[i].writeFrame(*texels[static_cast<std::size_t>(textures[i])]);
            }
        });
    });
    for (TextureFile& file : files) {
        file.finish();
    }
    return encoded;
}

Format smallestFormatWithin(double tolerance, const encoding::Subject& subject,
                            const encoding::SnapshotFeed& feed) {
    double leastError = infinity;
    std::string best;
    for (const Format format : encoding::formatsToTry(subject.settings, subject.traits)) {
        const encoding::Encoding trial = encoding::packFrames(subject, format, feed, {});
        const double error = errorInEngine(trial);
        if (error <= tolerance) {
            return format;
        }
        if (error < leastError) {
            const encoding::Peak& worst = error > trial.error.value ? trial.importedError : trial.error;
            leastError = error;
            best = concat(lengthText(error), " with ", nameOf(format), ", for ",
                          describePiece(subject.model, worst.piece), " at frame ", worst.frame);
        }
    }
    const bool imported = subject.traits.importsTexturesAsHalf;
    throw Error(Fault::check,
                concat("output.tolerance is ", lengthText(tolerance), ", but the best error within reach",
                       imported ? concat(" after ", subject.traits.name, "'s 16-bit import") : "", " is ",
                       best, "; allow more, or keep the motion nearer the origin"));
}

} // namespace

encoding::SnapshotFeed liveFeed(const encoding::Subject& subject, encoding::SnapshotMaker& snapshots) {
    return [&](std::size_t /*take*/, std::uint32_t /*frame*/, const encoding::Snapshot& previous,
               encoding::Snapshot& snapshot) {
        snapshots.next(previous, snapshot);
        encoding::checkGrowth(subject, 1);
    };
}

encoding::SnapshotFeed spooledFeed(const encoding::Subject& subject, encoding::SnapshotMaker& snapshots,
                                   const Path& scratchFolder) {
    using encoding::Snapshot;
    const auto spool = std::make_shared<SnapshotSpool>(scratchFolder);
    std::vector<std::uint32_t> takeStarts;
    std::uint32_t added = 0;
    Snapshot previous(subject.layout.pieces), latest(subject.layout.pieces);
    for (const FrameRange take : subject.timeline.takes) {
        takeStarts.push_back(added);
        for (const std::uint32_t end = added + take.count() + (subject.settings.loop ? 1 : 0); added < end;
             ++added) {
            snapshots.next(previous, latest);
            encoding::checkGrowth(subject, encoding::maxGrowth);
            spool->add(latest);
            std::swap(previous, latest);
        }
    }
    return [spool, takeStarts](std::size_t take, std::uint32_t frame, const Snapshot& /*previous*/,
                               Snapshot& snapshot) { spool->read(takeStarts[take] + frame, snapshot); };
}

encoding::Encoding writeTextures(const std::string& name, const encoding::Subject& subject,
                                 const encoding::SnapshotFeed& feed, StagedOutput& output) {
    const Format format = subject.settings.format == Format::automatic
                              ? smallestFormatWithin(subject.settings.tolerance.value_or(0), subject, feed)
                              : subject.settings.format;
    return packIntoFiles(name, subject, format, feed, output);
}

std::uint64_t textureMemory(const encoding::Layout& layout, const OutputSettings& settings, Format format) {
    const std::uint64_t texelBytes = encoding::isEightBit(format) ? 4 : (format == Format::exr16 ? 8 : 16);
    return texelBytes * layout.imageWidth * layout.imageHeight *
           encoding::texturesOf(settings, format).size();
}

double errorInEngine(const encoding::Encoding& encoded) {
    return std::max(encoded.error.value, encoded.importedError.value);
}

} // namespace rv
