#include "scene/names.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace rv::scene {
namespace {

/// Bytes. Leaves room for our suffixes within the 255 that file systems allow.
constexpr std::size_t longestName = 160;

} // namespace

std::string fileNameFault(std::string_view name) {
    const auto isControl = [](char letter) {
        return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F;
    };
    const auto isLoose = [](char letter) { return letter == '.' || letter == ' '; };
    if (name.find_first_of("/\\") != name.npos) {
        return "a name must stay in the output folder, so it cannot hold a slash";
    }
    if (name.find_first_of("<>:\"|?*") != name.npos || std::any_of(name.begin(), name.end(), isControl)) {
        return "a name is part of file names, so it cannot hold < > : \" | ? * or a control character";
    }
    if (name.empty() || isLoose(name.front()) || isLoose(name.back())) {
        return "a name is part of file names, so it cannot be empty, or start or end with a dot or a space";
    }
    if (name.size() > longestName) {
        return concat("the limit for a name is ", longestName, " bytes");
    }
    return isDeviceName(name) ? "Windows keeps that name for a device, so choose another" : "";
}

} // namespace rv::scene
