#include "scene/keys/value.hpp"

#include <algorithm>

namespace rv::scene {
namespace {

/// Edits from one word to the other, where swapping two neighbours is one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.size()][b.size()];
}

} // namespace

std::string Value::path() const {
    if (parent_ == nullptr) {
        return {};
    }
    std::string text = parent_->path();
    if (parent_->json_.is(Json::Kind::list)) {
        return concat(text, '[', &json_ - parent_->json_.first, ']');
    }
    appendKey(text, json_.key);
    return text;
}

std::string Value::place() const {
    const std::string& origin = origins_[json_.origin].label;
    if (parent_ == nullptr) {
        return origin.empty() || json_.is(Json::Kind::object) ? "the scene" : origin;
    }
    return origin.empty() ? path() : concat(path(), " (from ", origin, ')');
}

void Value::refuse(const std::string& remedy) const {
    fail(concat("is ", showJson(json_), "; ", remedy));
}

void Value::fail(const std::string& complaint) const {
    throw Error(Fault::input, concat(place(), ' ', complaint));
}

std::string alternativesText(std::span<const std::string_view> names) {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        text += concat(i == 0 ? "" : (i + 1 == names.size() ? " or " : ", "), quote(names[i]));
    }
    return text;
}

double wordDistance(std::string_view first, std::string_view second) {
    constexpr std::size_t longestCompared = 40;
    const std::string a = lowerCase(first.substr(0, longestCompared));
    const std::string b = lowerCase(second.substr(0, longestCompared));
    const auto longest = static_cast<double>(std::max<std::size_t>({a.size(), b.size(), 1}));
    const double distance = static_cast<double>(editDistance(a, b)) / longest;
    const bool within = a.find(b) != std::string::npos || b.find(a) != std::string::npos;
    return within && std::min(a.size(), b.size()) > 1 ? distance * 0.45 : distance;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t mostListed = 60;
    double best = 0.5;
    const std::string_view* nearest = nullptr;
    for (const std::string_view& each : known) {
        const double distance = wordDistance(word, each);
        if (distance < best) {
            best = distance;
            nearest = &each;
        }
    }
    return nearest != nullptr ? concat("did you mean ", quote(*nearest), '?')
                              : "use " + alternativesText(known.first(std::min(known.size(), mostListed)));
}

} // namespace rv::scene
