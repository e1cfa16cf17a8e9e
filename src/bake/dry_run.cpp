#include "bake/dry_run.hpp"

#include "bake/write/write_vat.hpp"
#include "dynamics/simulator.hpp"
#include "stored/json.hpp"

namespace rv {
namespace {

/// A model holds the state at time 0, so a later first frame has to be simulated to.
Vec3Column centersAtFirstFrame(const Model& model) {
    if (model.timing.startFrame > 0) {
        return Simulator(model).next().position;
    }
    Vec3Column centers(model.bakedCount);
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        centers.set(i, model.pieces[i].position);
    }
    return centers;
}

Json pieceAsJson(const Piece& piece, Vec3 center) {
    const auto list = [](Vec3 v) { return Json::array({v.x, v.y, v.z}); };
    return {{"name", piece.name},
            {"body", piece.body},
            {"mass", piece.mass},
            {"volume", piece.volume},
            {"center_of_mass", list(center)},
            {"inertia", Json::array({list(piece.inertia.x), list(piece.inertia.y), list(piece.inertia.z)})}};
}

} // namespace

void checkBakeable(const Source& source) {
    withSceneInErrors(source, [&] {
        checkOutput(source.model, source.scene.output);
        checkWork(source.model);
    });
}

std::string piecesAsJson(const Source& source) {
    const Model& model = source.model;
    const Vec3Column centers = withSceneInErrors(source, [&] { return centersAtFirstFrame(model); });
    Json pieces = Json::array();
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        pieces.push_back(pieceAsJson(model.pieces[i], centers[i]));
    }
    Json result{{"name", source.scene.name},
                {"frames", model.timing.frames},
                {"fps", model.timing.fps},
                {"bonds", model.bonds.size()},
                {"warnings", source.warnings}};
    result["pieces"] = std::move(pieces);
    return jsonText(result);
}

} // namespace rv
