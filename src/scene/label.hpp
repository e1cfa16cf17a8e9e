// Starts each error and warning about a scene with the scene's label.
#pragma once

#include "formats/model_file.hpp"

namespace rv::scene {

/// A model that is baked by itself is its own label, and a message that names it already is kept from there
/// on: the keys that lead to it are not ones that the user wrote.
inline std::string labelled(const std::string& label, const std::string& message) {
    const std::string whole = concat(label, ": ", message);
    const std::size_t again =
        std::min(whole.find(concat(": ", label, ':')), whole.find(concat(": ", label, ' ')));
    return again != std::string::npos && isModelFile(toPath(label)) ? whole.substr(again + 2) : whole;
}

inline Warnings labelled(const std::string& label, Warnings warnings) {
    for (std::string& warning : warnings) {
        warning = labelled(label, warning);
    }
    return warnings;
}

/// Runs `work`, and labels the message and the warnings of any Error.
template <typename Work>
auto withLabel(const std::string& label, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.fault(), labelled(label, error.what()), labelled(label, error.warnings()));
    }
}

/// Runs `work`, and gives any Error what is by then in `gathered`.
template <typename Work>
auto withWarnings(const Warnings& gathered, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.fault(), error.what(), gathered);
    }
}

} // namespace rv::scene
