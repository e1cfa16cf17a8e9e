#include "api/adapters.hpp"
#include "api/deferred_source.hpp"
#include "bake/bake.hpp"
#include "bake/dry_run.hpp"
#include "core/parallel.hpp"
#include "source/reel.hpp"
#include "source/version.hpp"

namespace rigidvat {
namespace {

/// What a user's own callback throws passes through as it is.
template <typename Work>
auto withPublicErrors(Work work) {
    try {
        return work();
    } catch (const rv::Error& error) {
        throw Error(static_cast<int>(error.fault()), error.what());
    }
}

BakeResult bakeSource(const rv::Source& source, const rv::Path& folder, const rv::MotionFactory& motion) {
    return withPublicErrors([&] {
        const rv::Manifest manifest = rv::bake(source, folder, {}, motion);
        rv::failOnBrokenBudgets(manifest, source.file);
        return BakeResult{rv::manifestPath(folder, manifest.name), manifest.errorBound, manifest.warnings};
    });
}

} // namespace

struct Scene::State : rv::api::DeferredSource {
    using DeferredSource::DeferredSource;

    const rv::Source& source(const rv::SceneCheck& checkFirst = {}) const {
        return *withPublicErrors([&] { return &get(checkFirst); });
    }
};

Scene Scene::load(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                  const std::string& variant) {
    return withPublicErrors(
        [&] { return Scene(std::make_shared<State>(rv::openScene(file, overrides), variant)); });
}

Scene Scene::parse(std::string json, const std::filesystem::path& folder) {
    return withPublicErrors(
        [&] { return Scene(std::make_shared<State>(rv::openSceneText(std::move(json), folder, {}), "")); });
}

std::size_t Scene::pieceCount() const {
    return state_->source().model.bakedCount;
}

std::size_t Scene::frameCount() const {
    return state_->source().takes().timeline.frames();
}

double Scene::fps() const {
    return state_->source().model.timing.fps;
}

std::vector<Clip> Scene::clips() const {
    const rv::Takes takes = state_->source().takes();
    std::vector<Clip> clips;
    clips.reserve(takes.timeline.clips.size());
    for (const rv::NamedRange& clip : takes.timeline.clips) {
        clips.push_back({clip.name, clip.frames.first, clip.frames.last});
    }
    return clips;
}

void Scene::addForce(Force force) {
    if (!force) {
        throw Error(static_cast<int>(rv::Fault::input), "addForce was given an empty function");
    }
    state_ = std::make_shared<State>(*state_, rv::api::adaptForce(std::move(force)));
}

BakeResult Scene::bake(const std::filesystem::path& folder) const {
    return bakeSource(state_->source(rv::checkBakeAsStated), folder, {});
}

BakeResult Scene::bake(const std::filesystem::path& folder, const Motion& motion) const {
    if (!motion) {
        throw Error(static_cast<int>(rv::Fault::input), "bake was given an empty function for its motion");
    }
    rv::Source source = state_->source(rv::checkOutputAsStated);
    if (source.merged) {
        throw Error(static_cast<int>(rv::Fault::input),
                    "bake was given one motion for a scene that merges its variants; load one of them");
    }
    rv::api::detachFromFile(source);
    for (rv::Piece& piece : source.model.pieces) {
        piece.drive = rv::Drive::keyframed; // So that the encoder assumes nothing of their scale.
    }
    return bakeSource(source, folder, [&] { return rv::api::adaptMotion(source.model, motion); });
}

struct Simulation::State {
    explicit State(const Scene& running)
        : scene(running), reel(scene.state_->source().takes(), false), poses(scene.pieceCount()) {}

    Scene scene; ///< Keeps the models alive.
    rv::Reel reel;
    std::vector<Pose> poses;
};

Simulation::Simulation(const Scene& scene)
    : state_(withPublicErrors([&] { return std::make_unique<State>(scene); })) {}
Simulation::~Simulation() = default;
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;

std::span<const Pose> Simulation::step() {
    const rv::Poses& poses = *withPublicErrors([this] { return &state_->reel.next(); });
    for (std::size_t i = 0; i < poses.count; ++i) {
        state_->poses[i] = rv::api::publicPose(poses, i);
    }
    return state_->poses;
}

void setThreadCount(int threads) {
    rv::setThreadCount(threads);
}

std::string_view version() {
    return rv::buildVersion();
}

} // namespace rigidvat
