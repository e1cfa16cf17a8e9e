// Output that appears whole or not at all.
#pragma once

#include "formats/files.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace rv {

struct FileRecord {
    std::string path; ///< Relative to the output folder, with forward slashes.
    Digest digest;
};

/// The files of one bake. They are written to a hidden folder inside the output folder, and `commit` renames
/// them into place. Until then earlier files stay as they were, whatever happens to this process.
///
/// It holds a lock on `name` in that folder for as long as it lives, so a second bake of the same name waits.
class StagedOutput {
public:
    StagedOutput(const Path& folder, const std::string& name);
    ~StagedOutput();
    StagedOutput(const StagedOutput&) = delete;
    StagedOutput& operator=(const StagedOutput&) = delete;

    /// Waits for a bake of that name that is under way, and clears what a killed one left.
    static void waitForTurn(const Path& folder, const std::string& name);

    /// Starts the file that will be `folder / relative`. Safe to call from several threads.
    OutputFile& create(const std::string& relative);

    /// Where the files lie until the commit, laid out as they will be. Scratch files can go there too.
    const Path& stagingFolder() const;

    /// Closes the files made so far and lists them, sorted by path.
    std::vector<FileRecord> finish();

    /// Removes the `obsolete` files of an earlier bake, then renames every file into place, ending with those
    /// of `last`, in that order. An obsolete file among `last` goes first too, so it never lies beside new
    /// files.
    void commit(const std::vector<std::string>& last, const std::vector<std::string>& obsolete = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Writes one file through a temporary beside it, making its folder if need be. "-" is standard output.
void writeWholeFile(const Path& file, const std::function<void(OutputFile&)>& write);

} // namespace rv
