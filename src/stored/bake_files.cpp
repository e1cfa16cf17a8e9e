#include "stored/bake_files.hpp"

#include "engines/engine.hpp"

#include <algorithm>
#include <tuple>

namespace rv {
namespace {

constexpr std::array<std::string_view, 10> bakeSubfolders{
    "godot", "threejs", "touchdesigner", "geo", "tex", "data", "unity", "unreal", "lod", "extras"};
constexpr std::array<std::string_view, 5> textureExtensions{".exr", ".png", ".tiff", ".tif", ".tga"};
constexpr std::array<std::string_view, 2> meshExtensions{".fbx", ".glb"};
constexpr std::array<std::string_view, 1> dataExtensions{".json"};
constexpr std::array<std::string_view, 1> materialExtensions{".mat"};
/// What follows the name and an underscore, less any digits: col2 and lod1 are here too.
constexpr std::array<std::string_view, 13> fileRoles{"player",   "setup",  "pos",   "rot", "col",
                                                     "mesh",     "data",   "mat",   "lod", "rubble",
                                                     "animated", "events", "import"};

struct BakeSlot {
    Path BakeFiles::*path;
    std::string_view subfolder, role;
    std::span<const std::string_view> extensions;
};

constexpr std::array<BakeSlot, 8> bakeSlots{{{&BakeFiles::position, "tex", "pos", textureExtensions},
                                             {&BakeFiles::rotation, "tex", "rot", textureExtensions},
                                             {&BakeFiles::color, "tex", "col", textureExtensions},
                                             {&BakeFiles::positionLow, "tex", "pos2", textureExtensions},
                                             {&BakeFiles::spare, "tex", "col2", textureExtensions},
                                             {&BakeFiles::mesh, "geo", "mesh", meshExtensions},
                                             {&BakeFiles::data, "data", "data", dataExtensions},
                                             {&BakeFiles::material, "unity", "mat", materialExtensions}}};

bool isAmong(std::string_view text, std::span<const std::string_view> names) {
    return std::find(names.begin(), names.end(), text) != names.end();
}

bool fileIsThere(const Path& file) {
    std::error_code unknown;
    return std::filesystem::is_regular_file(file, unknown);
}

Path orCurrentFolder(const Path& folder) {
    return folder.empty() ? Path(".") : folder;
}

/// A file name taken apart. The role is empty if the name is not that of a bake's file.
struct BakeFileName {
    std::string name, role, extension;
};

BakeFileName splitFileName(Path file) {
    if (file.extension() == ".meta" || file.extension() == ".import") {
        file.replace_extension();
    }
    std::string stem = toText(file.stem());
    for (std::size_t cut = stem.rfind('_'); cut != std::string::npos; cut = stem.rfind('_')) {
        const std::string role = stem.substr(cut + 1);
        stem.resize(cut);
        if (isAmong(role.substr(0, role.find_first_of("0123456789")), fileRoles)) {
            return {stem, role, lowerCase(toText(file.extension()))};
        }
        if (!role.ends_with("F") && !role.ends_with("FPS")) { // Houdini's NAME_mesh_100F_24FPS.fbx
            break;
        }
    }
    return {};
}

Path folderOfBake(const Path& file) {
    const Path parent = file.parent_path();
    const Path whole = std::filesystem::absolute(file).lexically_normal();
    const bool inSubfolder = isAmong(toText(whole.parent_path().filename()), bakeSubfolders);
    return inSubfolder ? (parent / "..").lexically_normal() : parent;
}

Path findSlotFile(const BakeFiles& files, const BakeSlot& slot) {
    for (const std::string_view extension : slot.extensions) {
        const Path name = toPath(concat(files.name, '_', slot.role, extension));
        for (const Path& file : {files.folder / slot.subfolder / name, files.folder / name}) {
            if (fileIsThere(file)) {
                return file;
            }
        }
    }
    return {};
}

/// A mesh whose name goes on after "_mesh". Of several, the first by name.
Path findSuffixedMesh(const BakeFiles& files) {
    Path best;
    for (const Path& folder : {files.folder / "geo", orCurrentFolder(files.folder)}) {
        std::error_code unknown;
        for (const auto& entry : std::filesystem::directory_iterator(folder, unknown)) {
            const BakeFileName parts = splitFileName(entry.path());
            if (parts.name == files.name && parts.role == "mesh" &&
                isAmong(lowerCase(toText(entry.path().extension())), meshExtensions) &&
                (best.empty() || entry.path() < best)) {
                best = entry.path();
            }
        }
    }
    return best;
}

BakeFiles bakeOfManifest(const Path& manifest) {
    const std::string name = toText(manifest.filename());
    const bool usual = name.ends_with(manifestSuffix);
    return {usual ? name.substr(0, name.size() - manifestSuffix.size()) : toText(manifest.stem()),
            manifest.parent_path(), manifest};
}

BakeFiles bakeCalled(const std::string& name, const Path& folder) {
    if (const Path manifest = folder / toPath(concat(name, manifestSuffix)); fileIsThere(manifest)) {
        return bakeOfManifest(manifest);
    }
    BakeFiles files{name, folder};
    for (const BakeSlot& slot : bakeSlots) {
        files.*slot.path = findSlotFile(files, slot);
    }
    if (files.mesh.empty()) {
        files.mesh = findSuffixedMesh(files);
    }
    return files;
}

bool lists(const Path& manifest, const std::string& path) {
    try {
        const std::vector<FileRecord> files = readManifest(manifest).files;
        return std::any_of(files.begin(), files.end(),
                           [&](const FileRecord& file) { return file.path == path; });
    } catch (const Error&) {
        return false; // Another bake's damage is not this one's concern.
    }
}

/// For files whose names do not tell: Godot's scene, Unity's slots, and images. Empty if there is none.
Path manifestThatLists(const Path& file) {
    constexpr int deepest = 3;
    Path folder = file.parent_path();
    for (int depth = 0; depth < deepest; ++depth, folder = (folder / "..").lexically_normal()) {
        std::error_code unknown;
        const std::string path = toText(std::filesystem::relative(file, orCurrentFolder(folder), unknown));
        for (const auto& entry : std::filesystem::directory_iterator(orCurrentFolder(folder), unknown)) {
            if (toText(entry.path()).ends_with(manifestSuffix) && fileIsThere(entry.path()) &&
                lists(entry.path(), path)) {
                return folder / entry.path().filename();
            }
        }
    }
    return {};
}

BakeFiles bakeOfFile(const Path& file) {
    const BakeFileName parts = splitFileName(file);
    if (toText(file).ends_with(manifestSuffix) || (parts.role.empty() && file.extension() == ".json")) {
        return bakeOfManifest(file);
    }
    if (parts.role.empty() || parts.extension == ".tscn") {
        if (const Path manifest = manifestThatLists(file); !manifest.empty()) {
            return bakeOfManifest(manifest);
        }
        throw Error(Fault::input, concat(file, " is not named like a file of a bake; give NAME",
                                         manifestSuffix, ", NAME_pos.exr, NAME_mesh.fbx or their folder"));
    }
    BakeFiles files = bakeCalled(parts.name, folderOfBake(file));
    if (parts.role == "mesh" && isAmong(lowerCase(toText(file.extension())), meshExtensions)) {
        files.mesh = file;
    }
    return files;
}

/// Hidden folders are passed over: a bake under way keeps its files in one.
std::vector<Path> filesBelow(const Path& folder) {
    namespace fs = std::filesystem;
    std::vector<Path> files;
    std::error_code failure;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, failure);
    for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
        if (toText(entry->path().filename()).starts_with('.')) {
            entry.disable_recursion_pending();
        } else {
            files.push_back(entry->path());
        }
    }
    if (failure) {
        throw Error(Fault::input, concat("cannot list ", folder, ": ", failure.message()));
    }
    return files;
}

} // namespace

std::vector<BakeFiles> findBakes(const Path& folder) {
    std::vector<BakeFiles> bakes;
    for (const Path& file : filesBelow(folder)) {
        const BakeFileName parts = splitFileName(file);
        if (toText(file).ends_with(manifestSuffix)) {
            bakes.push_back(bakeOfManifest(file));
        } else if (parts.role == "pos" && isAmong(toText(file.extension()), textureExtensions)) {
            bakes.push_back(bakeCalled(parts.name, folderOfBake(file)));
        }
    }
    const auto place = [](const BakeFiles& bake) {
        return (bake.folder / toPath(bake.name)).lexically_normal();
    };
    std::stable_sort(bakes.begin(), bakes.end(),
                     [&](const BakeFiles& a, const BakeFiles& b) { return place(a) < place(b); });
    bakes.erase(std::unique(bakes.begin(), bakes.end(),
                            [&](const BakeFiles& a, const BakeFiles& b) { return place(a) == place(b); }),
                bakes.end());
    return bakes;
}

BakeFiles locateBake(const Path& path) {
    std::error_code unknown;
    if (!std::filesystem::exists(path, unknown)) {
        throw Error(Fault::input, concat(path, " does not exist; give a bake's manifest or its folder"));
    }
    if (!std::filesystem::is_directory(path, unknown)) {
        return bakeOfFile(path);
    }
    const std::vector<BakeFiles> bakes = findBakes(path);
    if (bakes.empty()) {
        throw Error(Fault::input, concat(path, " holds no bake: it has no NAME", manifestSuffix,
                                         " and no NAME_pos texture"));
    }
    if (bakes.size() > 1) {
        const BakeFiles& first = bakes.front();
        throw Error(Fault::input, concat(path, " holds ", bakes.size(), " bakes; give one of them, such as ",
                                         first.manifest.empty() ? first.position : first.manifest));
    }
    return bakes.front();
}

void addListedFiles(const Manifest& manifest, BakeFiles& files) {
    const std::string_view meshKind = engineOf(manifest.playback.target).meshExtension;
    const bool meshWasChosen = !files.mesh.empty();
    for (const FileRecord& record : manifest.files) {
        const Path file = files.folder / toPath(record.path);
        const std::string role = splitFileName(file).role, extension = toText(file.extension());
        for (const BakeSlot& slot : bakeSlots) {
            const bool settled = slot.role == "mesh" && (meshWasChosen || extension != meshKind);
            if (slot.role == role && isAmong(extension, slot.extensions) && !settled) {
                files.*slot.path = file;
            }
        }
    }
}

} // namespace rv
