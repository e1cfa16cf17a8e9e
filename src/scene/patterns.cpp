#include "scene/patterns.hpp"

#include <algorithm>

namespace rv::scene {
namespace {

constexpr std::size_t mostNamesListed = 5;

std::size_t afterCharacter(std::string_view text, std::size_t at) {
    do {
        ++at;
    } while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80);
    return at;
}

std::vector<std::string_view> nearestNames(std::string_view pattern,
                                           std::span<const std::string_view> names) {
    std::string letters(pattern);
    std::erase(letters, '*');
    std::vector<std::pair<double, std::string_view>> ranked;
    ranked.reserve(names.size());
    for (const std::string_view name : names) {
        if (!name.empty()) {
            ranked.emplace_back(wordDistance(letters, name), name);
        }
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
    std::vector<std::string_view> nearest;
    for (std::size_t i = 0; i < std::min(ranked.size(), mostNamesListed); ++i) {
        nearest.push_back(ranked[i].second);
    }
    return nearest;
}

} // namespace

bool matchesPattern(std::string_view pattern, std::string_view name) {
    // Only the latest star ever has to take more, so the work is at most the product of the lengths.
    std::size_t inPattern = 0, inName = 0, afterStar = pattern.npos, starEnd = 0;
    while (inName < name.size()) {
        const bool more = inPattern < pattern.size();
        if (more && pattern[inPattern] == '*') {
            afterStar = ++inPattern;
            starEnd = inName;
        } else if (more && (pattern[inPattern] == '?' || pattern[inPattern] == name[inName])) {
            inName = pattern[inPattern++] == '?' ? afterCharacter(name, inName) : inName + 1;
        } else if (afterStar != pattern.npos) {
            inPattern = afterStar;
            inName = starEnd = afterCharacter(name, starEnd);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', inPattern) == pattern.npos;
}

std::vector<std::uint32_t> matchingNames(const Value& pattern, std::span<const std::string_view> names,
                                         const std::string& kind) {
    const std::string_view text = pattern.json().text();
    std::vector<std::uint32_t> matches;
    for (std::uint32_t i = 0; i < names.size(); ++i) {
        if (matchesPattern(text, names[i])) {
            matches.push_back(i);
        }
    }
    if (matches.empty()) {
        const std::vector<std::string_view> nearest = nearestNames(text, names);
        const char* opening = nearest.size() == 1 ? "; the nearest name is " : "; the nearest names are ";
        pattern.refuse(
            concat("it matches no ", kind, nearest.empty() ? "" : opening, someNamesText(nearest)));
    }
    return matches;
}

std::vector<std::vector<std::uint32_t>>
matchesOfEach(const Value& stated, std::span<const std::string_view> names, const std::string& kind) {
    if (!stated.json().is(Json::Kind::list)) {
        return {matchingNames(stated, names, kind)};
    }
    std::vector<std::vector<std::uint32_t>> matches;
    for (std::size_t i = 0; i < stated.json().size; ++i) {
        matches.push_back(matchingNames(stated[i], names, kind));
    }
    return matches;
}

std::string someNamesText(std::span<const std::string_view> names) {
    const std::size_t listed = std::min(names.size(), mostNamesListed);
    std::string text;
    for (std::size_t i = 0; i < listed; ++i) {
        text += concat(i == 0 ? "" : (i + 1 == names.size() ? " and " : ", "), quote(names[i]));
    }
    return listed < names.size() ? concat(text, " and ", names.size() - listed, " more") : text;
}

} // namespace rv::scene
