#include "models.hpp"

#include "dynamics/force_catalogue.hpp"
#include "geometry/primitives.hpp"
#include "scene/build_model.hpp"
#include "support/environment.hpp"

#include <array>
#include <stdexcept>

namespace rv::test {
namespace {

Piece& addPrimitive(Model& model, const Primitive& primitive, Vec3 position, double density) {
    Piece piece;
    piece.body = static_cast<std::uint32_t>(model.pieces.size());
    piece.shape = static_cast<std::uint32_t>(model.shapes.size());
    piece.volume = primitive.mass.volume;
    piece.mass = piece.volume * density;
    piece.inertia = primitive.mass.inertia * density;
    piece.position = position;
    model.shapes.push_back(
        {primitive.mesh, model.collisions ? std::vector{primitive.part} : std::vector<ConvexPart>{}});
    model.pieces.push_back(piece);
    model.bakedCount = model.pieces.size();
    return model.pieces.back();
}

} // namespace

Model emptySpace(double seconds) {
    Model model;
    model.timing.frames = static_cast<std::uint32_t>(std::lround(seconds * model.timing.fps)) + 1;
    model.gravity = {};
    model.collisions = false;
    return model;
}

Model yard(double seconds) {
    Model model;
    model.timing = emptySpace(seconds).timing;
    model.ground = Ground{};
    return model;
}

Model modelOf(const std::string& json) {
    Warnings warnings;
    return buildModel(SceneFile::fromText(json, projectFile("examples"), {{}, forceKinds()}).load(),
                      warnings);
}

Piece& addBox(Model& model, Vec3 size, Vec3 position, double density) {
    return addPrimitive(model, makeBox(size), position, density);
}

Piece& addSphere(Model& model, double radius, Vec3 position, double density) {
    return addPrimitive(model, makeSphere(radius), position, density);
}

void addForce(Model& model, const std::string& name, const std::map<std::string, ForceValue>& keys) {
    for (const ForceKind& kind : forceKinds()) {
        if (kind.name == name) {
            ForceArguments arguments{{keys.begin(), keys.end()}, model.seed};
            for (const ForceKey& key : kind.keys) {
                arguments.values.emplace(key.name, key.fallback);
            }
            model.forces.push_back(kind.make(arguments));
            return;
        }
    }
    throw std::logic_error("no force is called " + name);
}

Recording record(const Model& model) {
    Simulator simulator(model, true);
    Recording recording;
    for (std::uint32_t frame = 0; frame < model.timing.frames; ++frame) {
        recording.frames.push_back(simulator.next());
    }
    recording.history = simulator.history();
    for (const std::string& warning : simulator.warnings()) {
        recording.warnings += warning + "\n";
    }
    return recording;
}

std::string bitsOf(const Poses& poses, std::size_t piece) {
    std::string bits;
    const auto append = [&bits](const auto& value) {
        bits.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    append(poses.orientation[piece]);
    append(std::array{poses.position[piece], poses.velocity[piece], poses.angularVelocity[piece],
                      poses.turn[piece]});
    return bits;
}

std::string bitsOf(const Poses& poses) {
    std::string bits;
    for (std::size_t piece = 0; piece < poses.count; ++piece) {
        bits += bitsOf(poses, piece);
    }
    return bits;
}

double overhangOf(const Model& model, double end) {
    double moment = 0, area = 0;
    for (const Bond& bond : model.bonds) {
        if (model.pieces[bond.a].anchored != model.pieces[bond.b].anchored) {
            moment += bond.center.x * bond.area;
            area += bond.area;
        }
    }
    return end - moment / area;
}

} // namespace rv::test
