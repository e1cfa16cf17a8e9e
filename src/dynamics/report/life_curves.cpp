#include "dynamics/report/life_curves.hpp"

namespace rv {
namespace {

constexpr double killShrinkTime = 0.25; ///< s

double blend(double a, double b, double share) {
    return a + (b - a) * share;
}

Color blend(Color a, Color b, double share) {
    const auto part = [share](float from, float to) { return static_cast<float>(blend(from, to, share)); };
    return {part(a.r, b.r), part(a.g, b.g), part(a.b, b.b), part(a.a, b.a)};
}

/// `keys` must not be empty.
template <typename Value>
Value valueAtAge(const std::vector<std::pair<double, Value>>& keys, double age) {
    const auto after =
        std::find_if(keys.begin(), keys.end(), [age](const auto& key) { return key.first > age; });
    if (after == keys.begin() || after == keys.end()) {
        return after == keys.begin() ? keys.front().second : keys.back().second;
    }
    const auto before = after - 1;
    return blend(before->second, after->second, (age - before->first) / (after->first - before->first));
}

} // namespace

double scaleAtAge(const Life& life, double age) {
    return life.scale.empty() ? 1 : valueAtAge(life.scale, age);
}

Color colorAtAge(const Life& life, Color own, double age) {
    const Color tint = life.color.empty() ? Color{} : valueAtAge(life.color, age);
    return {own.r * tint.r, own.g * tint.g, own.b * tint.b, own.a * tint.a};
}

double scaleAfterKill(double age) {
    return std::clamp(1 - age / killShrinkTime, 0.0, 1.0);
}

} // namespace rv
