#include "preview/overlays.hpp"

#include "dynamics/simulator.hpp"
#include "preview/overlay_lines.hpp"
#include "preview/page_array.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace rv {
namespace {

constexpr std::uint64_t overlayTraceLimit = 1ULL << 30U; ///< Bytes in the browser.
constexpr std::size_t tracedPieceWords = 10;
constexpr float partedBond = -1;
constexpr double shareSteps = 256; ///< A bond's load is rounded to these, so that it packs well.

/// What does not change of a piece.
struct PieceRecord {
    float mass = 0;
    float label = 0;
    float anchored = 0;
};

/// For each piece its position, scale, orientation, speed and what it is doing; then the load on each bond.
std::size_t traceWords(const Model& model) {
    return tracedPieceWords * model.pieces.size() + model.bonds.size();
}

/// Trimming may have left a take fewer frames than its scene asks for.
FrameRange bakedFramesOf(const decode::Animation& baked, std::size_t take) {
    return baked.takes.empty() ? FrameRange{0, baked.frames - 1} : baked.takes[take];
}

float* putGlimpse(const Glimpse& glimpse, float* out) {
    for (const auto& [position, turn, scale, speed, doing] : glimpse.pieces) {
        for (const double word : {position.x, position.y, position.z, scale, turn.x, turn.y, turn.z, turn.w,
                                  speed, static_cast<double>(doing)}) {
            *out++ = static_cast<float>(word);
        }
    }
    for (const Glimpse::OfBond& bond : glimpse.bonds) {
        const double share = std::round(std::min(bond.peakShare, 1.0) * shareSteps) / shareSteps;
        *out++ = bond.parted ? partedBond : static_cast<float>(share);
    }
    return out;
}

/// How many impacts and breaks there have been since the frame before, at each frame.
Json marksJson(const std::vector<Event>& events, const Timing& timing, std::uint32_t frames) {
    std::vector<std::uint32_t> impacts(frames), breaks(frames);
    for (const Event& event : events) {
        for (const Passing passing : timing.passingsOf(event.time, frames - 1.0)) {
            const double frame = std::ceil(passing.played * timing.fps - timing.startFrame - 1e-6);
            std::vector<std::uint32_t>& counts = event.kind == Event::Kind::impact ? impacts : breaks;
            ++counts[static_cast<std::size_t>(std::clamp(frame, 0.0, frames - 1.0))];
        }
    }
    return {{"impacts", impacts}, {"breaks", breaks}};
}

/// The simulated time at which each broke, or null.
Json jointBreaksJson(const Model& model, const std::vector<Event>& events) {
    static_assert(Joint::world == Event::ground);
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, double> times;
    for (const Event& event : events) {
        if (event.kind == Event::Kind::jointBreak) {
            times.try_emplace({event.joint, event.a, event.b}, event.time);
        }
    }
    Json list = Json::array();
    for (const Joint& joint : model.joints) {
        const auto found = times.find({joint.source, joint.a, joint.b});
        list.push_back(found == times.end() ? Json() : Json(found->second));
    }
    return list;
}

Json forceTimesJson(const Model& model) {
    Json list = Json::array();
    for (const auto& force : model.forces) {
        list.push_back({{"start", force->start}, {"end", finiteForJson(force->end)}});
    }
    return list;
}

/// The names of the first few materials that a mesh's triangles wear.
std::vector<std::string> wornNames(const Mesh& mesh) {
    constexpr std::size_t mostNames = 4;
    std::set<std::uint32_t> slots(mesh.triangleMaterials.begin(), mesh.triangleMaterials.end());
    if (slots.empty()) {
        slots.insert(0);
    }
    std::vector<std::string> names;
    for (const std::uint32_t slot : slots) {
        if (slot < mesh.materials.size() && names.size() < mostNames) {
            names.push_back(mesh.materials[slot].name);
        }
    }
    return names;
}

/// Writes a record of each piece, and returns the labels that those point to.
Json writePieceRecords(OutputFile& page, std::string_view name, const Model& model) {
    Json labels = Json::array();
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::vector<std::string>>, std::size_t> labelOf;
    std::vector<std::vector<std::string>> worn;
    worn.reserve(model.shapes.size());
    for (const Shape& shape : model.shapes) {
        worn.push_back(wornNames(shape.mesh));
    }
    std::vector<PieceRecord> records;
    for (const Piece& piece : model.pieces) {
        const auto [entry, isNew] =
            labelOf.try_emplace({piece.body, piece.origin, worn[piece.shape]}, labels.size());
        if (isNew) {
            const PieceOrigin& origin = model.origins[piece.origin];
            labels.push_back({{"body", piece.body},
                              {"node", origin.node},
                              {"material", origin.material},
                              {"surfaces", worn[piece.shape]}});
        }
        records.push_back({static_cast<float>(piece.mass), static_cast<float>(entry->second),
                           piece.anchored ? 1.0F : 0.0F});
    }
    writePageRecords(page, name, records);
    return labels;
}

/// The trace is in order of simulated time, in which the simulation can give it; `retime` may play it in any.
Json writeTake(OutputFile& page, const std::string& prefix, const Model& model, FrameRange frames) {
    std::vector<double> shownTimes(frames.count());
    for (std::uint32_t frame = 0; frame < frames.count(); ++frame) {
        shownTimes[frame] = model.timing.simulatedTimeOf(frame);
    }
    std::vector<double> times = shownTimes;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    Json moments = Json::array();
    for (const double time : shownTimes) {
        moments.push_back(std::lower_bound(times.begin(), times.end(), time) - times.begin());
    }

    Simulator simulator(model, true);
    writePageArray(page, {prefix + "trace", times.size(), traceWords(model),
                          [&](std::size_t first, std::size_t count, void* out) {
                              auto* words = static_cast<float*>(out);
                              for (std::size_t moment = first; moment < first + count; ++moment) {
                                  words = putGlimpse(simulator.glimpseAt(times[moment]), words);
                              }
                          }});
    for (const auto& [layer, linesOf] : {std::pair{"parts", &partLines},
                                         {"unexported", &unexportedLines},
                                         {"bonds", &bondLines},
                                         {"anchors", &anchorLines},
                                         {"joints", &jointLines},
                                         {"forces", &forceLines}}) {
        writePageRecords(page, prefix + layer, linesOf(model));
    }
    const std::vector<Event>& events = simulator.history().events;
    return {{"first", frames.first},
            {"times", times},
            {"moments", moments},
            {"bonds", model.bonds.size()},
            {"labels", writePieceRecords(page, prefix + "pieces", model)},
            {"jointBreaks", jointBreaksJson(model, events)},
            {"forces", forceTimesJson(model)},
            {"marks", marksJson(events, model.timing, frames.count())}};
}

} // namespace

bool overlaysFit(const Takes& takes, const decode::Animation& baked) {
    std::uint64_t words = 0;
    for (std::size_t take = 0; take < takes.models.size(); ++take) {
        words += std::uint64_t{bakedFramesOf(baked, take).count()} * traceWords(*takes.models[take]);
    }
    return words * sizeof(float) <= overlayTraceLimit;
}

void writeOverlays(OutputFile& page, const Takes& takes, const decode::Animation& baked) {
    Json list = Json::array();
    for (std::size_t take = 0; take < takes.models.size(); ++take) {
        list.push_back(
            writeTake(page, concat("take-", take, '-'), *takes.models[take], bakedFramesOf(baked, take)));
    }
    writePageJson(page, "takes", tightJson(list));
}

} // namespace rv
