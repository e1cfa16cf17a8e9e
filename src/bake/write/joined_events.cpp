#include "bake/write/joined_events.hpp"

#include "bake/write/events_file.hpp"

namespace rv {

std::string joinedEventsText(const Takes& takes, const Timeline& baked, std::span<const History> histories) {
    // The file names pieces and their bodies. Those that are not baked are each take's own, so they are
    // listed one take after another.
    Model cast{takes.first().timing};
    cast.timing.frames = baked.frames();
    cast.bakedCount = takes.first().bakedCount;
    History joined;
    for (std::size_t take = 0; take < histories.size(); ++take) {
        const Model& model = *takes.models[take];
        const std::size_t shared = take == 0 ? 0 : cast.bakedCount;
        const auto offset = static_cast<std::uint32_t>(cast.pieces.size() - shared);
        cast.pieces.insert(cast.pieces.end(), model.pieces.begin() + static_cast<std::ptrdiff_t>(shared),
                           model.pieces.end());
        for (Event event : histories[take].events) {
            if (event.time < model.timing.timeOf(0) ||
                event.time >= model.timing.timeOf(baked.takes[take].count())) {
                continue;
            }
            event.time += baked.takes[take].first / model.timing.fps;
            for (std::uint32_t* piece : {&event.a, &event.b}) {
                *piece += *piece < cast.bakedCount || *piece == Event::ground ? 0 : offset;
            }
            joined.events.push_back(event);
        }
    }
    return eventsFileText(cast, joined);
}

} // namespace rv
