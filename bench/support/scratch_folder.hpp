// A folder that lasts as long as the object, one for each process.
#pragma once

#include "core/system.hpp"
#include "core/text.hpp"

#include <unistd.h>

namespace rv::bench {

class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(path_); }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const Path& path() const { return path_; }

private:
    Path path_ = std::filesystem::temp_directory_path() / concat("rigidvat_scratch_", getpid());
};

} // namespace rv::bench
