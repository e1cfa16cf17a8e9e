#include "dynamics/debris/obstacles.hpp"

#include "core/rotation.hpp"
#include "dynamics/body/track_motion.hpp"
#include "dynamics/tuning.hpp"

namespace rv::sim {
namespace {

std::span<const Collider> collidersOfPieces(const State& state) {
    const std::span<const Collider> all = state.colliders.all();
    return all.first(all.size() - (!all.empty() && state.model.ground ? 1 : 0));
}

std::vector<std::uint32_t> groupsOfEach(std::span<const Collider> colliders) {
    std::vector<std::uint32_t> groups;
    for (const Collider& collider : colliders) {
        groups.push_back(collider.groups);
    }
    return groups;
}

Bounds boundsInFrame(const Collider& collider, const Frame& frame) {
    const bool isMesh = collider.mesh != nullptr;
    const Bounds& local = isMesh ? collider.mesh->bounds() : collider.convex->bounds;
    const double scale = isMesh ? collider.scale : 1;
    const Vec3 center = frame.toOuter(local.center() * scale + (isMesh ? Vec3{} : collider.convex->center));
    const Mat3& axes = frame.rotation;
    const Vec3 half = Mat3{absEach(axes.x), absEach(axes.y), absEach(axes.z)} * local.size() * (scale / 2);
    return {center - half, center + half};
}

} // namespace

Obstacles::Obstacles(const State& state)
    : state_(state), colliders_(collidersOfPieces(state)), forecasts_(state.model.pieces.size() + 1),
      boxes_(colliders_.size()), tree_(groupsOfEach(colliders_)) {
    forecasts_.back().changed = false;
}

void Obstacles::forecast() {
    const double tick = state_.clock.tickEnd() - state_.clock.tickStart();
    for (std::uint32_t piece = 0; piece < ground(); ++piece) {
        forecastPiece(piece, tick);
    }
    fitBoxes(tick);
}

void Obstacles::forecastPiece(std::uint32_t piece, double tick) {
    const Bodies& bodies = state_.bodies;
    const BodyId id = bodies.bodyOf(piece);
    const Activity activity = bodies.activity[id];
    const double now = state_.clock.now();
    const Motion body =
        activity == Activity::keyframed
            ? motionBetween([&](double time) { return bodies.poseOnTrack(id, time); }, now, now + tick)
            : bodies.motion(id);
    const Motion start = motionOf(bodies.memberOf(piece), body);

    Forecast& forecast = forecasts_[piece];
    const auto moves = [](const Motion& motion) {
        return motion.velocity != Vec3{} || motion.angularVelocity != Vec3{};
    };
    forecast.present = activity != Activity::removed;
    forecast.immovable = activity != Activity::awake && activity != Activity::asleep;
    forecast.changed = now == 0 || moves(start) || moves(forecast.start) ||
                       start.position != forecast.start.position ||
                       start.orientation != forecast.start.orientation;
    if (!forecast.changed) {
        forecast.acceleration = forecast.angularAcceleration = {};
        return;
    }
    forecast.acceleration = (start.velocity - forecast.start.velocity) / tick;
    forecast.angularAcceleration = (start.angularVelocity - forecast.start.angularVelocity) / tick;

    const bool falls = activity == Activity::awake && bodies.pressedUntil[id] < now && moves(start);
    Motion later = body;
    later.position += (body.velocity + state_.model.gravity * (falls ? tick / 2 : 0)) * tick;
    later.orientation = fromRotationVector(body.angularVelocity * tick) * body.orientation;
    const Motion end = motionOf(bodies.memberOf(piece), later);
    forecast.start = start;
    forecast.lastOrientation = end.orientation;
    forecast.first = {start.position, toMatrix(start.orientation)};
    forecast.last = {end.position, toMatrix(end.orientation)};
}

void Obstacles::fitBoxes(double tick) {
    std::vector<std::uint32_t> changed;
    std::vector<Box> swiftBoxes;
    swift_.clear();
    for (std::uint32_t index = 0; index < colliders_.size(); ++index) {
        const Collider& collider = colliders_[index];
        const Forecast& forecast = forecasts_[collider.piece];
        if (!forecast.changed && !collider.keyframed) { // A track may scale a piece where it stands.
            continue;
        }
        const Bounds first = boundsInFrame(collider, forecast.first),
                     last = boundsInFrame(collider, forecast.last);
        boxes_[index] = Box::around({minEach(first.low, last.low), maxEach(first.high, last.high)});
        changed.push_back(index);
        const double travel =
            largest(maxEach(absEach(last.low - first.low), absEach(last.high - first.high)));
        if (travel > tuning::debris.stirringSpeed * tick) {
            swift_.push_back(index);
            swiftBoxes.push_back(boxes_[index]);
        }
    }
    tree_.update(boxes_, changed);
    swiftTree_ = MovingTree(std::vector<std::uint32_t>(swift_.size(), ~0U));
    swiftTree_.build(swiftBoxes);
}

std::optional<Meeting> Obstacles::firstMet(const Sweep& sweep, double share, const Piece& like,
                                           Among among) const {
    std::optional<Meeting> first;
    std::uint32_t firstIndex = 0;
    const auto consider = [&](const Meeting& meeting, std::uint32_t index) {
        if (!first || std::tuple(meeting.share, -meeting.depth, index) <
                          std::tuple(first->share, -first->depth, firstIndex)) {
            first = meeting;
            firstIndex = index;
        }
    };
    const auto tryCollider = [&](std::uint32_t index) {
        const Collider& collider = colliders_[index];
        const Forecast& forecast = forecasts_[collider.piece];
        if (!collider.solid || (collider.groups & like.collidesWith) == 0 ||
            (collider.collidesWith & like.groups) == 0 ||
            (among == Among::immovable && !forecast.immovable) ||
            (among == Among::strangers && !forecast.immovable &&
             state_.model.pieces[collider.piece].body == like.body)) {
            return;
        }
        Vec3 from = forecast.first.toInner(sweep.from);
        if (share > 0 && forecast.changed) {
            from += (forecast.last.toInner(sweep.from) - from) * share;
        }
        if (auto hit = sweepAgainst(collider, {from, forecast.last.toInner(sweep.to), sweep.radius})) {
            hit->normal = (hit->share + share < 0.5 ? forecast.first : forecast.last).rotation * hit->normal;
            consider({*hit, collider.piece, collider.surface}, index);
        }
    };
    const Box box =
        Box::around(grown({minEach(sweep.from, sweep.to), maxEach(sweep.from, sweep.to)}, sweep.radius));
    if (among == Among::swift) {
        swiftTree_.query(box, ~0U, [&](std::uint32_t index) { tryCollider(swift_[index]); });
        return first;
    }
    tree_.query(box, like.collidesWith, tryCollider);
    const Model& model = state_.model;
    if (model.ground && model.collisions) {
        if (const auto hit = sweepAgainst(Plane{{0, 1, 0}, model.ground->height}, sweep)) {
            consider({*hit, ground(), model.ground->surface}, ~0U);
        }
    }
    return first;
}

Vec3 Obstacles::firstTouchOf(std::uint32_t piece, const Sweep& sweep) const {
    const Frame& frame = forecasts_[piece].first;
    const Sweep own{frame.toInner(sweep.from), frame.toInner(sweep.to), sweep.radius};
    double share = 1;
    auto collider = std::partition_point(colliders_.begin(), colliders_.end(),
                                         [piece](const Collider& each) { return each.piece < piece; });
    for (; collider != colliders_.end() && collider->piece == piece; ++collider) {
        if (const auto hit = sweepAgainst(*collider, own)) {
            share = std::min(share, hit->share);
        }
    }
    return sweep.from + (sweep.to - sweep.from) * share;
}

} // namespace rv::sim
