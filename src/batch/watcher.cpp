#include "batch/watcher.hpp"

#include "core/system.hpp"

#include <thread>

namespace rv {
namespace {

constexpr std::chrono::milliseconds pollInterval{100};

/// A missing file has a stamp too, so that its return is a change.
auto fileStamp(const Path& file) {
    std::error_code missing;
    return std::pair{std::filesystem::last_write_time(file, missing),
                     std::filesystem::file_size(file, missing)};
}

} // namespace

Watcher::Watcher(const BatchRequest& request) : request_(request) {
    for (const Path& scene : findScenes(request)) {
        watch(scene);
    }
}

void Watcher::waitForChange(std::span<const JobOutcome> lastRun) {
    foldersOfFailures_.clear();
    for (const JobOutcome& outcome : lastRun) {
        if (!outcome.manifest) {
            foldersOfFailures_.insert(outcome.source.parent_path() / ".");
            continue;
        }
        for (const Path& input : inputPaths(outcome.manifest->provenance, outcome.source)) {
            watch(input);
        }
    }
    watchFoldersOfFailures();
    // Editors save in several steps, so wait for the first change and then for quiet.
    for (const bool changing : {false, true}) {
        do {
            std::this_thread::sleep_for(pollInterval);
            os::stopIfInterrupted();
        } while (poll() == changing);
    }
}

void Watcher::watch(const Path& file) {
    stamps_.try_emplace(file, fileStamp(file));
}

/// A scene that failed has not told us what it reads; the fault most likely lies beside it, or is yet to.
void Watcher::watchFoldersOfFailures() {
    std::error_code unknown;
    for (const Path& folder : foldersOfFailures_) {
        for (const auto& entry : std::filesystem::directory_iterator(folder, unknown)) {
            const std::string type = lowerCase(toText(entry.path().extension())) + ' ';
            if (type != " " && std::string_view(".json .obj .stl .ply .glb .gltf .fbx .csv ").find(type) !=
                                   std::string_view::npos) {
                watch(entry.path());
            }
        }
    }
}

bool Watcher::poll() {
    const std::size_t known = stamps_.size();
    try {
        for (const Path& scene : findScenes(request_)) {
            watch(scene);
        }
    } catch (const Error&) {
        return false; // A folder that is empty for a moment, as during a checkout.
    }
    watchFoldersOfFailures();
    bool changed = stamps_.size() != known;
    for (auto& [file, stamp] : stamps_) {
        const Stamp now = fileStamp(file);
        changed = changed || now != stamp;
        stamp = now;
    }
    return changed;
}

} // namespace rv
