#include "source/provenance.hpp"

namespace rv {
namespace {

/// Resolves links in the folders but not in the last name, which is what paths in a scene are relative to.
Path withRealFolder(const Path& file) {
    const Path whole = std::filesystem::absolute(file);
    std::error_code unknown;
    const Path folder = std::filesystem::weakly_canonical(whole.parent_path(), unknown);
    return unknown ? whole : folder / whole.filename();
}

std::string relativeText(const Path& file, const Path& folder) {
    return toText(withRealFolder(file).lexically_proximate(withRealFolder(folder / "any").parent_path()));
}

/// An input may be optional, such as an OBJ's materials, so a missing one counts as empty.
Digest digestOfInput(const Path& file) {
    std::error_code unknown;
    return std::filesystem::is_regular_file(file, unknown) ? digestOfFile(file) : digestOf("");
}

} // namespace

bool isNamedFile(const Path& file) {
    return !file.empty() && file != "-";
}

std::vector<FileRecord> recordInputs(const std::vector<Path>& inputs, const Path& source,
                                     std::filesystem::file_time_type openedAt) {
    std::vector<FileRecord> records;
    for (const Path& file : inputs) {
        std::error_code unknown;
        Digest digest = digestOfInput(file);
        // A file saved since it was read may not be what was baked, so it must not pass for unchanged later.
        const auto savedAt = std::filesystem::last_write_time(file, unknown);
        if (savedAt > openedAt && savedAt <= std::filesystem::file_time_type::clock::now()) {
            digest = digestOf("saved during the bake");
        }
        records.push_back({relativeText(file, source.parent_path()), digest});
    }
    return records;
}

std::string sourceAsRecorded(const Path& file, const Path& folder) {
    std::error_code unknown;
    return isNamedFile(file) && !std::filesystem::is_other(file, unknown) ? relativeText(file, folder) : "";
}

Path recordedSource(const Provenance& provenance, const Path& folder) {
    if (provenance.source.empty()) {
        return {};
    }
    return toPath(relativeText(folder / toPath(provenance.source), "."));
}

std::vector<Path> inputPaths(const Provenance& provenance, const Path& source) {
    std::vector<Path> paths;
    for (const FileRecord& input : provenance.inputs) {
        const bool isSource = paths.empty() && !provenance.source.empty();
        paths.push_back(isSource ? source : source.parent_path() / toPath(input.path));
    }
    return paths;
}

std::vector<Path> changedInputs(const Provenance& provenance, const Path& source) {
    const std::vector<Path> paths = inputPaths(provenance, source);
    std::vector<Path> changed;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (digestOfInput(paths[i]) != provenance.inputs[i].digest) {
            changed.push_back(paths[i]);
        }
    }
    return changed;
}

} // namespace rv
