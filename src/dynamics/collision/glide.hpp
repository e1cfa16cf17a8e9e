// A box that moves in a straight line for a while, or stands for ever.
//
// The box round a fast body's whole path is mostly empty. In a cloud of shards that fly the same way it would
// meet hundreds that never come near, so two glides meet only if they may be in one place at one time.
#pragma once

#include "dynamics/collision/box.hpp"

#include <hwy/base.h>

namespace rv::sim {

/// Where something is expected to be: within `bounds` at `start`, which then move at `drift`.
struct Course {
    Bounds bounds;
    Vec3 drift{};
    double start = 0, duration = infinity; ///< s. What lasts for ever has no drift.

    Bounds at(double time) const {
        const Vec3 shift = drift * (time - start);
        return {bounds.low + shift, bounds.high + shift};
    }
};

/// As &&, without its branches. Whether two neighbours meet is more than a processor can guess.
template <typename... Conditions>
bool allOf(Conditions... conditions) {
    return (static_cast<unsigned>(conditions) & ...) != 0;
}

/// A Course that is small enough to keep for each collider.
class Glide {
public:
    Glide() = default;
    /// The drift must be exact as a float.
    explicit Glide(const Course& course)
        : box_(Box::around(course.bounds)), drift_(course.drift.as<float>()),
          duration_(static_cast<float>(course.duration)), start_(course.start) {}

    bool ends() const { return duration_ < forEver; }
    double end() const { return start_ + duration_; }
    Course course() const {
        return {{box_.low.as<double>(), box_.high.as<double>()}, drift_.as<double>(), start_, duration_};
    }

    /// How another glide's box moves against this one's while both last.
    struct Passing {
        Vec3f first, last; ///< Its shifts at the two ends of that time, from where each was given.
        bool happens = false;
    };

    bool drifts() const { return dot(absEach(drift_), {1, 1, 1}) > 0; }

    Passing passingOf(const Glide& other) const {
        const double from = std::max(start_, other.start_), to = std::min(end(), other.end());
        if (!drifts() && !other.drifts()) {
            return {{}, {}, from <= to};
        }
        const auto shiftAt = [&](double time) {
            return other.drift_ * static_cast<float>(time - other.start_) -
                   drift_ * static_cast<float>(time - start_);
        };
        return {shiftAt(from), shiftAt(to), from <= to};
    }

    /// Each pair of sides is judged alone, so it may be true of some that just miss.
    bool meets(const Glide& other, const Passing& passing) const {
        const Vec3f above = other.box_.low - box_.high + minEach(passing.first, passing.last);
        const Vec3f below = box_.low - other.box_.high - maxEach(passing.first, passing.last);
        const Vec3f gaps = maxEach(above, below);
        return allOf(gaps.x <= 0, gaps.y <= 0, gaps.z <= 0, passing.happens);
    }
    bool meets(const Glide& other) const { return meets(other, passingOf(other)); }

    bool reachesDownTo(double height) const {
        return box_.low.y + (drift_.y < 0 ? static_cast<double>(drift_.y) * duration_ : 0) <= height;
    }

    HWY_INLINE bool contains(const Course& inner) const {
        if (!(inner.duration < infinity)) {
            return !ends() && box_.contains(inner.bounds);
        }
        const Vec3 drift = drift_.as<double>();
        const Vec3 first = drift * (start_ - inner.start),
                   last = first + (inner.drift - drift) * inner.duration;
        return inner.start + inner.duration <= end() &&
               box_.contains(
                   Bounds{inner.bounds.low + minEach(first, last), inner.bounds.high + maxEach(first, last)});
    }

private:
    static constexpr float forEver = std::numeric_limits<float>::infinity();

    Box box_{{1, 1, 1}, {}};
    Vec3f drift_;
    float duration_ = forEver;
    double start_ = 0;
};

/// A glide, and a ball that drifts with it. What is in both is held far more tightly than by either.
class alignas(64) Trail {
public:
    Trail() = default;
    Trail(const Course& course, Vec3 center, double radius)
        : glide_(course), center_(center.as<float>()),
          radius_(static_cast<float>(radius + 0x1p-21 * (radius + largest(absEach(center))))) {}

    const Glide& glide() const { return glide_; }

    bool meets(const Trail& other) const {
        const Glide::Passing passing = glide_.passingOf(other.glide_);
        Vec3f offset = other.center_ - center_ + passing.first;
        if (glide_.drifts() || other.glide_.drifts()) {
            const Vec3f shift = passing.last - passing.first;
            const float share =
                -dot(offset, shift) / (lengthSquared(shift) + std::numeric_limits<float>::min());
            offset += shift * std::min(1.0F, std::max(0.0F, share));
        }
        const float reach = radius_ + other.radius_;
        return allOf(lengthSquared(offset) <= reach * reach, glide_.meets(other.glide_, passing));
    }

private:
    Glide glide_;
    Vec3f center_;
    float radius_ = 0;
};

} // namespace rv::sim
