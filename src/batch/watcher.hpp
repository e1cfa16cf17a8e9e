// Notices when a batch's scenes or models are saved. It polls, which works on every system and network share.
#pragma once

#include "batch/run.hpp"

#include <map>
#include <set>
#include <span>

namespace rv {

class Watcher {
public:
    /// Make it before the first run, so that a save during that run counts. `request` must outlive it.
    explicit Watcher(const BatchRequest& request);

    /// Takes on what the run read, and returns once something has changed and then been left alone a moment.
    void waitForChange(std::span<const JobOutcome> lastRun);

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    void watch(const Path& file);
    void watchFoldersOfFailures();
    bool poll();

    const BatchRequest& request_;
    std::map<Path, Stamp> stamps_;
    std::set<Path> foldersOfFailures_;
};

} // namespace rv
