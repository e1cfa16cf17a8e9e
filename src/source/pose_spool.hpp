// Sets poses aside on disk, exactly, to be read back in any order.
#pragma once

#include "core/poses.hpp"
#include "formats/files.hpp"

namespace rv {

class PoseSpool {
public:
    explicit PoseSpool(const Path& folder) : file_(folder) {}

    std::size_t size() const { return size_; }

    /// All are of as many pieces, and are numbered in the order in which they are added.
    void add(const Poses& poses);
    /// Sets all but `poses.frame`.
    void read(std::size_t index, Poses& poses);

private:
    ScratchFile file_;
    std::size_t size_ = 0;
};

} // namespace rv
