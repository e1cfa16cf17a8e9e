#include "formats/animated_glb.hpp"

#include "formats/distinct.hpp"
#include "formats/export/glb_output.hpp"

namespace rv {
namespace {

struct NodeChannel {
    const char* path;
    int width;
    std::size_t firstWord; ///< In a key.
};

constexpr std::array<NodeChannel, 3> nodeChannels{
    {{"translation", 3, 0}, {"rotation", 4, 3}, {"scale", 3, 7}}};
constexpr std::size_t keyWords = 10;
constexpr std::size_t keyBatchBytes = 32 << 20; ///< Of keys held at once, to reorder them piece by piece.

/// A part for each distinct pair of mesh and colour, and each piece's index among them.
std::pair<std::vector<MeshPart>, std::vector<std::uint32_t>>
distinctLooks(std::span<const AnimatedPiece> pieces) {
    struct Look {
        const Mesh* mesh;
        Color color;
    };
    Distinct<Look> looks;
    std::vector<std::uint32_t> ofPiece;
    for (const AnimatedPiece& piece : pieces) {
        ofPiece.push_back(looks.add({piece.mesh, piece.color}));
    }
    std::vector<MeshPart> parts;
    for (const Look& look : looks.values()) {
        parts.push_back({.mesh = look.mesh, .tint = look.color});
    }
    return {std::move(parts), std::move(ofPiece)};
}

std::size_t addKeyTimes(GlbOutput& glb, std::size_t frames, double fps) {
    std::vector<float> times(frames);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        times[frame] = static_cast<float>(frame / fps);
    }
    const std::size_t bytes = frames * sizeof(float);
    const std::size_t view =
        glb.addView(bytes, {}, [times, bytes](OutputFile& file) { file.write(times.data(), bytes); });
    return glb.addAccessor(view, 0, GlbOutput::Component::real, 1, frames,
                           concat(R"(,"min":[0],"max":)", jsonFloats({times.back()})));
}

} // namespace

AnimatedGlbWriter::AnimatedGlbWriter(std::vector<AnimatedPiece> pieces, double fps, const Path& scratchFolder)
    : pieces_(std::move(pieces)), fps_(fps), scratch_(scratchFolder), latest_(pieces_.size()),
      changes_(pieces_.size()) {}

void AnimatedGlbWriter::add(const Poses& poses) {
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        Key key{poses.position[i].as<float>(), poses.orientation[i].as<float>(),
                (pieces_[i].stretch * poses.scale[i]).as<float>()};
        const Key& before = latest_[i];
        // Some players blend without looking for the short way round.
        if (dot(key.orientation, before.orientation) < 0) {
            key.orientation = -key.orientation;
        }
        if (frames_ > 0) {
            changes_[i][0] |= key.position != before.position;
            changes_[i][1] |= key.orientation != before.orientation;
            changes_[i][2] |= key.scale != before.scale;
        }
        latest_[i] = key;
    }
    if (frames_++ == 0) {
        first_ = latest_;
    }
    scratch_.append(latest_.data(), latest_.size() * sizeof(Key));
}

void AnimatedGlbWriter::writeKeys(OutputFile& file) {
    static_assert(sizeof(Key) == keyWords * sizeof(float));
    const std::size_t batch = std::max<std::size_t>(1, keyBatchBytes / (frames_ * sizeof(Key)));
    std::vector<float> keys;
    ValueStream<float> stream(file);
    for (std::size_t first = 0; first < pieces_.size(); first += batch) {
        const std::size_t count = std::min(batch, pieces_.size() - first);
        keys.resize(frames_ * count * keyWords);
        for (std::size_t frame = 0; frame < frames_; ++frame) {
            scratch_.read((frame * pieces_.size() + first) * sizeof(Key), &keys[frame * count * keyWords],
                          count * sizeof(Key));
        }
        for (std::size_t piece = 0; piece < count; ++piece) {
            for (std::size_t c = 0; c < nodeChannels.size(); ++c) {
                const NodeChannel& channel = nodeChannels[c];
                for (std::size_t frame = 0; changes_[first + piece][c] && frame < frames_; ++frame) {
                    std::copy_n(&keys[(frame * count + piece) * keyWords + channel.firstWord], channel.width,
                                stream.take(channel.width));
                }
            }
        }
    }
    stream.flush();
}

void AnimatedGlbWriter::finish(OutputFile& file, const std::string& name, const MaterialLibrary* library) {
    GlbOutput glb(library);
    const auto [parts, partOfPiece] = distinctLooks(pieces_);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        glb.addMesh(concat("shape_", i), std::span(&parts[i], 1), UvSets::surface);
    }
    std::uint64_t keyBytes = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const auto [p, q, s] = first_[i];
        glb.addNode(concat(R"({"name":)",
                           jsonString(pieces_[i].name.empty() ? concat("piece_", i) : pieces_[i].name),
                           R"(,"mesh":)", partOfPiece[i], R"(,"translation":)", jsonFloats({p.x, p.y, p.z}),
                           R"(,"rotation":)", jsonFloats({q.x, q.y, q.z, q.w}), R"(,"scale":)",
                           jsonFloats({s.x, s.y, s.z}), '}'));
        for (std::size_t c = 0; c < nodeChannels.size(); ++c) {
            keyBytes += changes_[i][c] ? frames_ * nodeChannels[c].width * sizeof(float) : 0;
        }
    }
    glb.write(file, keyBytes == 0 ? "" : addClip(glb, name, keyBytes));
}

std::string AnimatedGlbWriter::addClip(GlbOutput& glb, const std::string& name, std::uint64_t keyBytes) {
    const std::size_t times = addKeyTimes(glb, frames_, fps_);
    const std::size_t view = glb.addView(keyBytes, {}, [this](OutputFile& file) { writeKeys(file); });
    JsonList samplers, channels;
    std::uint64_t offset = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        for (std::size_t c = 0; c < nodeChannels.size(); ++c) {
            if (!changes_[i][c]) {
                continue;
            }
            const NodeChannel& channel = nodeChannels[c];
            const std::size_t keys =
                glb.addAccessor(view, offset, GlbOutput::Component::real, channel.width, frames_);
            const std::size_t sampler =
                samplers.add(concat(R"({"input":)", times, R"(,"output":)", keys, '}'));
            channels.add(concat(R"({"sampler":)", sampler, R"(,"target":{"node":)", i, R"(,"path":")",
                                channel.path, R"("}})"));
            offset += frames_ * channel.width * sizeof(float);
        }
    }
    return concat(R"(,"animations":[{"name":)", jsonString(name), R"(,"samplers":)", samplers.text(),
                  R"(,"channels":)", channels.text(), "}]");
}

} // namespace rv
