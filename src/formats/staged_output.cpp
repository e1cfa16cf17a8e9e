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

/// Makes the folder for `file`, and fails now if a rename to it is bound to.
void prepareDestination(const Path& file) {
    std::error_code reason;
    if (std::filesystem::is_directory(file, reason)) {
        checkWritten(std::make_error_code(std::errc::is_a_directory), file);
    }
    if (file.has_parent_path()) {
        std::filesystem::create_directories(file.parent_path(), reason);
        checkWritten(reason, file.parent_path());
    }
}

void renameIntoPlace(const Path& from, const Path& to) {
    std::error_code reason;
    std::filesystem::rename(from, to, reason);
    checkWritten(reason, to);
}

Path lockFileOf(const Path& folder, const std::string& name) {
    return folder / toPath("." + name + ".lock");
}

/// Removes a file or folder on the way out, whether the work succeeded or not.
class RemovedAtExit {
public:
    explicit RemovedAtExit(Path path) : path_(std::move(path)) { remove(); }
    ~RemovedAtExit() { remove(); }
    RemovedAtExit(const RemovedAtExit&) = delete;
    RemovedAtExit& operator=(const RemovedAtExit&) = delete;

    const Path& path() const { return path_; }

private:
    void remove() const {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    Path path_;
};

/// Notes which folders on the way to one do not exist yet, and removes those that end up empty.
class NewFolders {
public:
    explicit NewFolders(Path folder) {
        std::error_code unknown;
        for (; folder.has_relative_path() &&
               !std::filesystem::exists(std::filesystem::symlink_status(folder, unknown));
             folder = folder.parent_path()) {
            missing_.push_back(folder);
        }
    }
    ~NewFolders() {
        std::error_code notEmpty;
        for (const Path& folder : missing_) {
            if (std::filesystem::is_directory(folder, notEmpty)) {
                std::filesystem::remove(folder, notEmpty);
            }
        }
    }
    NewFolders(const NewFolders&) = delete;
    NewFolders& operator=(const NewFolders&) = delete;

private:
    std::vector<Path> missing_;
};

} // namespace

// The members undo their work in reverse order: files close, staging goes, the lock drops, new folders go.
struct StagedOutput::State {
    State(const Path& outputFolder, const std::string& name)
        : folder(outputFolder), newFolders(folder), lock(lockFileOf(folder, name)),
          staging(folder / toPath("." + name + ".staging")) {}

    Path folder;
    NewFolders newFolders;
    os::FileLock lock;
    RemovedAtExit staging; ///< Also clears what a killed bake left there.
    std::mutex mutex;
    std::map<std::string, std::unique_ptr<OutputFile>> files;
};

StagedOutput::StagedOutput(const Path& folder, const std::string& name)
    : state_(std::make_unique<State>(folder.empty() ? "." : folder, name)) {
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
    return state_->staging.path();
}

OutputFile& StagedOutput::create(const std::string& relative) {
    const std::lock_guard guard(state_->mutex);
    const Path staged = stagingFolder() / toPath(relative);
    prepareDestination(staged);
    state_->files.erase(relative);
    auto file = std::make_unique<OutputFile>(staged, state_->folder / toPath(relative));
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
        prepareDestination(destination(record.path));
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
    const auto writeTo = [&](const Path& path) {
        OutputFile output(path, file);
        write(output);
        output.close();
    };
    std::error_code unknown;
    if (file == "-" || std::filesystem::is_other(file, unknown)) { // A device or a pipe must not be replaced.
        writeTo(file);
        return;
    }
    const bool isLink = std::filesystem::is_symlink(file, unknown) && std::filesystem::exists(file, unknown);
    const Path destination = isLink ? std::filesystem::canonical(file) : file;
    const NewFolders newFolders(destination.parent_path());
    prepareDestination(destination);
    const RemovedAtExit temporary(destination.parent_path() / concat(".rigidvat-", std::random_device()()));
    writeTo(temporary.path());
    renameIntoPlace(temporary.path(), destination);
}

} // namespace rv
