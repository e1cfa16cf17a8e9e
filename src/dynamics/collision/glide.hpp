// A box that moves in a straight line for a while, or stands for ever.
//
// The box round a fast body's whole path is mostly empty. In a cloud of shards that fly the same way it would
// meet hundreds that never come near, so two glides meet only if they may be in one place at one time.
#pragma once

#include "dynamics/collision/moving_tree.hpp"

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

    /// Each pair of sides is judged alone, so it may be true of some that just miss.
    bool meets(const Glide& other) const {
        const double from = std::max(start_, other.start_), to = std::min(end(), other.end());
        if (drift_ == Vec3f{} && other.drift_ == Vec3f{}) {
            return box_.overlaps(other.box_) && from <= to;
        }
        const Bounds a = course().at(from), b = other.course().at(from);
        const Vec3 shift = (drift_.as<double>() - other.drift_.as<double>()) * (to - from);
        return from <= to && largest(maxEach(a.low + minEach(shift, {}) - b.high,
                                             b.low - a.high - maxEach(shift, {}))) <= 0;
    }

    bool reachesDownTo(double height) const {
        return box_.low.y + (drift_.y < 0 ? static_cast<double>(drift_.y) * duration_ : 0) <= height;
    }

    bool contains(const Course& inner) const {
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

} // namespace rv::sim
