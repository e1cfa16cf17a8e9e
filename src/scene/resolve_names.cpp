#include "scene/resolve_names.hpp"

#include "scene/materials.hpp"
#include "scene/patterns.hpp"

namespace rv::scene {
namespace {

using SubstanceTable = std::map<std::string, Substance>;

template <typename Visit>
void forEachBodyAndRule(std::vector<Body>& bodies, const Value& statedBodies, Visit visit) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Value stated = statedBodies[i];
        visit(bodies[i], stated);
        for (std::size_t rule = 0; rule < bodies[i].options().rules.size(); ++rule) {
            visit(bodies[i].editOptions().rules[rule], stated["rules"][rule]);
        }
    }
}

Substance changed(Substance base, const SubstanceChanges& changes) {
    base.density = changes.density.value_or(base.density);
    base.surface.friction = changes.friction.value_or(base.surface.friction);
    base.surface.restitution = changes.restitution.value_or(base.surface.restitution);
    base.surface.rollingResistance = changes.rollingResistance.value_or(base.surface.rollingResistance);
    base.strength = changes.strength.value_or(base.strength);
    base.bendDegrees = changes.bendDegrees.value_or(base.bendDegrees);
    base.breaksLike = changes.breaksLike.value_or(base.breaksLike);
    return base;
}

Substance findSubstance(const SubstanceTable& table, const std::string& name, const Value& owner) {
    if (name.empty()) {
        return {};
    }
    if (const auto found = table.find(lowerCase(name)); found != table.end()) {
        return found->second;
    }
    std::vector<std::string_view> names;
    for (const auto& entry : table) {
        names.emplace_back(entry.first);
    }
    owner["material"].refuse("there is no such material; " + suggestion(name, names));
}

} // namespace

void resolveMaterials(SceneContents& contents, const Value& root) {
    SubstanceTable table;
    for (const NamedSubstance& each : builtInMaterials) {
        table.emplace(each.name, each.substance);
    }
    for (const auto& [name, changes] : contents.materials) {
        Substance& substance = table[lowerCase(name)];
        substance = changed(substance, changes);
    }
    forEachBodyAndRule(contents.bodies, root["bodies"], [&](Body& body, const Value& stated) {
        body.substance = findSubstance(table, body.material, stated);
    });
    if (const auto& ground = contents.ground) {
        const Substance base = findSubstance(table, ground->material, root["ground"]);
        contents.world.ground = Ground{ground->height, changed(base, ground->changes).surface};
    }
}

void resolveGroups(std::vector<Body>& bodies, const Value& statedBodies) {
    constexpr std::size_t mostGroups = 32;
    std::vector<std::string_view> known{"default"};
    const auto indexOf = [&known](std::string_view name) {
        return static_cast<std::size_t>(std::find(known.begin(), known.end(), name) - known.begin());
    };
    forEachBodyAndRule(bodies, statedBodies, [&](Body& body, const Value& stated) {
        std::uint32_t bits = 0;
        for (const std::string& name : body.options().groupNames) {
            const std::size_t index = indexOf(name);
            if (index == mostGroups) {
                stated["group"].refuse(concat("the limit is ", mostGroups, R"( groups, "default" included)"));
            }
            known.resize(std::max(known.size(), index + 1), name);
            body.editOptions().groups = bits |= 1U << index;
        }
    });
    forEachBodyAndRule(bodies, statedBodies, [&](Body& body, const Value& stated) {
        if (const auto& names = body.options().collidesWithNames) {
            std::uint32_t bits = 0;
            for (const std::string& name : *names) {
                if (indexOf(name) == known.size()) {
                    stated["collides_with"].refuse(
                        concat("no body is in the group ", quote(name), "; ", suggestion(name, known)));
                }
                bits |= 1U << indexOf(name);
            }
            body.editOptions().collidesWith = bits;
        }
    });
}

void checkBondedBodies(const SceneContents& contents, const Value& root) {
    std::vector<std::string_view> names;
    for (std::size_t i = 0; !contents.bonds.empty() && i < contents.bodies.size(); ++i) {
        names.emplace_back(contents.bodies[i].name);
    }
    const auto isSimulated = [&](std::uint32_t body) {
        return contents.bodies[body].anyPart(&Body::isSimulated);
    };
    const auto checkSide = [&](const Value& side) {
        const std::vector<std::uint32_t> bodies = matchingNames(side, names, R"(body's "name")");
        if (std::none_of(bodies.begin(), bodies.end(), isSimulated)) {
            side.refuse(
                R"(a static, keyframed or animated body takes no bonds. For a footing that never moves, )"
                R"(give it "anchors" and "export": false in place of "static")");
        }
    };
    for (std::size_t entry = 0; entry < contents.bonds.size(); ++entry) {
        for (const std::size_t side : {0, 1}) {
            checkSide(root["bonds"][entry]["between"][side]);
        }
    }
}

} // namespace rv::scene
