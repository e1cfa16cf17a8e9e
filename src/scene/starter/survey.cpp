#include "scene/starter/survey.hpp"

#include "geometry/mesh_tools.hpp"
#include "geometry/repair.hpp"
#include "geometry/triangle.hpp"
#include "scene/build/model_parts.hpp"
#include "scene/contents.hpp"
#include "scene/rules.hpp"
#include "scene/scene.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace rv::scene {
namespace {

constexpr double solidShare = 0.35;      ///< Of its bounding box. A vessel that fills more has no inside.
constexpr std::size_t mostIslands = 200; ///< More make a slow bake, of pieces too small to see.

/// As a scene takes it: without collision nodes and lower levels of detail.
Body bodyOfModel(const Path& file) {
    importModel(file, ModelImages::skip); // So that a message names the model, and no scene.
    const nlohmann::json scene{{"bodies", {{{"shape", {{"mesh", toText(file)}}}}}}};
    return SceneFile::fromText(scene.dump(), {}, {}).load().contents->bodies.front();
}

ModelParts partsOfModel(Body& body, Parts parts) {
    Warnings ignored;
    body.editOptions().parts = parts;
    return divideModel(body, {}, ignored);
}

/// `span` is its longest side in the file's own numbers.
Survey::Choice chooseUnits(Body& body, double span) {
    constexpr double smallestProp = 0.02, largestStated = 150, largestGuessed = 30; // m
    const std::array<std::pair<double, const char*>, 5> named{
        {{1, "m"}, {0.01, "cm"}, {0.001, "mm"}, {0.0254, "in"}, {0.3048, "ft"}}};
    const std::optional<double> stated = body.model->metresPerUnit;
    const bool isTrusted = stated && span * *stated >= smallestProp && span * *stated <= largestStated;
    // Parts for printing and machining are drawn in millimetres.
    const bool isMachined = lowerCase(toText(body.model->path.extension())) == ".stl";
    double unit =
        isTrusted ? *stated : (span <= largestGuessed ? 1 : (span <= 600 && !isMachined ? 0.01 : 0.001));
    if (!isTrusted && !(span * unit >= smallestProp && span * unit <= largestStated)) {
        for (unit = 1; span * unit < 0.3 && unit < 1e6;) {
            unit *= 10;
        }
        while (span * unit > 3 && unit > 1e-8) {
            unit /= 10;
        }
    }
    body.editOptions().metresPerUnit = unit;

    Survey::Choice choice{toText(unit), isTrusted ? "As the file states" : "Guessed from its size"};
    for (const auto& [metres, name] : named) {
        choice.value = std::abs(unit / metres - 1) < 1e-6 ? quote(name) : choice.value;
    }
    if (stated && !isTrusted) {
        choice.reason +=
            concat(", since the file's own unit would make it ", lengthText(span * *stated), " long");
    }
    return choice;
}

/// A prop is modelled with its foot at 0, and stands on something flat.
double signsOfStanding(const Mesh& mesh, const Bounds& bounds, int axis) {
    const Vec3 size = bounds.size();
    const double near = 0.01 * size[axis];
    double sole = 0;
    for (const Triangle& corners : mesh.triangles) {
        const TrianglePoints triangle = TrianglePoints::of(mesh.positions, corners);
        sole += triangle.bounds().high[axis] <= bounds.low[axis] + near ? triangle.area() : 0;
    }
    return (std::abs(bounds.low[axis]) <= near ? 2 : 0) + (sole > 0.01 * size.x * size[3 - axis] ? 1 : 0);
}

Survey::Choice chooseUpAxis(Body& body, const Mesh& mesh) {
    if (const std::optional<Mat3>& toYUp = body.model->toYUp) {
        const Vec3 up = transposed(*toYUp) * Vec3{0, 1, 0};
        return {*toYUp == Mat3::identity() ? quote("y") : "",
                concat("The file states that ", smallest(up) < 0 ? "-" : "",
                       up.x != 0 ? 'X' : (up.y != 0 ? 'Y' : 'Z'), " is up")};
    }
    const Bounds bounds = boundsOf(mesh.positions);
    const double lead = signsOfStanding(mesh, bounds, 2) - signsOfStanding(mesh, bounds, 1);
    const bool isZ = lead > 0 || (lead == 0 && lowerCase(toText(body.model->path.extension())) == ".stl");
    body.editOptions().upAxis = isZ ? UpAxis::z : UpAxis::y;
    return {quote(isZ ? "z" : "y"),
            lead != 0 ? "Guessed from where its foot is" : "Guessed from the kind of file"};
}

Vec3 centerOfSurface(const Mesh& mesh) {
    Vec3 moment;
    for (const Triangle& corners : mesh.triangles) {
        const TrianglePoints triangle = TrianglePoints::of(mesh.positions, corners);
        moment += triangle.center() * triangle.area();
    }
    return moment / surfaceArea(mesh);
}

/// For each slot that some part mostly wears, the names of those parts.
std::map<std::string, std::vector<std::string>> wearersOfSlots(const ModelParts& parts) {
    std::vector<std::string> leads;
    for (const Mesh& mesh : parts.meshes) {
        leads.push_back(slotsByArea(mesh).front());
    }
    std::map<std::string, std::vector<std::string>> wearers;
    for (const ModelParts::Part& part : parts.parts) {
        wearers[leads[part.mesh]].push_back(part.name);
    }
    return wearers;
}

void surveySlots(Body& body, const Mesh& whole, Survey& survey) {
    const std::string stem = toText(body.model->path.stem());
    const auto byNodes = wearersOfSlots(partsOfModel(body, Parts::nodes));
    std::map<std::string, const Material*> materials;
    for (const Material& material : whole.materials) {
        materials.emplace(material.name, &material);
    }
    for (const std::string& name : slotsByArea(whole)) {
        const auto wearers = byNodes.find(name);
        // One node's name speaks for the slot; among many, each is only that of a detail.
        std::vector<std::string> names{stem};
        if (wearers != byNodes.end()) {
            names.insert(wearers->second.size() == 1 ? names.begin() : names.end(), wearers->second.begin(),
                         wearers->second.end());
        }
        const Material material = materials.contains(name) ? *materials[name] : Material{name, {}, {}};
        survey.slots.push_back({material, guessMaterial(material, names), wearers != byNodes.end()});
    }

    std::set<std::string_view> reached;
    for (const Survey::Slot& slot : survey.slots) {
        reached.insert(slot.leadsPart ? slot.guess.material : "");
    }
    const auto isMissed = [&](const Survey::Slot& slot) { return !reached.contains(slot.guess.material); };
    if (std::none_of(survey.slots.begin(), survey.slots.end(), isMissed)) {
        return;
    }
    const ModelParts islands = partsOfModel(body, Parts::islands);
    const auto byIslands = wearersOfSlots(islands);
    survey.byIslands = islands.parts.size() <= mostIslands &&
                       std::any_of(survey.slots.begin(), survey.slots.end(), [&](const Survey::Slot& slot) {
                           return isMissed(slot) && byIslands.contains(slot.material.name);
                       });
    for (Survey::Slot& slot : survey.slots) {
        slot.leadsPart = survey.byIslands ? byIslands.contains(slot.material.name) : slot.leadsPart;
    }
}

} // namespace

Survey surveyModel(const Path& file) {
    Body body = bodyOfModel(file);
    body.editOptions().metresPerUnit = 1;
    const Mesh plain = std::move(partsOfModel(body, Parts::whole).meshes.front());
    if (!(surfaceArea(plain) > 0)) {
        throw Error(Fault::input, concat(file, " has no triangle with any area"));
    }
    Survey survey;
    survey.units = chooseUnits(body, largest(boundsOf(plain.positions).size()));
    survey.upAxis = chooseUpAxis(body, plain);

    const Mesh whole = std::move(partsOfModel(body, Parts::whole).meshes.front());
    for (const Triangle& corners : whole.triangles) {
        survey.bounds.include(TrianglePoints::of(whole.positions, corners).bounds());
    }
    survey.center = centerOfSurface(whole);
    const Vec3 size = survey.bounds.size();
    survey.isSolidVessel = namesVessel(toText(file.stem())) &&
                           measureMesh(whole).mass.volume > solidShare * size.x * size.y * size.z;
    surveySlots(body, whole, survey);
    return survey;
}

} // namespace rv::scene
