#include "stored/damage.hpp"

#include "core/parallel.hpp"
#include "stored/editors_work.hpp"

namespace rv {
namespace {

std::string damageTo(const FileRecord& record, const Path& folder) {
    const Path file = folder / toPath(record.path);
    std::error_code failure;
    const std::uintmax_t bytes = std::filesystem::file_size(file, failure);
    if (failure) {
        return record.path + " is missing";
    }
    if (bytes != record.digest.bytes) {
        return concat(record.path, " is damaged or from another bake: it has ", countText(bytes, "byte"),
                      " where ", record.digest.bytes, " were written");
    }
    try {
        if (digestOfFile(file) != record.digest) {
            return record.path + " is damaged or from another bake: its hash is not the one in the manifest";
        }
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace

std::vector<std::string> findDamage(const Manifest& manifest, const Path& folder) {
    std::vector<std::string> damage(manifest.files.size());
    parallelForEach(damage.size(), [&](std::size_t i) {
        const FileRecord& record = manifest.files[i];
        damage[i] = damageTo(record, folder);
        if (std::error_code unknown;
            !damage[i].empty() && std::filesystem::exists(folder / toPath(record.path), unknown)) {
            damage[i] = judgeEditedFile(manifest, record.path, folder).value_or(damage[i]);
        }
    });
    std::erase(damage, std::string());
    return damage;
}

} // namespace rv
