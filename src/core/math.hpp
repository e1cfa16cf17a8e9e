// Three-dimensional vectors, quaternions and matrices as plain aggregates.
//
// Each operation is spelt out in one fixed order, so it rounds alike on every processor. Eigen, which may
// reorder sums to suit the instruction set, serves where there is real linear algebra to do.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

namespace rv {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

template <typename T>
struct Vector3 {
    T x = 0, y = 0, z = 0;

    constexpr T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
    constexpr T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
    constexpr bool operator==(const Vector3&) const = default;

    template <typename U>
    constexpr Vector3<U> as() const {
        return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
    }

    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vector3 operator*(Vector3 a, T k) { return {a.x * k, a.y * k, a.z * k}; }
    friend constexpr Vector3 operator*(T k, Vector3 a) { return a * k; }
    friend constexpr Vector3 operator/(Vector3 a, T k) { return {a.x / k, a.y / k, a.z / k}; }
    constexpr Vector3& operator+=(Vector3 b) { return *this = *this + b; }
    constexpr Vector3& operator-=(Vector3 b) { return *this = *this - b; }
    constexpr Vector3& operator*=(T k) { return *this = *this * k; }
};
using Vec3 = Vector3<double>;
using Vec3f = Vector3<float>;

template <typename T>
constexpr T dot(Vector3<T> a, Vector3<T> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <typename T>
constexpr Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <typename T>
constexpr T lengthSquared(Vector3<T> a) {
    return dot(a, a);
}

template <typename T>
T length(Vector3<T> a) {
    return std::sqrt(dot(a, a));
}

/// The zero vector stays zero.
template <typename T>
Vector3<T> normalized(Vector3<T> a) {
    const T size = length(a);
    return size > 0 ? a / size : Vector3<T>{};
}

template <typename T>
constexpr Vector3<T> multiplyEach(Vector3<T> a, Vector3<T> b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <typename T>
constexpr Vector3<T> divideEach(Vector3<T> a, Vector3<T> b) {
    return {a.x / b.x, a.y / b.y, a.z / b.z};
}

template <typename T>
constexpr Vector3<T> minEach(Vector3<T> a, Vector3<T> b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

template <typename T>
constexpr Vector3<T> maxEach(Vector3<T> a, Vector3<T> b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

template <typename T>
Vector3<T> absEach(Vector3<T> a) {
    return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
}

template <typename T>
constexpr T smallest(Vector3<T> a) {
    return std::min(a.x, std::min(a.y, a.z));
}

template <typename T>
constexpr T largest(Vector3<T> a) {
    return std::max(a.x, std::max(a.y, a.z));
}

template <typename T>
bool isFinite(Vector3<T> a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// Some unit vector at right angles to `a`, which must not be zero.
template <typename T>
Vector3<T> perpendicular(Vector3<T> a) {
    return normalized(std::abs(a.x) > std::abs(a.z) ? Vector3<T>{-a.y, a.x, 0} : Vector3<T>{0, -a.z, a.y});
}

/// A rotation when of unit length; the default is the identity. `a * b` turns by `b` first.
template <typename T>
struct Quaternion {
    T x = 0, y = 0, z = 0, w = 1;

    constexpr Vector3<T> xyz() const { return {x, y, z}; }
    constexpr bool operator==(const Quaternion&) const = default;

    template <typename U>
    constexpr Quaternion<U> as() const {
        return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z), static_cast<U>(w)};
    }

    friend constexpr Quaternion operator*(Quaternion a, Quaternion b) {
        return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    }
    friend constexpr Quaternion operator*(Quaternion a, T k) { return {a.x * k, a.y * k, a.z * k, a.w * k}; }
    friend constexpr Quaternion operator+(Quaternion a, Quaternion b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    }
    friend constexpr Quaternion operator-(Quaternion a) { return {-a.x, -a.y, -a.z, -a.w}; }
};
using Quat = Quaternion<double>;
using Quatf = Quaternion<float>;

template <typename T>
constexpr T dot(Quaternion<T> a, Quaternion<T> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

template <typename T>
constexpr Quaternion<T> conjugate(Quaternion<T> q) {
    return {-q.x, -q.y, -q.z, q.w};
}

template <typename T>
Quaternion<T> normalized(Quaternion<T> q) {
    return q * (1 / std::sqrt(dot(q, q)));
}

template <typename T>
constexpr Vector3<T> rotate(Quaternion<T> q, Vector3<T> v) {
    const Vector3<T> twice = cross(q.xyz(), v) * T(2);
    return v + twice * q.w + cross(q.xyz(), twice);
}

template <typename T>
constexpr Vector3<T> unrotate(Quaternion<T> q, Vector3<T> v) {
    return rotate(conjugate(q), v);
}

/// Stored by columns: `x`, `y` and `z` are the images of the axes. The default is zero.
template <typename T>
struct Matrix3 {
    Vector3<T> x, y, z;

    static constexpr Matrix3 diagonal(Vector3<T> d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
    /// `off` is its xy, xz and yz.
    static constexpr Matrix3 symmetric(Vector3<T> d, Vector3<T> off) {
        return {{d.x, off.x, off.y}, {off.x, d.y, off.z}, {off.y, off.z, d.z}};
    }
    static constexpr Matrix3 identity() { return diagonal({1, 1, 1}); }

    constexpr Vector3<T>& operator[](int column) { return column == 0 ? x : (column == 1 ? y : z); }
    constexpr Vector3<T> operator[](int column) const { return column == 0 ? x : (column == 1 ? y : z); }
    constexpr bool operator==(const Matrix3&) const = default;

    template <typename U>
    constexpr Matrix3<U> as() const {
        return {x.template as<U>(), y.template as<U>(), z.template as<U>()};
    }

    friend constexpr Vector3<T> operator*(const Matrix3& m, Vector3<T> v) {
        return m.x * v.x + m.y * v.y + m.z * v.z;
    }
    friend constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
        return {a * b.x, a * b.y, a * b.z};
    }
    friend constexpr Matrix3 operator*(const Matrix3& m, T k) { return {m.x * k, m.y * k, m.z * k}; }
    friend constexpr Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr Matrix3 operator-(const Matrix3& a, const Matrix3& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
};
using Mat3 = Matrix3<double>;

template <typename T>
constexpr Matrix3<T> transposed(const Matrix3<T>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

template <typename T>
constexpr T determinant(const Matrix3<T>& m) {
    return dot(m.x, cross(m.y, m.z));
}

template <typename T>
constexpr Matrix3<T> inverse(const Matrix3<T>& m) {
    return transposed(Matrix3<T>{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}) * (1 / determinant(m));
}

/// `a` times `b` transposed.
template <typename T>
constexpr Matrix3<T> outer(Vector3<T> a, Vector3<T> b) {
    return {a * b.x, a * b.y, a * b.z};
}

template <typename T>
constexpr Matrix3<T> toMatrix(Quaternion<T> q) {
    const T x = q.x, y = q.y, z = q.z, w = q.w;
    return {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
            {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
            {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
}

/// An axis-aligned box. The default is empty.
struct Bounds {
    Vec3 low{infinity, infinity, infinity};
    Vec3 high{-infinity, -infinity, -infinity};

    constexpr bool empty() const { return low.x > high.x; }
    constexpr Vec3 size() const { return high - low; }
    constexpr Vec3 center() const { return (low + high) * 0.5; }
    constexpr void include(Vec3 point) {
        low = minEach(low, point);
        high = maxEach(high, point);
    }
    constexpr void include(const Bounds& other) {
        low = minEach(low, other.low);
        high = maxEach(high, other.high);
    }
    constexpr bool contains(Vec3 point) const {
        return minEach(point, low) == low && maxEach(point, high) == high;
    }
};

} // namespace rv
