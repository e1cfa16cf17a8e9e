#include "scene/rules.hpp"

#include "geometry/triangle.hpp"
#include "scene/keys/keys.hpp"
#include "scene/patterns.hpp"

#include <map>

namespace rv::scene {
namespace {

using RuleTargets = std::vector<RuledParts::Target>;

constexpr std::size_t mostRuleOutcomes = 10'000;

/// An island may wear any slot of its node, and a whole node counts as wearing only its main one.
RuleTargets listTargets(const Body& body, std::span<const std::vector<std::string>> slotsOfMeshes) {
    RuleTargets targets;
    for (std::uint32_t node = 0; node < body.model->nodes.size(); ++node) {
        const std::span<const std::string> slots = slotsOfMeshes[body.model->nodes[node].mesh];
        for (const std::string& slot : body.options().parts == Parts::islands ? slots : slots.first(1)) {
            targets.push_back({node, slot});
        }
    }
    return targets;
}

class RuleMatcher {
public:
    RuleMatcher(const ModelFile& model, std::span<const std::vector<std::string>> slotsOfMeshes)
        : file_(toText(model.path)) {
        for (const ModelNode& node : model.nodes) {
            nodes_.emplace_back(node.name);
        }
        for (const std::vector<std::string>& slots : slotsOfMeshes) {
            slots_.insert(slots_.end(), slots.begin(), slots.end());
        }
        std::sort(slots_.begin(), slots_.end());
        slots_.erase(std::unique(slots_.begin(), slots_.end()), slots_.end());
    }

    /// The places in `targets` of those that the rule picks.
    std::vector<std::size_t> pick(const Value& rule, const RuleTargets& targets) const {
        const std::vector<bool> nodes = matchedBy(rule, "nodes", nodes_, "node of ");
        const std::vector<bool> slots = matchedBy(rule, "slot", slots_, "material slot of ");
        std::vector<std::size_t> picked;
        for (std::size_t index = 0; index < targets.size(); ++index) {
            const auto slot = std::lower_bound(slots_.begin(), slots_.end(), targets[index].slot);
            if (nodes[targets[index].node] && slots[static_cast<std::size_t>(slot - slots_.begin())]) {
                picked.push_back(index);
            }
        }
        if (picked.empty()) {
            rule["slot"].refuse(concat("no node of ", file_,
                                       rule.has("nodes") ? R"( that "nodes" matches)" : "",
                                       R"( mostly wears it; with "parts": "islands" each separate lump is )"
                                       "judged by itself"));
        }
        return picked;
    }

private:
    std::vector<bool> matchedBy(const Value& rule, std::string_view key,
                                std::span<const std::string_view> names, const char* kind) const {
        std::vector<bool> matched(names.size(), !rule.has(key));
        if (rule.has(key)) {
            for (const std::vector<std::uint32_t>& matches : matchesOfEach(rule[key], names, kind + file_)) {
                for (const std::uint32_t index : matches) {
                    matched[index] = true;
                }
            }
        }
        return matched;
    }

    std::string file_;
    std::vector<std::string_view> nodes_, slots_;
};

/// `stated` is the rule as it was read by itself, with its names looked up.
Body withRule(Body part, const Body& stated, const Value& rule) {
    part.ownOptions = std::make_shared<BodyOptions>(part.options());
    readRuleOver(part, rule);
    BodyOptions& options = part.editOptions();
    part.substance = rule.has("material") ? stated.substance : part.substance;
    options.groups = rule.has("group") ? stated.options().groups : options.groups;
    options.collidesWith = rule.has("collides_with") ? stated.options().collidesWith : options.collidesWith;
    return part;
}

/// Keeps the outcomes that some target has ended up with.
RuledParts keepUsed(std::span<const Body> outcomes, RuleTargets targets) {
    RuledParts parts{{}, std::move(targets)};
    std::vector<std::uint32_t> places(outcomes.size(), noIndex);
    for (RuledParts::Target& target : parts.targets) {
        std::uint32_t& place = places[target.keys];
        if (place == noIndex) {
            place = static_cast<std::uint32_t>(parts.keys.size());
            if (Body& part = parts.keys.emplace_back(outcomes[target.keys]);
                part.drive() != Drive::simulated) {
                part.editOptions().fracture.reset();
                part.editOptions().bonds.reset();
            }
        }
        target.keys = place;
    }
    return parts;
}

/// A rule that asks for what none of its parts can do is a mistake. One that merely takes in a static part is
/// not.
void checkBreakable(const Body& stated, const Value& rule, bool anySimulated) {
    for (const auto& [key, asked] : {std::pair("fracture", stated.options().fracture != nullptr),
                                     {"bonds", stated.options().bonds.has_value()}}) {
        if (asked && !anySimulated) {
            rule[key].refuse(
                "the parts that this rule picks are static, keyframed or animated, so they cannot break");
        }
    }
}

} // namespace

const Body& RuledParts::keysOf(std::uint32_t node, std::string_view slot) const {
    const auto first = std::partition_point(targets.begin(), targets.end(),
                                            [node](const Target& target) { return target.node < node; });
    for (auto target = first; target != targets.end() && target->node == node && !slot.empty(); ++target) {
        if (target->slot == slot) {
            return keys[target->keys];
        }
    }
    return keys[first->keys];
}

std::vector<std::string> slotsByArea(const Mesh& mesh) {
    std::map<std::uint32_t, double> areas;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        areas[mesh.triangleMaterials.empty() ? 0 : mesh.triangleMaterials[index]] +=
            TrianglePoints::of(mesh.positions, mesh.triangles[index]).area();
    }
    std::vector<std::pair<std::uint32_t, double>> ranked(areas.begin(), areas.end());
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    std::vector<std::string> names;
    names.reserve(ranked.size());
    for (const auto& [slot, area] : ranked) {
        names.push_back(mesh.materials.empty() ? "" : mesh.materials[slot].name);
    }
    return names;
}

std::shared_ptr<const RuledParts> applyRules(const Body& body, const Value& stated) {
    std::vector<std::vector<std::string>> slotsOfMeshes;
    for (const Mesh& mesh : body.model->meshes) {
        slotsOfMeshes.push_back(slotsByArea(mesh));
    }
    const RuleMatcher matcher(*body.model, slotsOfMeshes);
    RuleTargets targets = listTargets(body, slotsOfMeshes);

    std::vector<Body> outcomes{body};
    outcomes[0].ownOptions = std::make_shared<BodyOptions>(body.options());
    outcomes[0].editOptions().rules.clear();
    const Value rules = stated["rules"];
    for (std::size_t index = 0; index < body.options().rules.size(); ++index) {
        const Body& own = body.options().rules[index];
        const Value rule = rules[index];
        std::map<std::uint32_t, std::uint32_t> outcomeAfter; // Parts that were alike stay alike.
        bool anySimulated = false;
        for (const std::size_t picked : matcher.pick(rule, targets)) {
            std::uint32_t& keys = targets[picked].keys;
            const auto [after, isNew] =
                outcomeAfter.try_emplace(keys, static_cast<std::uint32_t>(outcomes.size()));
            if (isNew && outcomes.size() == mostRuleOutcomes) {
                rule.fail(concat("brings the body past ", mostRuleOutcomes,
                                 " combinations of rules, which is the limit"));
            }
            if (isNew) {
                outcomes.push_back(withRule(outcomes[keys], own, rule));
            }
            keys = after->second;
            anySimulated = anySimulated || outcomes[keys].drive() == Drive::simulated;
        }
        checkBreakable(own, rule, anySimulated);
    }
    return std::make_shared<const RuledParts>(keepUsed(outcomes, std::move(targets)));
}

} // namespace rv::scene
