// The keys of a rule: which parts it picks, and those keys of a body that make sense for a part.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

constexpr std::size_t mostRules = 1000;

const std::vector<std::string_view>& partKeyNames() {
    static const std::vector<std::string_view> names{"material",
                                                     "fracture",
                                                     "bonds",
                                                     "anchors",
                                                     "color",
                                                     "life",
                                                     "mass",
                                                     "density",
                                                     "friction",
                                                     "restitution",
                                                     "rolling_resistance",
                                                     "velocity",
                                                     "angular_velocity",
                                                     "body_angular_velocity",
                                                     "force",
                                                     "torque",
                                                     "drag",
                                                     "spin_drag",
                                                     "linear_damping",
                                                     "angular_damping",
                                                     "group",
                                                     "collides_with",
                                                     "static",
                                                     "export",
                                                     "asleep",
                                                     "release"};
    return names;
}

/// The patterns are matched from the JSON, once the model is read.
Key pickingKey(const char* name, const char* help) {
    const auto patterns = patternsType();
    return makeKey(name, patterns.syntax, help, [patterns](const Value& value, void*) {
        if (patterns.read(value).empty()) {
            value.refuse("it must name at least one");
        }
    });
}

struct RuleSyntax {
    SyntaxPtr record;
    std::vector<std::string> wholeBodyKeys{"rules"};
};

RuleSyntax makeRuleSyntax() {
    RuleSyntax rule;
    std::vector<Key> keys{pickingKey("nodes", "Picks the parts that come from these nodes."),
                          pickingKey("slot", "Picks the parts that mostly wear one of these materials of the "
                                             "file. With `nodes`, a part must match both.")};
    for (Field<Body>& each : bodyFields()) {
        if (std::find(partKeyNames().begin(), partKeyNames().end(), each.key.name) == partKeyNames().end()) {
            rule.wholeBodyKeys.push_back(each.key.name);
        } else {
            each.key.fallback.clear();
            each.key.listedElsewhere = true;
            keys.push_back(std::move(each.key));
        }
    }
    rule.record = recordSyntax(std::move(keys));
    return rule;
}

const RuleSyntax& ruleSyntax() {
    static const RuleSyntax syntax = makeRuleSyntax();
    return syntax;
}

Body readRule(const Value& rule) {
    const bool isObject = rule.json().is(Json::Kind::object);
    for (const std::string& key : ruleSyntax().wholeBodyKeys) {
        if (isObject && rule.has(key)) {
            rule[key].fail(
                R"(is a key of the whole body, which a rule cannot set; give these parts a body of )"
                R"(their own, with "include" and "exclude")");
        }
    }
    Body stated;
    readRuleOver(stated, rule);
    if (!rule.has("nodes") && !rule.has("slot")) {
        rule.fail(R"(needs "nodes" or "slot", to say which parts it is for)");
    }
    return stated;
}

} // namespace

void readRuleOver(Body& part, const Value& rule) {
    const bool wasCut = part.options().fracture != nullptr;
    readRecord(rule, *ruleSyntax().record, &part);
    const auto states = [&rule](std::string_view key, std::string_view inner) {
        return rule.has(key) && rule[key].json().is(Json::Kind::object) && rule[key].has(inner);
    };
    const bool cutsAfresh =
        rule.has("fracture") && !(wasCut && rule["fracture"].json().is(Json::Kind::object));
    BodyOptions& options = part.editOptions();
    EachPart& each = options.eachPart;
    each.pieces = each.pieces || cutsAfresh || states("fracture", "pieces");
    each.clusters = each.clusters || states("fracture", "clusters");
    each.mass = each.mass || rule.has("mass");
    each.force = each.force || rule.has("force");
    each.torque = each.torque || rule.has("torque");
    if (rule.has("density")) {
        part.mass.reset();
    }
    if (rule.has("angular_velocity") || rule.has("body_angular_velocity")) {
        each.spin = true;
        part.spinsInOwnAxes = rule.has("body_angular_velocity");
    }
    if (rule.has("bonds")) {
        options.loose = !options.bonds;
    }
    if (rule.has("release")) {
        options.statesRelease = true;
    }
    if (options.fixed && options.hasGivenMotion()) {
        rule["static"].refuse("no part of a keyframed or animated body can be static");
    }
}

Field<BodyOptions> rulesField() {
    std::string names;
    for (const std::string_view name : partKeyNames()) {
        names += concat(names.empty() ? "`" : "`, `", name);
    }
    return field("rules", &BodyOptions::rules,
                 list(Type<Body>{ruleSyntax().record, readRule}, "a list of rules", 0, mostRules),
                 concat("Each gives some parts of a mesh file their own ", names,
                        "`. The later rule wins, and `parts` then defaults to `nodes`."));
}

} // namespace rv::scene
