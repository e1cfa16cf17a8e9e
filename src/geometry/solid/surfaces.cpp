// Every shell is capped on trial, and its winding numbers then tell whether there is solid behind its faces.
#include "geometry/solid/surfaces.hpp"

#include "core/parallel.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/ray_caster.hpp"
#include "geometry/solid/doubled.hpp"
#include "geometry/winding.hpp"

#include <map>

namespace rv {
namespace {

constexpr double crackShare = 2e-3; ///< Of the mesh's diagonal: the widest gap that is stitched.

/// Of a shell's faces, that may have no solid behind them, as where a bevel passes through itself.
constexpr double mostBareShare = 0.1;
constexpr double beyondCapFactor = 2; ///< Times the bare share: if more is beyond the cap, it belongs there.

/// Of a shell's diagonal. With less behind its faces on average, its caps have made no solid of it.
constexpr double leastCappedDepth = 1e-3;
// Of the area of a shell's faces.
constexpr double wideCapShare = 0.7;
constexpr double mostBentCapShare = 0.96; ///< Bent caps that are any larger just follow a cloth.

constexpr double onCapShare = 1e-6; ///< Of a shell's diagonal.

struct ShellVerdict {
    bool solid = false, insideOut = false;
    WindingSurvey survey{1};
};

bool holdsEnough(const CappedShell& shell, double volume) {
    double faceArea = 0, capArea = 0;
    for (std::size_t index = 0; index < shell.triangles.size(); ++index) {
        (index < shell.faceCount ? faceArea : capArea) += shell.at(index).area();
    }
    const double leastVolume = capArea > wideCapShare * faceArea
                                   ? leastCappedDepth * length(boundsOf(shell.points).size()) * capArea
                                   : 0;
    return std::isnormal(volume) && volume > leastVolume &&
           (shell.flatCaps || capArea <= mostBentCapShare * faceArea);
}

/// Turns the shell outwards.
ShellVerdict judgeShell(CappedShell& shell) {
    const double volume = shell.volume();
    ShellVerdict verdict{false, volume < 0};
    if (verdict.insideOut) {
        shell.turnInsideOut();
    }
    if (holdsEnough(shell, std::abs(volume))) {
        verdict.survey = surveyWinding(shell.points, shell.triangles, shell.faceCount);
        verdict.solid = verdict.survey.bareShare <= mostBareShare;
    }
    return verdict;
}

struct JudgedShells {
    std::vector<CappedShell> shells;
    std::vector<ShellVerdict> verdicts;
};

JudgedShells judgeShells(std::vector<MeshShell> shells) {
    JudgedShells judged{capShells(std::move(shells))};
    judged.verdicts.resize(judged.shells.size());
    constexpr std::size_t run = 16;
    parallelFor(judged.shells.size(), run, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            judged.verdicts[index] = judgeShell(judged.shells[index]);
        }
    });
    return judged;
}

Soup asInSource(Soup shell) {
    for (std::size_t index = 0; index < shell.triangles.size(); ++index) {
        if (shell.origins[index].turned) {
            shell.turnOver(index);
        }
    }
    return shell;
}

/// Shells that are beyond doubt stay as they are, so solids that share a face keep it.
void shedDoubledFaces(JudgedShells& judged, double crackWidth, SortedSurfaces& sorted, MeshDefects& defects) {
    const auto isSure = [&](std::size_t index) {
        const ShellVerdict& verdict = judged.verdicts[index];
        return verdict.solid && !verdict.insideOut && verdict.survey.bareShare == 0;
    };
    Soup all;
    const auto gather = [&](bool sure) {
        for (std::size_t index = 0; index < judged.shells.size(); ++index) {
            if (isSure(index) == sure) {
                all.add(asInSource(judged.shells[index].uncapped()));
            }
        }
        return all.triangles.size();
    };
    const std::size_t doubtful = gather(false);
    std::optional<UndoubledSoup> undoubled =
        doubtful > 0 && gather(true) > 0 ? undouble(all, doubtful) : std::nullopt;
    if (!undoubled) {
        return;
    }
    defects.hiddenBacks = undoubled->shed;
    sorted.sheets = std::move(undoubled->twoSided);
    MeshDefects remaining;
    JudgedShells again = judgeShells(findShells(std::move(undoubled->single), crackWidth, remaining));
    for (std::size_t index = 0; index < judged.shells.size(); ++index) {
        if (isSure(index)) {
            again.shells.push_back(std::move(judged.shells[index]));
            again.verdicts.push_back(judged.verdicts[index]);
        }
    }
    judged = std::move(again);
}

/// The few faces of a solid that have nothing behind them. Each needs a lining as well.
Soup bareFacesOf(const CappedShell& shell) {
    const RayCaster caster(shell.points, shell.triangles);
    const double depth = onCapShare * length(caster.tree().nodes()[0].bounds.size());
    return shell.where([&](std::uint32_t index) {
        const TrianglePoints face = shell.at(index);
        return index < shell.faceCount && caster.windingAt(face.center() - face.normal() * depth) <= 0;
    });
}

/// Divides the triangles that cross the plane, and returns what lies behind it and what beyond.
std::pair<Soup, Soup> partAtPlane(Soup soup, const Plane& plane, double onPlane) {
    std::vector<EdgeSplit> splits;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> crossings;
    for (std::uint32_t edge = 0; edge < 3 * soup.triangles.size(); ++edge) {
        const Triangle& triangle = soup.triangles[edge / 3];
        const std::uint32_t from = triangle[edge % 3], to = triangle[nextCorner(edge % 3)];
        const double start = plane.distance(soup.points[from]), end = plane.distance(soup.points[to]);
        if (std::min(start, end) < -onPlane && std::max(start, end) > onPlane) {
            const double share = start / (start - end);
            const auto [crossing, isNew] =
                crossings.try_emplace(std::minmax(from, to), static_cast<std::uint32_t>(soup.points.size()));
            if (isNew) {
                soup.points.push_back(soup.points[from] + (soup.points[to] - soup.points[from]) * share);
            }
            splits.push_back({edge, share, crossing->second});
        }
    }
    splitEdges(soup, std::move(splits));
    const auto isBeyond = [&](std::uint32_t index) {
        return plane.distance(soup.at(index).center()) > onPlane / 3;
    };
    return {soup.where([&](std::uint32_t index) { return !isBeyond(index); }), soup.where(isBeyond)};
}

/// A shell may reach out through its own cap, as a pit does below the skirt of its tile. If what stays behind
/// the cap is a solid, this adds it, with the rest as a sheet, and returns true.
bool addAsPit(const CappedShell& shell, double bareShare, SortedSurfaces& sorted) {
    const double onPlane = onCapShare * length(boundsOf(shell.points).size());
    auto [behind, beyond] = partAtPlane(asInSource(shell.uncapped()), shell.widestCap, onPlane);
    const double outside = beyond.area();
    if (outside == 0 || outside > beyondCapFactor * bareShare * (outside + behind.area())) {
        return false;
    }
    MeshDefects unused;
    JudgedShells judged = judgeShells(findShells(std::move(behind), 0, unused));
    if (judged.shells.size() != 1 || !judged.verdicts[0].solid || judged.verdicts[0].insideOut) {
        return false;
    }
    sorted.solids.push_back(std::move(judged.shells[0]));
    sorted.insideOut.push_back(false);
    sorted.sheets.add(beyond);
    return true;
}

} // namespace

void SortedSurfaces::addSheet(Soup faces) {
    sheets.add(asInSource(std::move(faces)));
}

SortedSurfaces sortSurfaces(const Mesh& mesh, MeshDefects& defects) {
    const double crackWidth = crackShare * length(boundsOf(mesh.positions).size());
    JudgedShells judged = judgeShells(findShells(Soup::of(mesh), crackWidth, defects));
    SortedSurfaces sorted;
    shedDoubledFaces(judged, crackWidth, sorted, defects);
    for (std::size_t index = 0; index < judged.shells.size(); ++index) {
        CappedShell& shell = judged.shells[index];
        const ShellVerdict& verdict = judged.verdicts[index];
        // The faces beyond the cap are bare as they came, and the others if the shell was turned.
        const double bare = verdict.insideOut ? 1 - verdict.survey.bareShare : verdict.survey.bareShare;
        if (shell.holes > 0 && shell.flatCaps && verdict.survey.overlaps && addAsPit(shell, bare, sorted)) {
            continue;
        }
        if (verdict.solid) {
            defects.overlaps = defects.overlaps || verdict.survey.overlaps;
            if (verdict.survey.bareShare > 0) {
                sorted.addSheet(bareFacesOf(shell));
            }
            sorted.solids.push_back(std::move(shell));
            sorted.insideOut.push_back(verdict.insideOut);
        } else {
            sorted.addSheet(shell.uncapped());
        }
    }
    return sorted;
}

} // namespace rv
