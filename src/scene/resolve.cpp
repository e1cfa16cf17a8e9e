#include "scene/resolve.hpp"

#include "scene/build/cut_settings.hpp"
#include "scene/keys/keys.hpp"
#include "scene/keys/time_keys.hpp"
#include "scene/label.hpp"
#include "scene/node_choice.hpp"
#include "scene/resolve_joints.hpp"
#include "scene/resolve_names.hpp"
#include "scene/rules.hpp"

#include <set>

namespace rv::scene {
namespace {

constexpr double frameRounding = 0.01; ///< Of a frame: times are often stored as floats, or rounded.

/// Counts what is known before any model is read or cut.
void checkPieceCount(const SceneContents& contents, const Value& bodies) {
    double total = 0;
    for (std::size_t i = 0; i < contents.bodies.size(); ++i) {
        const Body& body = contents.bodies[i];
        const auto& fracture = body.options().fracture;
        const bool counted = fracture && !fracture->size && body.options().rules.empty();
        total += static_cast<double>(body.copies()) *
                 (counted ? static_cast<double>(shardsAskedFor(fracture->settings)) : 1);
        if (total > limits::pieces) {
            const Value stated = bodies[i];
            const std::string complaint =
                concat("brings the scene to ", numberText(total), " pieces; the limit is ", limits::pieces);
            for (const char* key : {"grid", "scatter", "path"}) {
                if (stated.has(key)) {
                    stated[key]["count"].fail(complaint);
                }
            }
            fracture ? stated["fracture"].fail(complaint) : stated.fail(complaint);
        }
    }
}

void checkAnythingIsBaked(const SceneContents& contents, const Value& bodies) {
    if (std::none_of(contents.bodies.begin(), contents.bodies.end(),
                     [](const Body& body) { return body.anyPart(&Body::isBaked); })) {
        bodies.fail(R"(has nothing to bake: every body is static or has "export": false)");
    }
}

/// Each length of capsule and each count of segments is a mesh of its own. This counts them, from below,
/// before any is made.
void checkRoundShapes(const std::vector<Body>& bodies, const Value& stated) {
    std::set<std::pair<double, std::uint64_t>> forms;
    std::uint64_t triangles = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Solid& solid = bodies[i].shape.solid;
        const std::uint64_t segments = bodies[i].shape.segments;
        const bool capsule = solid.kind == Solid::Kind::capsule;
        if ((capsule || solid.kind == Solid::Kind::sphere) &&
            forms.emplace(capsule ? solid.size.min.y / solid.size.min.x : 2, segments).second) {
            triangles += segments * (segments - 2);
        }
        if (triangles > limits::triangles) {
            stated[i]["shape"].fail(
                concat("brings the scene past ", limits::triangles,
                       R"( triangles, which is the limit; use fewer "segments" or fewer proportions)"));
        }
    }
}

std::shared_ptr<const ModelFile> readModel(SceneContents& contents, const Path& file, const Value& stated) {
    const ModelImages images = contents.output.textures ? ModelImages::read : ModelImages::skip;
    auto model = withPlace([&] { return stated.place(); },
                           [&] { return std::make_shared<const ModelFile>(importModel(file, images)); });
    contents.files.insert(contents.files.end(), model->filesRead.begin(), model->filesRead.end());
    contents.warnings.insert(contents.warnings.end(), model->warnings.begin(), model->warnings.end());
    return model;
}

void readModels(SceneContents& contents, const Value& bodies) {
    std::map<Path, std::shared_ptr<const ModelFile>> models;
    using Patterns = std::optional<std::vector<std::string>>;
    std::map<std::tuple<Path, Patterns, Patterns>, std::shared_ptr<const ModelFile>> choices;
    for (std::size_t i = 0; i < contents.bodies.size(); ++i) {
        Body& body = contents.bodies[i];
        if (body.shape.solid.kind != Solid::Kind::mesh) {
            continue;
        }
        std::shared_ptr<const ModelFile>& model = models[*body.shape.solid.file];
        if (!model) {
            model = readModel(contents, *body.shape.solid.file, bodies[i]["shape"]["mesh"]);
        }
        std::shared_ptr<const ModelFile>& chosen =
            choices[{*body.shape.solid.file, body.options().include, body.options().exclude}];
        if (!chosen) {
            chosen = chooseNodes(model, bodies[i], contents.warnings);
        }
        body.model = chosen;
        if (body.options().animation) {
            if (clipNames(*model).empty()) {
                bodies[i]["animation"].fail(concat("has nothing to play: ", model->path,
                                                   " has no animation. To simulate a "
                                                   "model, name it as the mesh of a body that has no "
                                                   "\"animation\"; `rigidvat init` writes such a scene"));
            }
            Animation& animation = *body.editOptions().animation;
            animation.clip =
                withPlace([&] { return bodies[i]["animation"].place(); },
                          [&] { return selectClip(*model, animation.names, contents.warnings); });
        }
        if (!body.options().rules.empty()) {
            body.editOptions().ruled = applyRules(body, bodies[i]);
        }
    }
}

/// A table also gives the defaults of `fps` and `start_frame`, so that each of its rows is a frame.
void readPoses(SceneContents& contents, const Value& root) {
    Timing& timing = contents.world.timing;
    const PoseTable& table =
        contents.poses.emplace(withPlace([&] { return root["poses"].place(); },
                                         [&] { return readPoseTable(*contents.poseFile, timing.fps); }));
    contents.files.push_back(*contents.poseFile);
    contents.warnings.insert(contents.warnings.end(), table.warnings.begin(), table.warnings.end());
    if (!root.has("fps") && table.fps) {
        timing.fps = *table.fps;
    }
    if (!root.has("start_frame") && timing.retime.empty()) {
        timing.startFrame = static_cast<std::uint32_t>(
            std::clamp<double>(std::round(table.start * timing.fps), 0, limits::frames));
    }
}

void settleFrames(SceneContents& contents, const Value& root) {
    double start = contents.poses ? contents.poses->start : 0;
    double end = contents.poses ? contents.poses->end : -infinity;
    for (const Body& body : contents.bodies) {
        if (const auto& animation = body.options().animation) {
            start = std::min(start, animation->clip.start);
            end = std::max(end, body.options().endOfMotion());
        }
    }
    if (start < 0) {
        contents.warnings.push_back(
            concat("the motion starts at ", start, " s; what comes before time 0 is not baked"));
    }
    Timing& timing = contents.world.timing;
    const bool retimed = !timing.retime.empty();
    end = retimed ? timing.retime.back().played : end;
    double frames = timing.frames > 0 ? timing.frames : defaultFrames;
    if (timing.frames == 0 && end > -infinity) {
        const double last = std::ceil(end * timing.fps - frameRounding);
        const bool lastRepeatsFirst = contents.output.loop && (retimed || !contents.poses);
        frames = std::max(1.0, last - timing.startFrame + (lastRepeatsFirst ? 0 : 1));
    }
    if (frames + timing.startFrame > limits::frames) {
        throw Error(Fault::input,
                    concat("start_frame plus frames is ", numberText(frames + timing.startFrame),
                           root.has("frames") ? "" : ", with the default of frames", "; the limit is ",
                           limits::frames));
    }
    timing.frames = static_cast<std::uint32_t>(frames);
    checkClipsFit(contents.output.clips, timing.frames, root);
}

/// By default a bake runs from time 0 to the last key, whatever range the file gives its take.
void warnOfOtherTakeSpan(SceneContents& contents, const Value& root) {
    TakeSpan span{infinity, -infinity};
    const Body* stating = nullptr;
    for (const Body& body : contents.bodies) {
        if (const auto& animation = body.options().animation;
            animation && body.options().endOfMotion() == animation->clip.end) {
            const Clip& clip = animation->clip;
            const TakeSpan own = clip.take.value_or(TakeSpan{0, clip.end});
            span = {std::min(span.start, own.start), std::max(span.end, own.end)};
            stating = stating == nullptr && clip.take ? &body : stating;
        }
    }
    const Timing& timing = contents.world.timing;
    const double first = std::max(0.0, std::floor(span.start * timing.fps + frameRounding));
    const double end = std::ceil(span.end * timing.fps - frameRounding) + (contents.output.loop ? 0 : 1);
    const bool differs = (!root.has("start_frame") && first != timing.startFrame) ||
                         (!root.has("frames") && end != timing.startFrame + timing.frames);
    if (stating != nullptr && !contents.poses && timing.retime.empty() && differs && end > first) {
        contents.warnings.push_back(concat(stating->model->path, ": its take runs from ",
                                           secondsText(span.start), " to ", secondsText(span.end),
                                           ", but frames ", timing.startFrame, " to ",
                                           timing.startFrame + timing.frames - 1,
                                           " are baked; to match it, set start_frame = ", numberText(first),
                                           " and frames = ", numberText(end - first)));
    }
}

/// Keys that are valid but do nothing in this scene, which is seldom what was meant.
void warnOfIdleKeys(SceneContents& contents, const Value& bodies) {
    const auto warnOnce = [&](const char* key, auto applies, const char* reason) {
        for (std::size_t i = 0; i < contents.bodies.size(); ++i) {
            if (applies(contents.bodies[i]) && bodies[i].has(key)) {
                contents.warnings.push_back(concat(bodies[i][key].place(), " has no effect: ", reason));
                return;
            }
        }
    };
    const auto isDriven = [](const Body& body) {
        return body.ownOptions && !body.anyPart(&Body::isSimulated);
    };
    const auto startsDriven = [&](const Body& body) {
        return isDriven(body) || body.options().hasGivenMotion();
    };
    if (std::any_of(contents.bodies.begin(), contents.bodies.end(), startsDriven)) {
        const char* reason = "the body is static, keyframed or animated";
        for (const char* key : {"velocity", "angular_velocity", "body_angular_velocity"}) {
            warnOnce(key, startsDriven, reason);
        }
        for (const char* key : {"force", "torque", "release"}) {
            warnOnce(key, isDriven, reason);
        }
        for (const char* key : {"asleep", "anchors"}) {
            warnOnce(key, startsDriven, reason);
        }
    }
    if (contents.world.air.density == 0) {
        const char* reason = R"(the scene is a vacuum; add "air": {})";
        const auto hasDrag = [](const Body& body) { return body.ownOptions && body.options().drag.max > 0; };
        const auto hasSpinDrag = [](const Body& body) {
            return body.ownOptions && body.options().spinDrag.max > 0;
        };
        warnOnce("drag", hasDrag, reason);
        warnOnce("spin_drag", hasSpinDrag, reason);
    }
    if (contents.ground && !contents.world.collisions && !contents.poses) {
        contents.warnings.emplace_back("ground stops nothing, since collisions is false");
    }
}

/// Chunks take both a count and bonds, and their strength takes chunks.
void warnOfIdleClusters(SceneContents& contents) {
    const auto isClustered = [](const Body& keys) {
        return keys.isCut() && keys.options().fracture->clusters > 0;
    };
    const auto hasChunks = [&](const Body& keys) { return isClustered(keys) && keys.options().bonds; };
    const auto hasInnerStrength = [](const Body& keys) {
        return keys.options().bonds && keys.options().bonds->innerStrength;
    };
    for (std::size_t i = 0; i < contents.bodies.size(); ++i) {
        const Body& body = contents.bodies[i];
        if (body.anyPart(hasChunks)) {
            continue;
        }
        if (body.anyPart(isClustered)) {
            contents.warnings.push_back(
                concat("bodies[", i, R"(].fracture.clusters has no effect: chunks are held by "bonds")"));
        } else if (body.anyPart(hasInnerStrength)) {
            contents.warnings.push_back(concat(
                "bodies[", i, R"(].bonds.inner_strength has no effect: its fracture has no "clusters")"));
        }
    }
}

/// A pose table stands in for the whole simulation.
void warnOfKeysThatPosesReplace(SceneContents& contents, const Value& root) {
    std::string keys;
    const auto note = [&keys](bool stated, std::string_view key) {
        keys += stated ? concat(keys.empty() ? "" : ", ", key) : "";
    };
    const auto anyBody = [&contents](auto test) {
        return std::any_of(contents.bodies.begin(), contents.bodies.end(), test);
    };
    note(root.has("forces"), "forces");
    note(root.has("bonds"), "bonds");
    note(root.has("joints"), "joints");
    note(root.has("kill"), "kill");
    note(anyBody([](const Body& body) { return body.options().debris.has_value(); }), "debris");
    note(contents.output.events, "output.events");
    note(anyBody([](const Body& body) {
             return body.options().life && body.options().life->life.clock == Life::Clock::firstImpact;
         }),
         R"(a life from "impact")");
    if (!keys.empty()) {
        contents.warnings.push_back(
            concat("poses gives all the motion, and no impacts, so these have no effect: ", keys));
    }
}

} // namespace

void resolveScene(SceneContents& contents, const Value& root) {
    const Value bodies = root["bodies"];
    checkPieceCount(contents, bodies);
    checkRoundShapes(contents.bodies, bodies);
    resolveMaterials(contents, root);
    resolveGroups(contents.bodies, bodies);
    resolveJoints(contents, root);
    withWarnings(contents.warnings, [&] {
        readModels(contents, bodies);
        readInsideImages(contents, bodies);
        checkAnythingIsBaked(contents, bodies);
        checkBondedBodies(contents, root);
        if (contents.poseFile) {
            readPoses(contents, root);
            warnOfKeysThatPosesReplace(contents, root);
        }
        settleFrames(contents, root);
    });
    warnOfOtherTakeSpan(contents, root);
    warnOfIdleKeys(contents, bodies);
    warnOfIdleClusters(contents);
}

} // namespace rv::scene
