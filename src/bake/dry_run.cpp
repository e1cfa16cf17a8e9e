#include "bake/dry_run.hpp"

#include "bake/write/write_vat.hpp"
#include "dynamics/simulator.hpp"
#include "engines/engine.hpp"
#include "scene/build_model.hpp"
#include "scene/contents.hpp"
#include "stored/timeline_json.hpp"

namespace rv {
namespace {

/// A model holds the state at time 0, so a later first frame has to be simulated to.
Vec3Column centersAtFirstFrame(const Model& model) {
    if (const double time = model.timing.simulatedTimeOf(0); time > 0) {
        return Simulator(model).at(time).position;
    }
    Vec3Column centers(model.bakedCount);
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        centers.set(i, model.pieces[i].position);
    }
    return centers;
}

Json pieceAsJson(const Piece& piece, const PieceOrigin& origin, Vec3 center) {
    const auto list = [](Vec3 v) { return Json::array({v.x, v.y, v.z}); };
    return {{"name", piece.name},
            {"body", piece.body},
            {"node", origin.node},
            {"material", origin.material},
            {"mass", piece.mass},
            {"volume", piece.volume},
            {"center_of_mass", list(center)},
            {"inertia", Json::array({list(piece.inertia.x), list(piece.inertia.y), list(piece.inertia.z)})}};
}

} // namespace

void checkOutputAsStated(const Scene& scene) {
    const encoding::TargetTraits& traits = traitsOf(scene.output.target);
    encoding::checkSettings(scene.output, traits);
    if (const std::uint64_t pieces = piecesAskedFor(scene); pieces > 0) {
        encoding::planLayout(pieces, scene.contents->world.timing.frames, scene.output, traits);
    }
}

void checkBakeable(const Source& source) {
    withSceneInErrors(source, [&] {
        const Takes takes = source.takes();
        checkOutput(takes, source.scene.output);
        for (std::size_t take = 0; take < takes.models.size(); ++take) {
            withVariantInErrors(takes, take, [&] { checkWork(*takes.models[take]); });
        }
    });
}

std::string piecesAsJson(const Source& source) {
    const Model& model = source.model;
    const Vec3Column centers = withSceneInErrors(source, [&] { return centersAtFirstFrame(model); });
    Json pieces = Json::array();
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        pieces.push_back(pieceAsJson(model.pieces[i], model.origins[model.pieces[i].origin], centers[i]));
    }
    const Timeline timeline = source.takes().timeline;
    Json result{{"name", source.scene.name},   {"frames", timeline.frames()},
                {"fps", model.timing.fps},     {"clips", clipsJson(timeline.clips)},
                {"bonds", model.bonds.size()}, {"warnings", source.warnings}};
    result["pieces"] = std::move(pieces);
    return jsonText(result);
}

} // namespace rv
