#include "formats/flaw_log.hpp"

#include <algorithm>

namespace rv {

void FlawLog::note(std::string_view place, std::string_view problem) {
    constexpr std::size_t placesShown = 4, kindsShown = 32;
    auto entry = byProblem_.find(problem);
    if (entry == byProblem_.end()) {
        if (kinds_.size() == kindsShown) {
            hasMoreKinds_ = true;
            return;
        }
        entry = byProblem_.emplace(problem, kinds_.size()).first;
        kinds_.push_back({std::string(problem)});
    }
    Kind& kind = kinds_[entry->second];
    if (std::find(kind.places.begin(), kind.places.end(), place) != kind.places.end()) {
        return;
    }
    if (kind.places.size() < placesShown) {
        kind.places.emplace_back(place);
    } else {
        kind.hasMore = true;
    }
}

Warnings FlawLog::warnings() const {
    Warnings result;
    for (const Kind& kind : kinds_) {
        std::string& text = result.emplace_back(concat(kind.places[0], ' ', kind.problem));
        for (std::size_t i = 1; i < kind.places.size(); ++i) {
            text += concat(i == 1 ? " (likewise " : ", ", kind.places[i]);
        }
        text += kind.hasMore ? " and more)" : (kind.places.size() > 1 ? ")" : "");
    }
    if (hasMoreKinds_) {
        result.emplace_back("there are more flaws, of other kinds");
    }
    return result;
}

void refuseAnyFlaw(const FlawLog& flaws, const Path& file) {
    if (const Warnings found = flaws.warnings(); !found.empty()) {
        throw Error(Fault::input, concat(file, ": ", found.front(), "; a VAT's mesh must be whole"));
    }
}

} // namespace rv
