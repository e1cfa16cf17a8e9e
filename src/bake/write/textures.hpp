// Runs a motion to its end and writes the textures: as the frames come where the format allows it, and
// otherwise from snapshots that were set aside on disk.
#pragma once

#include "formats/staged_output.hpp"
#include "vat/encode/packer.hpp"

namespace rv {

/// Makes each snapshot as it is asked for, so only once and in order.
encoding::SnapshotFeed liveFeed(const encoding::Subject& subject, encoding::SnapshotMaker& snapshots);

/// Runs the motion to its end, and gives any of its snapshots from then on.
encoding::SnapshotFeed spooledFeed(const encoding::Subject& subject, encoding::SnapshotMaker& snapshots,
                                   const Path& scratchFolder);

/// The format `auto` needs a spooled feed.
encoding::Encoding writeTextures(const std::string& name, const encoding::Subject& subject,
                                 const encoding::SnapshotFeed& feed, StagedOutput& output);

/// On the GPU, as stored.
std::uint64_t textureMemory(const encoding::Layout& layout, const OutputSettings& settings, Format format);

/// m. The error that a tolerance is held against: after a 16-bit import too, where the engine makes one.
double errorInEngine(const encoding::Encoding& encoded);

} // namespace rv
