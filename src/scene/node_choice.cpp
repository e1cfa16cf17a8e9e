#include "scene/node_choice.hpp"

#include "formats/import/rig.hpp"
#include "scene/patterns.hpp"

#include <charconv>
#include <map>
#include <numeric>

namespace rv::scene {
namespace {

using NodeList = std::vector<std::uint32_t>;

/// Unreal's prefixes for a convex hull, a box, a sphere and a capsule.
bool isCollisionNode(std::string_view name) {
    const std::string prefix = lowerCase(name.substr(0, 4));
    return prefix == "ucx_" || prefix == "ubx_" || prefix == "usp_" || prefix == "ucp_";
}

struct DetailLevel {
    std::string_view stem;
    unsigned level = 0;
};

/// From `Crate_LOD1`, and from `Crate_LOD1.001` as Blender names a copy.
std::optional<DetailLevel> detailLevelOf(std::string_view name) {
    constexpr std::string_view mark = "_lod";
    const std::size_t at = lowerCase(name).rfind(mark);
    if (at == name.npos) {
        return std::nullopt;
    }
    DetailLevel found{name.substr(0, at)};
    const char* const end = name.data() + name.size();
    const auto [rest, fault] = std::from_chars(name.data() + at + mark.size(), end, found.level);
    const bool ends = rest == end || std::string_view("._- ").find(*rest) != std::string_view::npos;
    return fault == std::errc{} && ends ? std::optional(found) : std::nullopt;
}

/// For each name, whether it is one of `among` that is not meant to be drawn with the others.
std::vector<bool> findStandIns(std::span<const std::string_view> names, const NodeList& among) {
    std::map<std::string_view, unsigned>
        firstLevels; // By stem. A name with no level is the first of its own.
    for (const std::uint32_t node : among) {
        const DetailLevel detail = detailLevelOf(names[node]).value_or(DetailLevel{names[node]});
        unsigned& first = firstLevels.try_emplace(detail.stem, detail.level).first->second;
        first = std::min(first, detail.level);
    }
    std::vector<bool> standIns(names.size());
    for (const std::uint32_t node : among) {
        const auto detail = detailLevelOf(names[node]);
        standIns[node] =
            isCollisionNode(names[node]) || (detail && detail->level > firstLevels[detail->stem]);
    }
    return standIns;
}

/// What each pattern of `include` matches, less all that `exclude` does.
std::vector<NodeList> wantedNodes(const Value& body, std::span<const std::string_view> names,
                                  const std::string& kind) {
    std::vector<NodeList> wanted{NodeList(names.size())};
    std::iota(wanted[0].begin(), wanted[0].end(), 0U);
    if (body.has("include")) {
        wanted = matchesOfEach(body["include"], names, kind);
    }
    if (body.has("exclude")) {
        std::vector<bool> excluded(names.size());
        for (const NodeList& matches : matchesOfEach(body["exclude"], names, kind)) {
            for (const std::uint32_t node : matches) {
                excluded[node] = true;
            }
        }
        for (NodeList& matches : wanted) {
            std::erase_if(matches, [&](std::uint32_t node) { return excluded[node]; });
        }
    }
    return wanted;
}

std::shared_ptr<const ModelFile> modelOfNodes(ModelFile model, const NodeList& chosen) {
    const auto keepChosen = [&chosen](auto& perNode) {
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            perNode[i] = perNode[chosen[i]];
        }
        perNode.resize(chosen.size());
    };
    keepChosen(model.nodes);
    if (model.rig) {
        Rig rig = *model.rig;
        keepChosen(rig.meshNodes);
        model.rig = std::make_shared<const Rig>(std::move(rig));
    }
    std::vector<Mesh> all = std::move(model.meshes);
    std::vector<std::optional<std::uint32_t>> places(all.size());
    model.meshes.clear();
    for (ModelNode& node : model.nodes) {
        std::optional<std::uint32_t>& place = places[node.mesh];
        if (!place) {
            place = static_cast<std::uint32_t>(model.meshes.size());
            model.meshes.push_back(std::move(all[node.mesh]));
        }
        node.mesh = *place;
    }
    return std::make_shared<const ModelFile>(std::move(model));
}

} // namespace

std::shared_ptr<const ModelFile> chooseNodes(std::shared_ptr<const ModelFile> model, const Value& body,
                                             Warnings& warnings) {
    std::vector<std::string_view> names;
    for (const ModelNode& node : model->nodes) {
        names.emplace_back(node.name);
    }
    const std::vector<NodeList> wanted = wantedNodes(body, names, concat("node of ", model->path));
    NodeList chosen;
    for (const NodeList& matches : wanted) {
        chosen.insert(chosen.end(), matches.begin(), matches.end());
    }
    if (chosen.empty()) {
        body[body.has("exclude") ? "exclude" : "include"].refuse(
            concat("it leaves no node of ", model->path));
    }
    std::sort(chosen.begin(), chosen.end());
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());

    const std::vector<bool> standIns = findStandIns(names, chosen);
    std::vector<bool> leftOut = standIns;
    for (const NodeList& matches : wanted) {
        if (std::all_of(matches.begin(), matches.end(), [&](std::uint32_t node) { return standIns[node]; })) {
            for (const std::uint32_t node : matches) {
                leftOut[node] = false;
            }
        }
    }
    std::vector<std::string_view> leftOutNames;
    for (const std::uint32_t node : chosen) {
        if (leftOut[node]) {
            leftOutNames.push_back(names[node]);
        }
    }
    if (!leftOutNames.empty()) {
        warnings.push_back(concat(
            model->path, " (", body.place(),
            "): collision nodes and lower levels of detail were left out: ", someNamesText(leftOutNames),
            R"(; name them in "include" to keep them, or in "exclude" to agree)"));
    }
    std::erase_if(chosen, [&](std::uint32_t node) { return leftOut[node]; });
    return chosen.size() == names.size() ? std::move(model) : modelOfNodes(*model, chosen);
}

} // namespace rv::scene
