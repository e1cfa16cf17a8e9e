#include "bake/dry_run.hpp"

#include "bake/write/write_vat.hpp"
#include "dynamics/simulator.hpp"
#include "engines/engine.hpp"
#include "scene/asked_for.hpp"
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

Json marginsAsJson(std::span<const Standing> standings) {
    Json margins = Json::array();
    for (const Standing& standing : standings) {
        margins.push_back({{"body", standing.body},
                           {"margin", standing.stress > 0 ? Json(standing.margin()) : Json()},
                           {"stress", standing.stress},
                           {"strength", standing.strength},
                           {"node", standing.node}});
    }
    return margins;
}

} // namespace

void checkOutputAsStated(const Scene& scene, std::uint64_t frames) {
    const encoding::TargetTraits& traits = traitsOf(scene.output.target);
    encoding::checkSettings(scene.output, traits);
    if (const std::uint64_t pieces = piecesAskedFor(scene); pieces > 0) {
        encoding::planLayout(pieces, frames, scene.output, traits);
    }
    checkBakedTriangles(trianglesAskedFor(scene));
}

void checkBakeAsStated(const Scene& scene, std::uint64_t frames) {
    checkOutputAsStated(scene, frames);
    checkDuration(scene.contents->world.timing, asksForContacts(scene));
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

std::vector<Standing> checkStanding(Source& source) {
    const Takes takes = source.takes();
    std::vector<Standing> first;
    for (std::size_t take = 0; take < takes.models.size(); ++take) {
        std::vector<Standing> standings =
            withSceneInErrors(source, [&] { return measureStanding(*takes.models[take]); });
        Warnings found;
        warnOfWeakBodies(standings, found);
        for (const std::string& warning : found) {
            source.warnings.push_back(withVariant(takes, take, warning));
        }
        if (take == 0) {
            first = std::move(standings);
        }
    }
    return first;
}

std::string marginsAsText(const Source& source, std::vector<Standing> standings) {
    constexpr std::size_t mostListed = 10;
    std::stable_sort(standings.begin(), standings.end(),
                     [](const Standing& a, const Standing& b) { return a.margin() < b.margin(); });
    std::string text;
    for (const Standing& standing : std::span(standings).first(std::min(mostListed, standings.size()))) {
        const std::string& name = source.scene.contents->bodies[standing.body].name;
        text += concat("  bodies[", standing.body, ']', name.empty() ? "" : ' ' + quote(name));
        if (standing.stress > 0) {
            text += concat(" has a margin of ", std::round(standing.margin() * 100) / 100,
                           " under its own weight: ", standing.stress, " Pa on bonds of ", standing.strength,
                           " Pa", standing.node.empty() ? "" : " in " + quote(standing.node),
                           standing.margin() < 1 && !standing.givesWay ? ", until its hold ends\n" : "\n");
        } else {
            text += " bears no weight at the start\n";
        }
    }
    if (standings.size() > mostListed) {
        text += concat("  and ", standings.size() - mostListed,
                       " more with no less a margin, which --json lists\n");
    }
    return text;
}

std::string piecesAsJson(const Source& source, std::span<const Standing> standings) {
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
    result["margins"] = marginsAsJson(standings);
    result["pieces"] = std::move(pieces);
    return jsonText(result);
}

} // namespace rv
