#include "bake/write/events_file.hpp"

#include "core/text.hpp"

namespace rv {
namespace {

/// An unexported or static piece has no number, and neither has the ground.
std::string pieceNumberText(const Model& model, std::uint32_t piece) {
    return piece < model.bakedCount ? std::to_string(piece) : "null";
}

std::string bodyNumberText(const Model& model, std::uint32_t piece) {
    return piece == Event::ground ? "null" : std::to_string(model.pieces[piece].body);
}

const char* nameOf(Event::Kind kind) {
    return kind == Event::Kind::impact ? "impact" : (kind == Event::Kind::fracture ? "break" : "joint_break");
}

std::string faceText(const Event& event) {
    // Adding nought turns -0 into 0.
    const Vec3 normal = event.normal + Vec3{};
    return concat(R"(, "area": )", event.area, R"(, "normal": [)", normal.x, ", ", normal.y, ", ", normal.z,
                  ']');
}

std::string eventText(const Model& model, const Event& event) {
    const double time = event.time - model.timing.timeOf(0);
    return concat(R"({"kind": ")", nameOf(event.kind), R"(", "time": )", exactText(time), R"(, "frame": )",
                  time * model.timing.fps, R"(, "position": [)", event.position.x, ", ", event.position.y,
                  ", ", event.position.z, R"(], "pieces": [)", pieceNumberText(model, event.a), ", ",
                  pieceNumberText(model, event.b), R"(], "bodies": [)", bodyNumberText(model, event.a), ", ",
                  bodyNumberText(model, event.b), R"(], "impulse": )", event.impulse,
                  event.kind == Event::Kind::fracture ? faceText(event) : "",
                  event.kind == Event::Kind::jointBreak ? concat(R"(, "joint": )", event.joint) : "", "}");
}

} // namespace

std::string eventsFileText(const Model& model, const History& history) {
    std::string text =
        concat("{\n  \"version\": 1,\n  \"fps\": ", exactText(model.timing.fps), ",\n  \"events\": [");
    const char* separator = "\n    ";
    for (const Event& event : history.events) {
        if (event.time >= model.timing.timeOf(0) && event.time <= model.timing.timeOf(model.timing.frames)) {
            text += separator + eventText(model, event);
            separator = ",\n    ";
        }
    }
    return text + "\n  ]\n}\n";
}

} // namespace rv
