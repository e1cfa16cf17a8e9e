// Gathers what is wrong with a model but does not stop it from being read or written.
#pragma once

#include "core/error.hpp"
#include "core/text.hpp"

#include <map>

namespace rv {

/// However often a kind of flaw occurs, it makes one warning, which names the first few places.
class FlawLog {
public:
    /// The two make a sentence: "line 3", "is no OBJ statement, and is skipped".
    void note(std::string_view place, std::string_view problem);

    /// In the order found.
    Warnings warnings() const;

private:
    struct Kind {
        std::string problem;
        std::vector<std::string> places;
        bool hasMore = false;
    };

    std::vector<Kind> kinds_;
    std::map<std::string, std::size_t, std::less<>> byProblem_;
    bool hasMoreKinds_ = false;
};

/// For files that must be exact, such as a VAT's mesh.
void refuseAnyFlaw(const FlawLog& flaws, const Path& file);

} // namespace rv
