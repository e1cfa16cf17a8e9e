// Each cell is owed a number of shards. A crack parts it in two and shares that number out, unevenly, so
// sizes come from a product of chances and are spread about log-normally, as those of real fragments are
// (Kolmogorov, 1941). Cracks that end on older ones meet in a T, where Voronoi cells always meet in a Y.
#include "geometry/shatter/cracks.hpp"

#include "core/parallel.hpp"
#include "core/trig.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/shatter/cells.hpp"
#include "geometry/shatter/chips.hpp"
#include "geometry/shuffle.hpp"

namespace rv {
namespace {

// At a spread of 1, as deviations of the logarithm.
constexpr double cellUnevenness = 1.3;  ///< Of the shards that a seed's cell is owed.
constexpr double crackUnevenness = 1.2; ///< Of the odds on either side of a crack.

constexpr double furthestCrack = 1.1; ///< From a cell's centre, in deviations of its mass.

constexpr double webFalloff = 1.6;    ///< The power of the distance by which shards grow in area.
constexpr double webElongation = 3.5; ///< A wedge that is longer than this times its width cracks across.
constexpr double ringTilt = 0.45;     ///< As a tangent.

/// Roughly normal, with a deviation of 1, and never past 3.
double bellCurve(Random& random) {
    const double first = random.uniform(), second = random.uniform();
    return 2 * (first + second + random.uniform()) - 3;
}

double deviationAlong(const MassProperties& mass, Vec3 direction) {
    return std::sqrt(std::max(dot(direction, spreadOf(mass) * direction) / mass.volume, 0.0));
}

/// The splits of one seed's cell, which is the first of them.
class CellCracker {
public:
    CellCracker(const CrackSettings& settings, const Mat3& squeeze, double onPlane, Random random)
        : settings_(settings), squeeze_(squeeze), onPlane_(onPlane), random_(random) {}

    /// How many shards a part deserves, in no unit.
    static double claimOf(const MassProperties& mass, std::span<const Web> webs) {
        if (webs.empty() || !(mass.volume > 0)) {
            return std::max(mass.volume, 0.0);
        }
        const Web& web = nearestWeb(webs, mass.center);
        return mass.volume *
               portable::exp(-webFalloff * portable::log(length(mass.center - web.center) + web.core));
    }

    /// `chipped` has an entry for each shard that is owed.
    std::vector<CellSplit> run(const Polyhedron& shape, std::span<const std::uint8_t> chipped) {
        splits_.resize(1);
        crack(0, shape, massOf(shape), chipped);
        return std::move(splits_);
    }

private:
    CellSplit split(std::uint32_t cell, const Plane& plane) {
        const CellSplit made = splits_[cell] = {plane, static_cast<std::uint32_t>(splits_.size())};
        splits_.resize(splits_.size() + 2);
        return made;
    }

    void crack(std::uint32_t cell, const Polyhedron& shape, const MassProperties& mass,
               std::span<const std::uint8_t> chipped) {
        if (chipped.empty() || !isPossible(mass, shape.points)) {
            return;
        }
        if (chipped.size() == 1) {
            if (const auto chip = chipped[0] != 0 ? findChip(shape, onPlane_, random_) : std::nullopt) {
                split(cell, *chip);
            }
            return;
        }
        const CellSplit made = split(cell, settings_.webs.empty() ? crackAcross(mass) : crackOfWeb(mass));
        PlaneCutter behind(shape, onPlane_), beyond(shape, onPlane_);
        behind.cut(made.wallOf(0));
        beyond.cut(made.wallOf(1));
        const std::array masses{massOf(behind.result()), massOf(beyond.result())};
        const double luck = portable::exp(crackUnevenness * settings_.spread * bellCurve(random_));
        const double first = claimOf(masses[0], settings_.webs) * luck;
        const double share = first > 0 ? first / (first + claimOf(masses[1], settings_.webs)) : 0;
        const auto owed = static_cast<double>(chipped.size());
        const auto count = static_cast<std::size_t>(std::clamp(std::round(share * owed), 1.0, owed - 1));
        crack(made.behind, behind.result(), masses[0], chipped.first(count));
        crack(made.behind + 1, beyond.result(), masses[1], chipped.subspan(count));
    }

    /// Most often across the length, as squeezed, and hardly ever through the thickness of a shell.
    Plane crackAcross(const MassProperties& mass) {
        const Mat3 spread = squeeze_ * spreadOf(mass) * squeeze_;
        const Vec3 normal = normalized(squeeze_ * (spread * normalized(spread * random_.direction())));
        const double offset = furthestCrack * random_.uniform(-1, 1) * deviationAlong(mass, normal);
        return Plane::through(mass.center + normal * offset, normal);
    }

    /// Round the blow, or else forking off a spoke at a sharp angle.
    Plane crackOfWeb(const MassProperties& mass) {
        const Web& web = nearestWeb(settings_.webs, mass.center);
        const Vec3 longest = longAxis(mass, {}), own = cross(longest, longAxis(mass, longest));
        // A narrow strip of a curved shell is thinnest across its width, which is no way to cut it.
        const Vec3 way = mass.center - web.center, flat = way - web.normal * dot(way, web.normal);
        const Vec3 side = normalized(cross(web.normal, flat));
        const bool follows = lengthSquared(side) > 0 && std::abs(dot(own, side)) > 0.5;
        const Vec3 across = follows ? side : normalized(cross(own, way));
        if (!(lengthSquared(across) > 0)) {
            return crackAcross(mass);
        }
        const Vec3 out = follows ? longAxis(mass, across) : cross(across, own);
        const double reach = deviationAlong(mass, out), width = deviationAlong(mass, across);
        const double luck = portable::exp(0.5 * bellCurve(random_));
        if (reach > webElongation * luck * width) {
            const Vec3 normal = normalized(out + across * (ringTilt * random_.uniform(-1, 1)));
            const double inwards =
                random_.uniform(-0.2, furthestCrack) * (dot(out, way) > 0 ? reach : -reach);
            return Plane::through(mass.center - out * inwards, normal);
        }
        const double tilt = random_.uniform(-1, 1) * std::min(width / reach, ringTilt);
        const Vec3 normal = normalized(across + out * tilt);
        return Plane::through(mass.center + across * (0.6 * width * random_.uniform(-1, 1)), normal);
    }

    const CrackSettings& settings_;
    Mat3 squeeze_;
    double onPlane_;
    Random random_;
    std::vector<CellSplit> splits_;
};

/// For each cell, where its shards end in the run of them all. Each that holds anything is owed at least one.
std::vector<std::size_t> shareOutShards(std::span<const Polyhedron> cells, const CrackSettings& settings,
                                        Random random) {
    std::vector<double> claims;
    double total = 0;
    std::size_t filled = 0;
    for (const Polyhedron& cell : cells) {
        // The seeds of other patterns are dense where shards are to be, so their cells have equal claims.
        const double claim = settings.webs.empty()
                                 ? portable::exp(cellUnevenness * settings.spread * bellCurve(random))
                                 : CellCracker::claimOf(massOf(cell), settings.webs);
        claims.push_back(total += cell.faces.empty() ? 0 : claim);
        filled += cell.faces.empty() ? 0 : 1;
    }
    const std::size_t spare =
        settings.spread > 0 && total > 0 ? std::max(settings.pieces, filled) - filled : 0;
    std::vector<std::size_t> ends;
    for (std::size_t cell = 0, least = 0; cell < cells.size(); ++cell) {
        least += cells[cell].faces.empty() ? 0 : 1;
        const double more = spare > 0 ? static_cast<double>(spare) * claims[cell] / total : 0;
        ends.push_back(least + static_cast<std::size_t>(std::round(more)));
    }
    return ends;
}

} // namespace

void addCracks(const Polyhedron& solid, const CrackSettings& settings, const Random& random,
               CellLayout& layout) {
    std::vector<Polyhedron> cells(layout.splits.size());
    forEachCell(solid, layout, [&](std::uint32_t cell, const Polyhedron& part) { cells[cell] = part; });
    const std::vector<std::size_t> ends = shareOutShards(cells, settings, random.branch("shares"));

    Random chance = random.branch("chips");
    std::vector<std::uint8_t> chipped(ends.back());
    const double chips = std::floor(settings.chips * static_cast<double>(chipped.size()) + chance.uniform());
    std::fill_n(chipped.begin(), std::min(static_cast<std::size_t>(chips), chipped.size()), 1);
    shuffle(chipped, chance);

    const double onPlane = onPlaneShare * length(boundsOf(solid.points).size());
    std::vector<std::vector<CellSplit>> splits(cells.size());
    parallelForEach(cells.size(), [&](std::size_t cell) {
        const std::size_t first = cell == 0 ? 0 : ends[cell - 1];
        splits[cell] = CellCracker(settings, layout.seeds.squeeze, onPlane, random.branch(cell))
                           .run(cells[cell], std::span(chipped).subspan(first, ends[cell] - first));
    });
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const auto shift = static_cast<std::uint32_t>(layout.splits.size() - 1);
        for (CellSplit& split : splits[cell]) {
            split.behind += split.behind == noIndex ? 0 : shift;
        }
        layout.splits[cell] = splits[cell][0];
        layout.splits.insert(layout.splits.end(), splits[cell].begin() + 1, splits[cell].end());
    }
}

} // namespace rv
