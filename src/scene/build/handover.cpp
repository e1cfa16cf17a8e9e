#include "scene/build/handover.hpp"

#include "core/rotation.hpp"
#include "geometry/mesh_tools.hpp"
#include "scene/build/tracks.hpp"

#include <utility>

namespace rv::scene {
namespace {

/// Tracks that are stored as floats agree no better than this: in m for each metre, in rad and in scale.
constexpr double trackRounding = 1e-4;
constexpr double leastScale = 1e-6;

/// Whether `holds` at `end` and at some times before it, which are uneven so that no cycle can hide between
/// them.
template <typename Test>
bool holdsUntil(double end, Test holds) {
    constexpr int samples = 12;
    for (int sample = 0; sample < samples; ++sample) {
        const double turns = sample * std::numbers::phi;
        if (!holds(end * (1 - (turns - std::floor(turns))))) {
            return false;
        }
    }
    return true;
}

} // namespace

void poseAtStart(ModelParts& parts) {
    const std::vector<Mesh> meshes = std::exchange(parts.meshes, {});
    for (ModelParts::Part& part : parts.parts) {
        Placement start = part.track->at(0);
        start.scale = start.scale > leastScale ? start.scale : 1;
        transform(parts.meshes.emplace_back(meshes[part.mesh]), toMatrix(start.orientation) * start.scale,
                  start.position);
        part.mesh = static_cast<std::uint32_t>(parts.meshes.size() - 1);
        part.track = nestedTrack(part.track, {unrotate(start.orientation, -start.position) / start.scale,
                                              conjugate(start.orientation), 1 / start.scale});
    }
}

void sizeAtRelease(const Body& body, Piece& piece, double lastRelease) {
    const double scale = piece.track->at(piece.releaseTime).scale;
    if (scale < leastScale) {
        throw Error(Fault::input,
                    concat("its scale is ", scale, " at its release, at ", secondsText(piece.releaseTime),
                           ", so there is nothing to simulate; release it while it has a size"));
    }
    const auto isSteady = [&](double time) {
        return std::abs(piece.track->at(time).scale / scale - 1) < trackRounding;
    };
    if (body.options().bonds && !(isSteady(0) && holdsUntil(lastRelease, isSteady))) {
        throw Error(Fault::input,
                    R"(its scale changes before its release, which bonds cannot follow; keep one )"
                    R"(scale, or leave out "bonds")");
    }
    if (scale == 1) {
        return;
    }
    const double growth = scale * scale * scale, heavier = body.mass ? 1 : growth;
    piece.stretch *= scale;
    piece.volume *= growth;
    piece.mass *= heavier;
    piece.inertia = body.options().inertia ? piece.inertia : piece.inertia * (heavier * scale * scale);
    piece.track = nestedTrack(piece.track, {.scale = 1 / scale});
}

bool keepTogether(const Piece& a, const Piece& b) {
    const Vec3 apart = unrotate(a.orientation, b.position - a.position);
    const Quat turned = conjugate(a.orientation) * b.orientation;
    return holdsUntil(std::max(a.releaseTime, b.releaseTime), [&](double time) {
        const Placement first = a.track->at(time), second = b.track->at(time);
        return length(unrotate(first.orientation, second.position - first.position) - apart) <=
                   trackRounding * std::max(1.0, length(apart)) &&
               angleBetween(conjugate(first.orientation) * second.orientation, turned) < trackRounding;
    });
}

} // namespace rv::scene
