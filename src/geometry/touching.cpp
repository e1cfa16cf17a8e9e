// The stages: pairs whose boxes meet, the outer triangles of their pieces, what each pair shares, and a
// choice for each two solids of the side that measures their overlap.
#include "geometry/touching.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "geometry/facing.hpp"

#include <map>

namespace rv {
namespace {

constexpr double levelShare = 1e-4; ///< Of a piece's diagonal. Faces this near lie in one plane.
constexpr double grazeShare = 0.01; ///< Of a piece's cross-section.
/// An overlap stands in for the faces that lie against each other if it is this many times as large.
constexpr double overlapLead = 1.05;
/// Of its area. A face whose parts point every way, as round a bar that runs through, has no normal of its
/// own.
constexpr double leastAgreement = 0.1;
constexpr std::size_t touchPairsOfAnyScene = 1'000'000, touchPairsPerPiece = 100;
constexpr std::size_t touchPairsPerTask = 64;

using TouchPair = std::pair<std::uint32_t, std::uint32_t>;

struct PairTouch {
    SharedFace facing;
    std::array<SharedFace, 2> enclosed; ///< The outside of each that lies within the other.
};

class TouchSearch {
public:
    explicit TouchSearch(std::span<const SolidPiece> pieces)
        : pieces_(pieces), measures_(measureAll(pieces)), tree_(boxesOf(measures_)) {}

    std::vector<SharedFace> find(const PairFilter& accepts) {
        const std::vector<TouchPair> pairs = findPairs(accepts);
        if (pairs.empty()) {
            return {};
        }
        makeCasters();
        markCutFaces(pairs);
        std::vector<PairTouch> touches = parallelCollect<PairTouch>(
            pairs.size(), touchPairsPerTask, [&](std::size_t index, std::vector<PairTouch>& found) {
                if (const PairTouch touch = measurePair(pairs[index]);
                    touch.facing.area + touch.enclosed[0].area + touch.enclosed[1].area > 0) {
                    found.push_back(touch);
                }
            });
        return sumByPair(chooseFaces(touches));
    }

private:
    struct Measure {
        Bounds box;                                      ///< In the world.
        double diagonal = 0, section = 0, thickness = 0; ///< From its volume and its box in its own axes.
        const RayCaster* caster = nullptr;
        std::vector<bool> cut; ///< By triangle. Empty for a piece that is a whole solid.
    };

    static std::vector<Measure> measureAll(std::span<const SolidPiece> pieces) {
        std::vector<Measure> measures(pieces.size());
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const PlacedMesh& placed = pieces[index].placed;
            Measure& measure = measures[index];
            Bounds own;
            for (const Vec3 point : placed.mesh->positions) {
                own.include(point);
                measure.box.include(placed.toWorld(point));
            }
            const Vec3 size = multiplyEach(own.size(), placed.stretch);
            measure.diagonal = length(size);
            measure.section = pieces[index].volume / largest(size);
            measure.thickness =
                pieces[index].volume / largest(Vec3{size.x * size.y, size.y * size.z, size.z * size.x});
        }
        return measures;
    }

    static std::vector<Bounds> boxesOf(std::span<const Measure> measures) {
        std::vector<Bounds> boxes(measures.size());
        std::transform(measures.begin(), measures.end(), boxes.begin(), std::mem_fn(&Measure::box));
        return boxes;
    }

    double gapBetween(std::uint32_t a, std::uint32_t b) const {
        const double stated = std::max(pieces_[a].gap, pieces_[b].gap);
        return stated > 0 ? stated : defaultGapShare * std::min(measures_[a].diagonal, measures_[b].diagonal);
    }

    /// Of two pieces, the one that reaches further finds the other.
    std::vector<TouchPair> findPairs(const PairFilter& accepts) const {
        const std::size_t most = touchPairsOfAnyScene + touchPairsPerPiece * pieces_.size();
        std::vector<TouchPair> pairs;
        for (std::uint32_t own = 0; own < pieces_.size(); ++own) {
            const double reach = gapBetween(own, own);
            tree_.forEachOverlap(grown(measures_[own].box, reach), [&](std::uint32_t other) {
                const TouchPair pair = std::minmax(own, other);
                if (pieces_[own].solid != pieces_[other].solid &&
                    std::pair(reach, other) > std::pair(gapBetween(other, other), own) &&
                    overlap(grown(measures_[own].box, gapBetween(own, other)), measures_[other].box) &&
                    accepts(pair.first, pair.second)) {
                    pairs.push_back(pair);
                }
            });
            if (pairs.size() > most) {
                throw Error(Fault::input, concat("more than ", most, " pairs of its ", pieces_.size(),
                                                 " pieces lie in or against each other, which is the limit "
                                                 "for bonds; spread them out"));
            }
        }
        return pairs;
    }

    void makeCasters() {
        std::vector<std::pair<const Mesh*, std::optional<RayCaster>*>> wanted;
        for (const SolidPiece& piece : pieces_) {
            if (const auto [entry, isNew] = casters_.try_emplace(piece.placed.mesh); isNew) {
                wanted.emplace_back(entry->first, &entry->second);
            }
        }
        parallelForEach(wanted.size(), [&](std::size_t index) {
            const auto [mesh, caster] = wanted[index];
            caster->emplace(mesh->positions, mesh->triangles);
        });
        for (std::size_t index = 0; index < pieces_.size(); ++index) {
            measures_[index].caster = &casters_[pieces_[index].placed.mesh].value();
        }
    }

    /// Calls `visit(index, triangle)`, in the world, for each triangle of a piece whose box meets `region`.
    template <typename Visit>
    void forEachTriangleIn(const Bounds& region, std::uint32_t piece, Visit visit) const {
        const PlacedMesh& placed = pieces_[piece].placed;
        const Mat3 back = toMatrix(conjugate(placed.orientation));
        const Vec3 middle = placed.toMesh(region.center());
        const Vec3 half = divideEach(Mat3{absEach(back.x), absEach(back.y), absEach(back.z)} * region.size(),
                                     placed.stretch * 2.0);
        const RayCaster& caster = *measures_[piece].caster;
        caster.tree().forEachOverlap({middle - half, middle + half}, [&](std::uint32_t index) {
            const auto [a, b, c] = caster.triangle(index);
            if (const TrianglePoints world{placed.toWorld(a), placed.toWorld(b), placed.toWorld(c)};
                overlap(world.bounds(), region)) {
                visit(index, world);
            }
        });
    }

    bool liesInSolid(Vec3 point, std::uint32_t solid) const {
        bool inside = false;
        tree_.forEachOverlap({point, point}, [&](std::uint32_t piece) {
            inside = inside || (pieces_[piece].solid == solid &&
                                measures_[piece].caster->windingAt(pieces_[piece].placed.toMesh(point)) > 0);
        });
        return inside;
    }

    /// A cut face has its own solid in front of it. Only those near another solid are looked at.
    void markCutFaces(std::span<const TouchPair> pairs) {
        std::vector<Bounds> regions(pieces_.size());
        for (const auto& [a, b] : pairs) {
            regions[a].include(grown(measures_[b].box, gapBetween(a, b)));
            regions[b].include(grown(measures_[a].box, gapBetween(a, b)));
        }
        std::map<std::uint32_t, std::size_t> shardCounts;
        for (const SolidPiece& piece : pieces_) {
            ++shardCounts[piece.solid];
        }
        parallelForEach(pieces_.size(), [&](std::size_t piece) {
            const std::uint32_t solid = pieces_[piece].solid;
            if (regions[piece].empty() || shardCounts.at(solid) == 1) {
                return;
            }
            Measure& measure = measures_[piece];
            measure.cut.resize(measure.caster->size());
            forEachTriangleIn(regions[piece], static_cast<std::uint32_t>(piece),
                              [&](std::uint32_t index, const TrianglePoints& triangle) {
                                  measure.cut[index] = liesInSolid(
                                      triangle.lifted(levelShare * measure.diagonal).center(), solid);
                              });
        });
    }

    std::vector<TrianglePoints> outsideNear(std::uint32_t piece, const Bounds& region) const {
        const std::vector<bool>& cut = measures_[piece].cut;
        std::vector<TrianglePoints> found;
        forEachTriangleIn(region, piece, [&](std::uint32_t index, const TrianglePoints& triangle) {
            if ((cut.empty() || !cut[index]) && triangle.area() > 0) {
                found.push_back(triangle);
            }
        });
        return found;
    }

    /// The triangles are lifted, so that a face that is flush with the outside of `piece` is not within it.
    SharedFace faceWithin(std::span<const TrianglePoints> triangles, std::uint32_t piece, double lift,
                          SharedFace face) const {
        const PlacedMesh& placed = pieces_[piece].placed;
        Vec3 areaVector, moment;
        for (const TrianglePoints& triangle : triangles) {
            const auto [a, b, c] = triangle.lifted(lift);
            const EnclosedPart part = enclosedPart({placed.toMesh(a), placed.toMesh(b), placed.toMesh(c)},
                                                   *measures_[piece].caster);
            const double area = part.share * triangle.area();
            face.area += area;
            areaVector += triangle.areaVector() * part.share;
            moment += (placed.toWorld(part.center) - triangle.normal() * lift) * area;
        }
        if (face.area > 0) {
            const Vec3 apart = pieces_[face.b].placed.position - pieces_[face.a].placed.position;
            face.center = moment / face.area;
            face.normal = length(areaVector) > leastAgreement * face.area
                              ? normalized(areaVector) * (piece == face.b ? 1.0 : -1.0)
                              : (lengthSquared(apart) > 0 ? normalized(apart) : Vec3{0, 1, 0});
        }
        return face;
    }

    PairTouch measurePair(TouchPair pair) const {
        const auto [a, b] = pair;
        const Measure &first = measures_[a], &second = measures_[b];
        const double gap = gapBetween(a, b), flush = levelShare * std::min(first.diagonal, second.diagonal);
        const std::vector<TrianglePoints> ofFirst = outsideNear(a, grown(second.box, gap));
        const std::vector<TrianglePoints> ofSecond = outsideNear(b, grown(first.box, gap));
        const SharedFace none{a, b};
        PairTouch touch{none, {none, none}};
        // Any deeper, and the far sides of two thin plates would seem to have sunk past each other.
        const double sunk =
            std::min(sunkShare * gap, std::max(flush, std::min(first.thickness, second.thickness) / 2));
        for (const SharedFace& face : faceBetween(ofFirst, ofSecond, {gap, sunk}, none)) {
            touch.facing = face;
        }
        if (overlap(grown(first.box, -flush), second.box)) {
            touch.enclosed = {faceWithin(ofFirst, b, flush, none), faceWithin(ofSecond, a, flush, none)};
        }
        return touch;
    }

    /// A post that is sunk in a slab has its end and some of its sides within the slab, and the slab has just
    /// the post's section within the post. So the side with less is taken, unless it has next to nothing.
    std::vector<SharedFace> chooseFaces(std::span<const PairTouch> touches) const {
        std::map<TouchPair, double> enclosedAreas; // By the solid that is within, then the one round it.
        const auto solidsOf = [&](const SharedFace& face, std::size_t side) {
            const std::uint32_t a = pieces_[face.a].solid, b = pieces_[face.b].solid;
            return side == 0 ? TouchPair{a, b} : TouchPair{b, a};
        };
        for (const PairTouch& touch : touches) {
            for (const std::size_t side : {0, 1}) {
                if (touch.enclosed[side].area > 0) {
                    enclosedAreas[solidsOf(touch.facing, side)] += touch.enclosed[side].area;
                }
            }
        }
        const auto rankOf = [&](const SharedFace& face, std::size_t side) {
            const auto areaOf = [&](TouchPair solids) {
                const auto found = enclosedAreas.find(solids);
                return found == enclosedAreas.end() ? 0 : found->second;
            };
            const double own = areaOf(solidsOf(face, side)), other = areaOf(solidsOf(face, 1 - side));
            return std::tuple(own < grazeShare * other, own, solidsOf(face, side));
        };
        std::vector<SharedFace> faces;
        for (const PairTouch& touch : touches) {
            const SharedFace& enclosed =
                touch.enclosed[rankOf(touch.facing, 0) < rankOf(touch.facing, 1) ? 0 : 1];
            const SharedFace& face =
                enclosed.area > overlapLead * touch.facing.area ? enclosed : touch.facing;
            if (face.area > grazeShare * std::min(measures_[face.a].section, measures_[face.b].section)) {
                faces.push_back(face);
            }
        }
        return faces;
    }

    std::span<const SolidPiece> pieces_;
    std::vector<Measure> measures_;
    BoxTree tree_;
    std::map<const Mesh*, std::optional<RayCaster>>
        casters_; ///< Only looked up, so its order does not matter.
};

} // namespace

std::vector<SharedFace> findTouchingFaces(std::span<const SolidPiece> pieces, const PairFilter& accepts) {
    return TouchSearch(pieces).find(accepts);
}

} // namespace rv
