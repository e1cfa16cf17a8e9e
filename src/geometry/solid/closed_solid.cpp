// Closes each surface of a mesh, by caps or by a lining, then decides which shells are cavities.
#include "geometry/solid/closed_solid.hpp"

#include "core/parallel.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/solid/lining.hpp"
#include "geometry/solid/nesting.hpp"
#include "geometry/solid/sight.hpp"
#include "geometry/solid/surfaces.hpp"
#include "geometry/winding.hpp"

namespace rv {
namespace {

// Of the mesh's diagonal.
constexpr double straySheetShare =
    0.001; ///< As mainSheetShare, beside solids of twice their area: a label or a fin.
constexpr double slabShare = 0.04; ///< Two sheets this near, back to back, have solid between them.

constexpr double noAreaShare = 1e-9;       ///< Of the diagonal; a narrower triangle faces no way.
constexpr double backFaceShare = 1 - 1e-6; ///< A cavity that fills this much of a shell is only its back.
constexpr std::size_t wholeMassLines = 40'000;

enum class ShellKind : std::uint8_t { outwards, insideOut, lined };

struct ClosedShell {
    MeshShell shell; ///< It faces outwards.
    ShellKind kind = ShellKind::outwards;
    double volume = 0;
};

/// Each side of a two-sided sheet counts half.
double sourceArea(const Soup& soup) {
    double area = 0;
    for (std::size_t index = 0; index < soup.triangles.size(); ++index) {
        const TriangleOrigin& origin = soup.origins[index];
        area += origin.isSkin() ? soup.at(index).area() * (origin.reverse == noIndex ? 1 : 0.5) : 0;
    }
    return area;
}

/// The two sides of a two-sided sheet share its thickness. With an `inspector`, a lining goes halfway to the
/// back of a face that lies within `slabDepth` behind it. So it never comes out through one, and a slab that
/// was modelled as its two sides alone is filled.
ClosedShell linedShell(MeshShell sheet, double thickness, const CapInspector* inspector = nullptr,
                       double slabDepth = 0) {
    std::vector<double> depths(sheet.points.size(), std::max(thickness, slabDepth));
    for (std::size_t index = 0; index < sheet.triangles.size(); ++index) {
        const bool twoSided = sheet.origins[index].reverse != noIndex;
        double depth = twoSided ? thickness / 2 : thickness;
        if (inspector != nullptr) {
            depth =
                inspector->roomBehind(sheet.at(index), twoSided ? thickness : slabDepth).value_or(2 * depth) /
                2;
        }
        for (const std::uint32_t point : sheet.triangles[index]) {
            depths[point] = std::min(depths[point], depth);
        }
    }
    addLining(sheet, depths);
    return {std::move(sheet), ShellKind::lined};
}

void lineSheets(const Soup& sheets, double thickness, double diagonal, const CapInspector* inspector,
                std::vector<ClosedShell>& shells, MeshDefects& defects) {
    const auto hasArea = [&](std::uint32_t index) {
        return !sheets.at(index).isSliver(noAreaShare * diagonal);
    };
    for (MeshShell& sheet : findSheets(sheets.where(hasArea))) {
        shells.push_back(linedShell(std::move(sheet), thickness, inspector, slabShare * diagonal));
        defects.thickness = thickness;
    }
}

/// Every surface is a skin of that thickness.
std::vector<ClosedShell> lineAll(SortedSurfaces sorted, double thickness, double diagonal,
                                 MeshDefects& defects) {
    std::vector<ClosedShell> shells;
    for (std::size_t index = 0; index < sorted.solids.size(); ++index) {
        MeshShell skin = sorted.solids[index].uncapped();
        if (!skin.border.empty()) {
            // Its holes show which side is meant as the front, but within it the windings should agree.
            if (sorted.insideOut[index]) {
                skin.turnInsideOut();
            }
            sorted.sheets.add(skin);
            continue;
        }
        defects.insideOutShells += sorted.insideOut[index] ? 1 : 0;
        shells.push_back(linedShell(std::move(skin), thickness));
    }
    lineSheets(sorted.sheets, thickness, diagonal, nullptr, shells, defects);
    return shells;
}

/// Caps stay where they hide nothing that was meant to be seen, and all else is lined.
std::vector<ClosedShell> capOrLine(SortedSurfaces sorted, double diagonal, MeshDefects& defects) {
    std::vector<CappedShell>& solids = sorted.solids;
    std::optional<CapInspector> inspector;
    std::vector<std::uint8_t> staysOpen(solids.size());
    if (!sorted.sheets.triangles.empty() ||
        std::any_of(solids.begin(), solids.end(), [](const CappedShell& shell) { return shell.holes > 0; })) {
        inspector.emplace(solids, sorted.sheets);
        parallelForEach(solids.size(), [&](std::size_t index) {
            const auto shell = static_cast<std::uint32_t>(index);
            staysOpen[index] = inspector->holesShowBacks(shell) ? 0 : 1;
            inspector->recessFlushCaps(shell, solids[index]);
        });
    }
    std::vector<ClosedShell> shells;
    double solidArea = 0;
    for (std::size_t index = 0; index < solids.size(); ++index) {
        if (staysOpen[index] != 0) {
            sorted.addSheet(solids[index].uncapped());
            continue;
        }
        defects.holes += solids[index].holes;
        solidArea += inspector ? sourceArea(solids[index]) : 0;
        shells.push_back(
            {std::move(solids[index]), sorted.insideOut[index] ? ShellKind::insideOut : ShellKind::outwards});
    }
    if (inspector) {
        const double share = 2 * sourceArea(sorted.sheets) >= solidArea ? mainSheetShare : straySheetShare;
        lineSheets(sorted.sheets, share * diagonal, diagonal, &*inspector, shells, defects);
    }
    return shells;
}

void addShell(ClosedSolid& solid, const MeshShell& shell, std::uint32_t body) {
    solid.add(shell);
    solid.bodies.resize(solid.triangles.size(), body);
}

/// A shell that lies free within a solid one is a cavity if the two were wound in opposite senses.
void addNestedShells(ClosedSolid& solid, std::vector<ClosedShell> closed) {
    for (ClosedShell& each : closed) {
        each.volume = each.shell.volume();
    }
    std::stable_sort(closed.begin(), closed.end(),
                     [](const ClosedShell& a, const ClosedShell& b) { return a.volume > b.volume; });
    // The search is for cavities, or to prove a mesh sound. Sheets matter to neither, and may be very many.
    const bool searches =
        solid.defects.isSound() || std::any_of(closed.begin(), closed.end(), [](const ClosedShell& each) {
            return each.kind == ShellKind::insideOut;
        });
    const auto rest = std::stable_partition(closed.begin(), closed.end(), [&](const ClosedShell& each) {
        return searches && (each.kind != ShellKind::lined || solid.defects.thickness == 0);
    });
    std::vector<MeshShell> shells;
    std::for_each(closed.begin(), rest, [&](ClosedShell& each) { shells.push_back(std::move(each.shell)); });
    auto [parents, crossing] = findNesting(shells);
    std::vector<bool> crosses(shells.size()), cavities(shells.size());
    for (std::uint32_t shell = 0; shell < shells.size(); ++shell) {
        if (crossing.find(shell) != shell) {
            crosses[shell] = crosses[crossing.find(shell)] = true;
        }
    }
    for (std::uint32_t shell = 0; shell < shells.size(); ++shell) {
        const std::uint32_t parent = parents[shell];
        const bool inSolid = parent != noIndex && !cavities[parent];
        cavities[shell] = inSolid && !crosses[shell] && closed[shell].kind != closed[parent].kind &&
                          closed[shell].volume < backFaceShare * closed[parent].volume;
        if (cavities[shell]) {
            shells[shell].turnInsideOut();
        } else {
            solid.defects.insideOutShells += closed[shell].kind == ShellKind::insideOut ? 1 : 0;
            solid.defects.overlaps = solid.defects.overlaps || inSolid || crosses[shell];
        }
        addShell(solid, shells[shell], cavities[shell] ? parent : shell);
    }
    solid.bodyCount = static_cast<std::uint32_t>(shells.size());
    std::for_each(rest, closed.end(),
                  [&](const ClosedShell& each) { addShell(solid, each.shell, solid.bodyCount++); });
}

/// Those that were wound against most of their shell.
std::size_t countFlipped(std::span<const ClosedShell> shells) {
    std::size_t count = 0;
    for (const ClosedShell& each : shells) {
        std::array<std::size_t, 2> ways{};
        for (const TriangleOrigin& origin : each.shell.origins) {
            ways[origin.turned ? 1 : 0] += origin.isSkin() ? 1 : 0;
        }
        count += std::min(ways[0], ways[1]);
    }
    return count;
}

} // namespace

ClosedSolid closeMesh(const Mesh& mesh, double thickness) {
    ClosedSolid solid;
    MeshDefects& defects = solid.defects;
    const double diagonal = length(boundsOf(mesh.positions).size());
    SortedSurfaces sorted = sortSurfaces(mesh, defects);
    std::vector<ClosedShell> shells = thickness > 0 ? lineAll(std::move(sorted), thickness, diagonal, defects)
                                                    : capOrLine(std::move(sorted), diagonal, defects);
    defects.flippedTriangles = countFlipped(shells);
    addNestedShells(solid, std::move(shells));
    if (defects.hiddenBacks + defects.flippedTriangles + defects.insideOutShells > 0) {
        defects.changedView = changedShareOfView(mesh, solid, std::max(thickness, mainSheetShare * diagonal));
    }
    return solid;
}

MassProperties massOf(const ClosedSolid& solid) {
    const MassProperties enclosed = enclosedMass(solid.points, solid.triangles);
    if (solid.triangles.empty() || (solid.defects.isSound() && isPossible(enclosed, solid.points))) {
        return enclosed;
    }
    return unitedMass(solid.points, solid.triangles, wholeMassLines);
}

std::vector<bool> turnAsInSolid(Mesh& mesh, const ClosedSolid& solid) {
    // One that is also in the solid as it came, as a sheet, stays so.
    std::vector<bool> turned(mesh.triangles.size());
    for (const bool way : {true, false}) {
        for (const TriangleOrigin& origin : solid.origins) {
            if (origin.isSkin() && origin.turned == way) {
                turned[origin.triangle] = way;
            }
        }
    }
    for (std::size_t index = 0; index < turned.size(); ++index) {
        if (!turned[index]) {
            continue;
        }
        Triangle& triangle = mesh.triangles[index];
        std::swap(triangle[1], triangle[2]);
        const Vec3 facing = TrianglePoints::of(mesh.positions, triangle).areaVector();
        for (const std::uint32_t vertex : triangle) {
            if (!mesh.normals.empty() && dot(mesh.normals[vertex].as<double>(), facing) < 0) {
                mesh.normals[vertex] *= -1;
                if (!mesh.tangents.empty()) {
                    mesh.tangents[vertex].sign *= -1;
                }
            }
        }
    }
    return turned;
}

} // namespace rv
