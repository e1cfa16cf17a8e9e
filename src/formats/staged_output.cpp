#include "formats/staged_output.hpp"

#include "core/error.hpp"
#include "core/system.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <random>

namespace rv {
namespace {

void checkWritten(const std::error_code& reason, const Path& path) {
    if (reason) {
        throw Error(Fault::resource, concat("cannot write ", path, ": ", reason.message()));
    }
}

void makeFolderOf(const Path& file) {
    if (file.has_parent_path()) {
        const Uninterrupted step;
        std::error_code reason;
        std::filesystem::create_directories(file.parent_path(), reason);
        checkWritten(reason, file.parent_path());
    }
}

void refuseIfInUse(const Path& file) {
    if (const std::string obstacle = os::obstacleToReplacing(file); !obstacle.empty()) {
        throw Error(Fault::resource, concat("cannot replace ", file, ": ", obstacle));
    }
}

/// Fails now if a rename to `file` is bound to.
void checkDestination(const Path& file) {
    if (std::error_code unknown; std::filesystem::is_directory(file, unknown)) {
        checkWritten(std::make_error_code(std::errc::is_a_directory), file);
    }
    refuseIfInUse(file);
}

void renameIntoPlace(const Path& from, const Path& to) {
    const Uninterrupted step;
    checkWritten(os::replaceFile(from, to), to);
}

std::unique_ptr<OutputFile> createHiddenFile(const Path& file, const Path& shownAs) {
    const Uninterrupted step;
    makeFolderOf(file);
    return std::make_unique<OutputFile>(file, shownAs);
}

Path lockFileOf(const Path& folder, const std::string& name) {
    return folder / toPath("." + name + ".lock");
}

TidyUp removedAtExit(const Path& path) {
    return TidyUp([path] { os::removeTree(path); });
}

/// Notes which folders on the way to one do not exist yet, and removes those that end up empty.
TidyUp removedIfLeftEmpty(Path folder) {
    std::vector<Path> missing;
    for (std::error_code unknown; folder.has_relative_path() &&
                                  !std::filesystem::exists(std::filesystem::symlink_status(folder, unknown));
         folder = folder.parent_path()) {
        missing.push_back(folder);
    }
    return TidyUp([missing] {
        for (const Path& each : missing) {
            if (std::error_code notEmpty; std::filesystem::is_directory(each, notEmpty)) {
                std::filesystem::remove(each, notEmpty);
            }
        }
    });
}

} // namespace

// The members undo their work in reverse order: files close, staging goes, the lock drops, new folders go.
struct StagedOutput::State {
    State(const Path& outputFolder, const std::string& name)
        : folder(outputFolder), staging(folder / toPath("." + name + ".staging")),
          newFolders(removedIfLeftEmpty(folder)), lock(lockFileOf(folder, name)),
          stagedFiles(removedAtExit(staging)) {
        os::removeTree(staging); // What a killed bake left.
    }

    Path folder;
    Path staging;
    TidyUp newFolders;
    os::FileLock lock;
    TidyUp stagedFiles;
    std::mutex mutex;
    std::map<std::string, std::unique_ptr<OutputFile>> files;
};

StagedOutput::StagedOutput(const Path& folder, const std::string& name)
    : state_(std::make_unique<State>(folder.empty() ? "." : folder, name)) {
    const Uninterrupted step;
    std::error_code reason;
    std::filesystem::create_directory(stagingFolder(), reason);
    checkWritten(reason, folder);
}

StagedOutput::~StagedOutput() = default;

void StagedOutput::waitForTurn(const Path& folder, const std::string& name) {
    if (std::error_code unknown; std::filesystem::exists(lockFileOf(folder, name), unknown)) {
        const State turn(folder, name);
    }
}

const Path& StagedOutput::stagingFolder() const {
    return state_->staging;
}

OutputFile& StagedOutput::create(const std::string& relative) {
    const std::lock_guard guard(state_->mutex);
    state_->files.erase(relative);
    auto file = createHiddenFile(stagingFolder() / toPath(relative), state_->folder / toPath(relative));
    return *state_->files.emplace(relative, std::move(file)).first->second;
}

std::vector<FileRecord> StagedOutput::finish() {
    std::vector<FileRecord> records;
    records.reserve(state_->files.size());
    for (const auto& [relative, file] : state_->files) {
        records.push_back({relative, file->close()});
    }
    return records;
}

void StagedOutput::commit(const std::vector<std::string>& last, const std::vector<std::string>& obsolete) {
    const auto destination = [this](const std::string& relative) {
        return state_->folder / toPath(relative);
    };
    const std::vector<FileRecord> records = finish();
    for (const FileRecord& record : records) {
        checkDestination(destination(record.path));
    }
    for (const std::string& relative : obsolete) {
        refuseIfInUse(destination(relative));
    }

    const Uninterrupted step;
    for (const FileRecord& record : records) {
        makeFolderOf(destination(record.path));
    }
    const auto isLast = [&](const std::string& relative) {
        return std::find(last.begin(), last.end(), relative) != last.end();
    };
    for (const std::string& relative : obsolete) {
        if (!state_->files.contains(relative) || isLast(relative)) {
            std::error_code ignored;
            std::filesystem::remove(destination(relative), ignored);
        }
    }
    for (const FileRecord& record : records) {
        if (!isLast(record.path)) {
            renameIntoPlace(stagingFolder() / toPath(record.path), destination(record.path));
        }
    }
    for (const std::string& relative : last) {
        if (state_->files.contains(relative)) {
            renameIntoPlace(stagingFolder() / toPath(relative), destination(relative));
        }
    }
}

void writeWholeFile(const Path& file, const std::function<void(OutputFile&)>& write) {
    std::error_code unknown;
    if (file == "-" || os::isDevice(file)) { // A device or a pipe must not be replaced.
        OutputFile output(file);
        write(output);
        output.close();
        return;
    }
    const bool isLink = std::filesystem::is_symlink(file, unknown) && std::filesystem::exists(file, unknown);
    const Path destination = isLink ? std::filesystem::canonical(file) : file;
    const Path temporary = destination.parent_path() / concat(".rigidvat-", std::random_device()());
    checkDestination(destination);
    const TidyUp newFolders = removedIfLeftEmpty(destination.parent_path());
    const TidyUp unfinished = removedAtExit(temporary);
    const std::unique_ptr<OutputFile> output = createHiddenFile(temporary, file);
    write(*output);
    output->close();
    renameIntoPlace(temporary, destination);
}

} // namespace rv
