// Each side says what it would have the bond be, and the weaker has its way. So it does not matter whether
// two parts are of one body or of two.
#include "scene/build/bond_strength.hpp"

#include "geometry/box_tree.hpp"

namespace rv::scene {
namespace {

const Bonding& bondingOf(const Body& keys) {
    static const Bonding ofMaterial;
    return keys.options().bonds ? *keys.options().bonds : ofMaterial;
}

double strengthOfSide(const Body& keys, const Bonding& stated, Vec3 center, bool inner,
                      const Random& random) {
    const Bonding& own = bondingOf(keys);
    if (const BondRegion* region = regionAt(own, center)) {
        return region->strength;
    }
    if (inner && own.innerStrength) {
        return own.innerStrength->draw(random, "bond");
    }
    const Ranged<double> strength = stated.strength.value_or(own.strength.value_or(keys.substance.strength));
    return strength.draw(random, "bond") * (inner ? innerStrengthFactor : 1);
}

double bendOfSide(const Body& keys) {
    return bondingOf(keys).bendDegrees.value_or(keys.substance.bendDegrees);
}

} // namespace

const BondRegion* regionAt(const Bonding& bonding, Vec3 point) {
    constexpr double rounding = 1e-6; ///< m. A bond that lies in the side of a box is in it.
    const auto found =
        std::find_if(bonding.regions.rbegin(), bonding.regions.rend(),
                     [&](const BondRegion& region) { return grown(region.box, rounding).contains(point); });
    return found == bonding.regions.rend() ? nullptr : &*found;
}

Bond makeBond(const SharedFace& face, const Bonding* stated, std::span<const PieceSource> sources,
              const Model& model) {
    static const Bonding unstated;
    const Bonding& entry = stated != nullptr ? *stated : unstated;
    const PieceSource &a = sources[face.a], &b = sources[face.b];
    const Piece &first = model.pieces[face.a], &second = model.pieces[face.b];
    const Random bodyRandom = Random(model.seed).branch(first.body);
    const Random random =
        bodyRandom.branch(first.body == second.body ? 0 : second.body + 1).branch(a.number).branch(b.number);
    const bool inner =
        first.solid == second.solid && a.element().chunk && a.element().chunk == b.element().chunk;

    Bond bond{face.a, face.b, face.center, face.normal, face.area};
    const BondRegion* region = regionAt(entry, face.center);
    bond.strength = region != nullptr ? region->strength
                                      : std::min(strengthOfSide(*a.keys, entry, face.center, inner, random),
                                                 strengthOfSide(*b.keys, entry, face.center, inner, random));
    bond.bendAngle =
        entry.bendDegrees.value_or(std::min(bendOfSide(*a.keys), bendOfSide(*b.keys))) * (pi / 180);
    bond.holdUntil = std::max({entry.holdUntil, bondingOf(*a.keys).holdUntil, bondingOf(*b.keys).holdUntil});
    return bond;
}

} // namespace rv::scene
