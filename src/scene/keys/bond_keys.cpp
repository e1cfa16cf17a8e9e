// The keys of bonds: those within a body, and the scene's own between bodies.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

constexpr std::size_t mostBondRegions = 1000, mostSceneBonds = 1000;

Type<BondRegion> bondRegionType() {
    Fields<BondRegion> fields;
    addFields(fields, &BondRegion::box, regionFields());
    fields.push_back(field("strength", &BondRegion::strength, number(strengths),
                           "The strength of each bond whose centre is in the box.")
                         .required());
    return record(
        std::move(fields), +[](BondRegion& region, const Value& value) { checkRegion(region.box, value); });
}

Fields<Bonding> commonBondFields(const char* strengthHelp, const char* gapHelp, const char* bendHelp) {
    return {field("strength", &Bonding::strength, ranged(number(strengths)), strengthHelp),
            field("gap", &Bonding::gap, number(sizes), gapHelp),
            field("bend_degrees", &Bonding::bendDegrees, number(bendAngles), bendHelp),
            field("hold_until", &Bonding::holdUntil, number(times), "No bond breaks before this time."),
            field("regions", &Bonding::regions, list(bondRegionType(), "a list of boxes", 0, mostBondRegions),
                  "Boxes in which the bonds are weaker or stronger. Where two overlap, the later one wins.")};
}

} // namespace

Fields<Bonding> bondFields() {
    Fields<Bonding> fields = commonBondFields(
        "[How much load the glue takes](destruction.md#choosing-a-strength). Higher gives bigger chunks. By "
        "default the material's.",
        "The widest gap that is still glued between parts or copies. By default 3% of their size, and never "
        "more than all of it.",
        "Above 0, a crack bends like a stiff hinge, and lets go at this angle. By default the material's.");
    fields.insert(fields.begin() + 1,
                  field("inner_strength", &Bonding::innerStrength, ranged(number(strengths)),
                        concat("Of the bonds within each of `fracture.clusters`. By default ",
                               innerStrengthFactor, " times `strength`.")));
    return fields;
}

Type<std::vector<SceneBonding>> sceneBondsType() {
    Fields<SceneBonding> fields{
        field("between", &SceneBonding::between,
              list(patternType(), "two names of bodies, in which * and ? are wild", 2, 2),
              "The bodies to glue. Give one name twice to glue all that it matches to each other.")
            .required()};
    addFields(fields, &SceneBonding::bonding,
              commonBondFields("By default the weaker of the two sides'.", "As for a body.",
                               "By default the lesser of the two sides'."));
    return list(record(std::move(fields)), "a list of bonds between bodies", 0, mostSceneBonds);
}

} // namespace rv::scene
