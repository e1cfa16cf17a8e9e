#include "api/deferred_source.hpp"

#include "bake/dry_run.hpp"
#include "scene/asked_for.hpp"

namespace rv::api {
namespace {

void addForceTo(Source& source, const std::shared_ptr<const Force>& force) {
    detachFromFile(source);
    source.model.forces.push_back(force);
    if (source.merged) {
        for (Model& later : source.merged->laterModels) {
            later.forces.push_back(force);
        }
    }
}

} // namespace

DeferredSource::DeferredSource(OpenScene scene, std::string variant) : variant_(std::move(variant)) {
    bool refused = false;
    const auto check = [&refused](const Scene& stated, std::uint64_t frames) {
        if (piecesAskedFor(stated) == 0) {
            return; // It is quick to build.
        }
        try {
            checkBakeAsStated(stated, frames);
        } catch (const Error&) {
            refused = true;
            throw;
        }
    };
    try {
        source_ = loadSource(scene, variant_, check);
    } catch (const Error&) {
        if (!refused) {
            throw;
        }
        scene_ = std::make_shared<const OpenScene>(std::move(scene));
    }
}

DeferredSource::DeferredSource(const DeferredSource& other, std::shared_ptr<const Force> force)
    : scene_(other.scene_), variant_(other.variant_), forces_(other.forces_) {
    const std::lock_guard lock(other.mutex_);
    source_ = other.source_;
    if (source_) {
        addForceTo(*source_, force);
    } else {
        forces_.push_back(std::move(force));
    }
}

const Source& DeferredSource::get(const SceneCheck& checkFirst) const {
    const std::lock_guard lock(mutex_);
    if (!source_) {
        source_ = loadSource(*scene_, variant_, checkFirst);
        for (const std::shared_ptr<const Force>& force : forces_) {
            addForceTo(*source_, force);
        }
    }
    return *source_;
}

void detachFromFile(Source& source) {
    source.file.clear();
    source.provenance.inputs.clear();
}

} // namespace rv::api
