#include "batch/plan.hpp"

#include "bake/failure.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace rv {
namespace {

/// Tells scenes from the other JSON that gathers near them: bakes, schemas and editors' hidden files.
bool looksLikeScene(const Path& file) {
    const std::string name = lowerCase(toText(file.filename()));
    std::error_code unknown;
    const bool isBakeData = file.parent_path().filename() == "data" &&
                            std::filesystem::is_directory(file.parent_path() / ".." / "tex", unknown) &&
                            (name.ends_with("_data.json") || name.ends_with("_events.json"));
    return (name.ends_with(".json") || name.ends_with(".jsonc")) && !name.starts_with('.') && !isBakeData &&
           !name.ends_with(manifestSuffix) && !name.ends_with("schema.json");
}

std::vector<Path> scenesBelow(const Path& folder, const Path& outputFolder) {
    std::vector<Path> scenes;
    std::error_code reason;
    for (std::filesystem::recursive_directory_iterator entry(folder, reason), end; !reason && entry != end;
         entry.increment(reason)) {
        std::error_code unknown;
        if (!entry->is_directory(unknown)) {
            if (looksLikeScene(entry->path())) {
                scenes.push_back(entry->path());
            }
        } else if (toText(entry->path().filename()).starts_with('.') ||
                   std::filesystem::equivalent(entry->path(), outputFolder, unknown)) {
            entry.disable_recursion_pending();
        }
    }
    if (reason) {
        throw Error(Fault::input, concat("cannot list all of ", folder, ": ", reason.message()));
    }
    if (scenes.empty()) {
        throw Error(Fault::input, concat(folder, " holds no scenes; they are files ending in .json"));
    }
    std::sort(scenes.begin(), scenes.end());
    return scenes;
}

/// With no variant chosen yet.
Job openJob(const Path& file, const BatchRequest& request) {
    Job job{file, {{}, toText(file.stem())}};
    try {
        job.scene = std::make_shared<OpenScene>(openScene(file, request.overrides));
    } catch (...) {
        job.failure = currentFailure(sceneLabel(file));
    }
    return job;
}

std::vector<Job> expandVariants(const std::vector<Job>& scenes, const BatchRequest& request) {
    std::vector<Job> jobs;
    for (const Job& job : scenes) {
        if (job.failure) {
            jobs.push_back(job);
        } else if (!job.scene->contents.isAbstract()) {
            const std::size_t before = jobs.size();
            // A variant that is asked for is baked alone, even if its scene would merge it.
            for (const Variant& variant :
                 request.variant.empty() ? bakesOf(*job.scene) : job.scene->contents.variants()) {
                if (request.variant.empty() || request.variant == variant.id) {
                    jobs.push_back({job.file, variant, job.scene});
                }
            }
            if (jobs.size() == before &&
                std::count(request.inputs.begin(), request.inputs.end(), job.file) > 0) {
                throw Error(Fault::input,
                            concat(sceneLabel(job.file), " has no variant ", quote(request.variant),
                                   "; leave out the scene or --variant"));
            }
        }
        if (jobs.size() > limits::bakesPerBatch) {
            throw Error(Fault::input, concat(job.file, ": its variants take the batch past the limit of ",
                                             limits::bakesPerBatch, " bakes; split the batch"));
        }
    }
    if (jobs.empty()) {
        throw Error(Fault::input, concat(sceneLabel(request.inputs[0]), ": nothing to bake; ",
                                         request.variant.empty()
                                             ? "each scene is marked \"abstract\": bake one that extends it"
                                             : "no scene has the variant " + quote(request.variant)));
    }
    return jobs;
}

void refuseSharedNames(const std::vector<Job>& jobs, const Path& folder) {
    std::map<std::string, const Job*> byName; // Windows and macOS take names in either case for one.
    for (const Job& job : jobs) {
        if (job.failure) {
            continue;
        }
        const auto [earlier, isNew] = byName.emplace(lowerCase(job.variant.name), &job);
        if (!isNew) {
            const Job& other = *earlier->second;
            throw Error(Fault::input,
                        concat(sceneLabel(other.file, other.variant.id), " and ",
                               sceneLabel(job.file, job.variant.id),
                               " would write the same files, as both are named ", quote(job.variant.name),
                               " in ", folder, "; give one another \"name\""));
        }
    }
}

std::vector<Job> takeShare(std::vector<Job> jobs, BatchShare share) {
    std::stable_sort(jobs.begin(), jobs.end(),
                     [](const Job& a, const Job& b) { return a.variant.name < b.variant.name; });
    std::vector<Job> taken;
    for (std::size_t i = share.index - 1; i < jobs.size(); i += share.count) {
        taken.push_back(std::move(jobs[i]));
    }
    return taken;
}

} // namespace

std::vector<Path> findScenes(const BatchRequest& request) {
    std::vector<Path> scenes;
    std::set<Path> seen;
    for (const Path& input : request.inputs) {
        std::error_code unknown;
        const bool isFolder = std::filesystem::is_directory(input, unknown);
        for (const Path& file : isFolder ? scenesBelow(input, request.folder) : std::vector{input}) {
            if (seen.insert(std::filesystem::absolute(file, unknown).lexically_normal()).second) {
                scenes.push_back(file);
            }
        }
    }
    return scenes;
}

std::vector<Job> planBatch(const BatchRequest& request) {
    const std::vector<Path> files = findScenes(request);
    std::vector<Job> scenes(files.size());
    parallelForEach(files.size(), [&](std::size_t i) { scenes[i] = openJob(files[i], request); });
    std::vector<Job> jobs = expandVariants(scenes, request);
    refuseSharedNames(jobs, request.folder);
    return takeShare(std::move(jobs), request.share);
}

} // namespace rv
