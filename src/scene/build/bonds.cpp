#include "scene/build/bonds.hpp"

#include "geometry/touching.hpp"
#include "scene/build/bond_strength.hpp"
#include "scene/build/handover.hpp"
#include "scene/build/loose_parts.hpp"
#include "scene/patterns.hpp"

#include <map>

namespace rv::scene {
namespace {

struct GluedFace {
    SharedFace face;                 ///< Between pieces of the model.
    const Bonding* stated = nullptr; ///< The scene's own entry, if one made it.
};

/// A face in the axes of an assembly, moved to where the piece of its first element starts.
SharedFace placedFace(const SharedFace& face, const Assembly& assembly, std::span<const std::uint32_t> copy,
                      const Model& model) {
    const PlacedMesh placed = placedMesh(model, copy[face.a]);
    const Vec3 stretch = placed.stretch, normal = divideEach(face.normal, stretch);
    return {copy[face.a], copy[face.b], placed.toWorld(face.center - assembly.elements[face.a].mass.center),
            rotate(placed.orientation, normalized(normal)),
            face.area * stretch.x * stretch.y * stretch.z * length(normal)};
}

/// A gap wider than the pieces would bond each to many that it cannot see, at a cost by their square.
void checkGap(double gap, std::span<const std::uint32_t> pieces, const Model& model, const char* key) {
    double size = 0; // The edge of a cube with the same inertia.
    for (const std::uint32_t index : pieces) {
        const Piece& piece = model.pieces[index];
        size += std::sqrt(2 * (piece.inertia.x.x + piece.inertia.y.y + piece.inertia.z.z) / piece.mass);
    }
    size /= static_cast<double>(pieces.size());
    if (gap > size) {
        throw Error(Fault::input, concat(key, " is ", gap, " m; the limit is the mean size of its pieces, ",
                                         lengthText(size)));
    }
}

class Bonder {
public:
    Bonder(const SceneContents& contents, std::span<const BodyPieces> bodies,
           std::span<const PieceSource> sources, Model& model, Warnings& warnings)
        : contents_(contents), bodies_(bodies), sources_(sources), model_(model), warnings_(warnings),
          groups_(model.pieces.size()) {}

    void run() {
        for (const BodyPieces& body : bodies_) {
            withPlace([&] { return concat("bodies[", body.body, ']'); }, [&] { glueWithin(body); });
        }
        for (std::size_t index = 0; index < contents_.bonds.size(); ++index) {
            withPlace([&] { return concat("bonds[", index, ']'); }, [&] { glueBetween(index); });
        }
        for (const BodyPieces& body : bodies_) {
            bridgeLooseParts(body);
        }
        makeBonds();
        warnOfBodies();
    }

private:
    const BodyOptions& optionsOf(std::uint32_t piece) const { return sources_[piece].keys->options(); }

    std::vector<std::uint32_t> withBonds(std::span<const std::uint32_t> pieces) const {
        std::vector<std::uint32_t> bonded;
        std::copy_if(pieces.begin(), pieces.end(), std::back_inserter(bonded),
                     [&](std::uint32_t piece) { return optionsOf(piece).bonds.has_value(); });
        return bonded;
    }

    /// The pieces of one copy, given the place of its first among those of the body.
    std::span<const std::uint32_t> copyAt(const BodyPieces& body, std::size_t first) const {
        return std::span(body.pieces).subspan(first, sources_[body.pieces[first]].assembly->elements.size());
    }

    void glue(SharedFace face, const Bonding* stated = nullptr) {
        if (face.a > face.b) {
            face = {face.b, face.a, face.center, -face.normal, face.area};
        }
        const Piece &a = model_.pieces[face.a], &b = model_.pieces[face.b];
        if (a.track && b.track ? keepTogether(a, b) : a.track == b.track) {
            glued_.push_back({face, stated});
            groups_.join(face.a, face.b);
        }
    }

    void glueWhereTouching(std::span<const std::uint32_t> pieces, const Bonding* stated,
                           const PairFilter& accepts) {
        if (pieces.empty() || model_.pieces[pieces.front()].solid == model_.pieces[pieces.back()].solid) {
            return;
        }
        std::vector<SolidPiece> solids;
        double widest = 0;
        for (const std::uint32_t index : pieces) {
            const std::optional<Bonding>& own = optionsOf(index).bonds;
            const double gap =
                stated != nullptr && stated->gap ? *stated->gap : (own ? own->gap.value_or(0) : 0);
            solids.push_back(
                {placedMesh(model_, index), model_.pieces[index].solid, model_.pieces[index].volume, gap});
            widest = std::max(widest, gap);
        }
        checkGap(widest, pieces, model_, stated != nullptr ? "gap" : "bonds.gap");
        for (const SharedFace& face : findTouchingFaces(solids, accepts)) {
            glue({pieces[face.a], pieces[face.b], face.center, face.normal, face.area}, stated);
        }
    }

    void glueWithin(const BodyPieces& body) {
        const std::vector<std::uint32_t> bonded = withBonds(body.pieces);
        for (std::size_t first = 0; !bonded.empty() && first < body.pieces.size();
             first += copyAt(body, first).size()) {
            const std::span<const std::uint32_t> copy = copyAt(body, first);
            const Assembly& assembly = *sources_[copy[0]].assembly;
            for (const SharedFace& face : assembly.faces) {
                if (optionsOf(copy[face.a]).bonds) {
                    glue(placedFace(face, assembly, copy, model_));
                }
            }
        }
        glueWhereTouching(bonded, nullptr, [](std::uint32_t, std::uint32_t) { return true; });
    }

    void glueBetween(std::size_t index) {
        const SceneBonding& entry = contents_.bonds[index];
        std::vector<std::uint32_t> pieces;
        std::vector<std::array<bool, 2>> sides;
        for (const BodyPieces& body : bodies_) {
            const std::string& name = contents_.bodies[body.body].name;
            const std::array side{matchesPattern(entry.between[0], name),
                                  matchesPattern(entry.between[1], name)};
            for (const std::uint32_t piece :
                 side[0] || side[1] ? std::span(body.pieces) : std::span<const std::uint32_t>()) {
                if (model_.pieces[piece].drive == Drive::simulated && !optionsOf(piece).loose) {
                    pieces.push_back(piece);
                    sides.push_back(side);
                }
            }
        }
        const std::size_t before = glued_.size();
        glueWhereTouching(pieces, &entry.bonding, [&](std::uint32_t a, std::uint32_t b) {
            return (sides[a][0] && sides[b][1]) || (sides[a][1] && sides[b][0]);
        });
        const auto made = std::span(glued_).subspan(before);
        const auto inRegion = [&](const GluedFace& each) {
            return regionAt(entry.bonding, each.face.center) != nullptr;
        };
        if (made.empty()) {
            warnings_.push_back(concat("bonds[", index, "] found nothing to bond: no face of ",
                                       quote(entry.between[0]), " lies against or in ",
                                       quote(entry.between[1]),
                                       R"(. Move them together, or give a larger "gap")"));
        } else if (!entry.bonding.regions.empty() && std::none_of(made.begin(), made.end(), inRegion)) {
            warnings_.push_back(
                concat("bonds[", index, "].regions hold none of its bonds; they are boxes in the world"));
        }
    }

    /// It comes last, so that parts which other bodies join are not taken for loose.
    void bridgeLooseParts(const BodyPieces& body) {
        for (std::size_t first = 0; first < body.pieces.size(); first += copyAt(body, first).size()) {
            const std::vector<std::uint32_t> bonded = withBonds(copyAt(body, first));
            for (const SharedFace& bridge : findBridges(bonded, groups_, sources_, model_)) {
                glue(bridge);
            }
        }
    }

    /// Where several entries glue one pair, the last stands.
    void makeBonds() {
        const auto pairOf = [](const GluedFace& each) { return std::pair(each.face.a, each.face.b); };
        std::stable_sort(glued_.begin(), glued_.end(),
                         [&](const GluedFace& a, const GluedFace& b) { return pairOf(a) < pairOf(b); });
        for (std::size_t index = 0; index < glued_.size(); ++index) {
            if (index + 1 == glued_.size() || pairOf(glued_[index]) != pairOf(glued_[index + 1])) {
                model_.bonds.push_back(makeBond(glued_[index].face, glued_[index].stated, sources_, model_));
            }
        }
    }

    void warnOfBodies() {
        std::map<std::uint32_t, bool> hasBondInRegion; // By each body that has a bond at all.
        for (const Bond& bond : model_.bonds) {
            for (const std::uint32_t piece : {bond.a, bond.b}) {
                const std::optional<Bonding>& own = optionsOf(piece).bonds;
                bool& found = hasBondInRegion[model_.pieces[piece].body];
                found = found || (own && regionAt(*own, bond.center) != nullptr);
            }
        }
        for (const BodyPieces& body : bodies_) {
            const std::vector<std::uint32_t> bonded = withBonds(copyAt(body, 0));
            const auto warn = [&](const std::string& words) {
                warnings_.push_back(concat("bodies[", body.body, "].bonds", words));
            };
            const auto hasRegions = [&](std::uint32_t piece) {
                return !optionsOf(piece).bonds->regions.empty();
            };
            if (bonded.empty()) {
                continue;
            }
            if (!hasBondInRegion.contains(body.body)) {
                warn(" found nothing to bond; they join the shards, parts or copies of one body where those "
                     "touch");
                continue;
            }
            if (!hasBondInRegion[body.body] && std::any_of(bonded.begin(), bonded.end(), hasRegions)) {
                warn(".regions hold none of its bonds; they are boxes in the world");
            }
            if (const std::string loose = describeLooseParts(bonded, groups_, sources_, model_);
                !loose.empty()) {
                warn(concat(' ', loose, R"(. A larger "gap" joins them)"));
            }
        }
    }

    const SceneContents& contents_;
    std::span<const BodyPieces> bodies_;
    std::span<const PieceSource> sources_;
    Model& model_;
    Warnings& warnings_;
    std::vector<GluedFace> glued_;
    DisjointSets groups_; ///< Of the pieces that are glued so far.
};

} // namespace

void addBonds(const SceneContents& contents, std::span<const BodyPieces> bodies,
              std::span<const PieceSource> sources, Model& model, Warnings& warnings) {
    if (!bodies.empty()) {
        Bonder(contents, bodies, sources, model, warnings).run();
    }
}

} // namespace rv::scene
