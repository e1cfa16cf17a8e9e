// Keeps the snapshots of a whole bake on disk, for encodings that need a second pass.
#pragma once

#include "formats/files.hpp"
#include "vat/encode/snapshots.hpp"

namespace rv {

class SnapshotSpool {
public:
    explicit SnapshotSpool(const Path& folder) : file_(folder) {}

    /// Frames are numbered in the order in which they are added.
    void add(encoding::Snapshot& snapshot);
    /// `snapshot` must have been made for as many pieces.
    void read(std::uint32_t frame, encoding::Snapshot& snapshot);

private:
    struct Entry {
        std::uint64_t columnsAt, colorsAt;
    };

    ScratchFile file_;
    std::vector<Entry> entries_;
    /// The colours last added or read. Frames that share them share their place in the file.
    std::shared_ptr<const std::vector<Color>> colors_;
    std::uint64_t colorsAt_ = 0;
};

} // namespace rv
