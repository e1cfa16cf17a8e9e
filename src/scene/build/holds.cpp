// What holds a body's pieces: a release that has not reached them, anchors and bonds.
#include "geometry/box_tree.hpp"
#include "scene/build/handover.hpp"
#include "scene/build/loose_parts.hpp"
#include "scene/build/pieces.hpp"

#include <map>

namespace rv::scene {
namespace {

Vec3 defaultSweepStart(const Release& release, std::span<const Piece> pieces) {
    if (const auto& along = release.direction) {
        const auto earlier = [&](const Piece& a, const Piece& b) {
            return dot(a.position, *along) < dot(b.position, *along);
        };
        return std::min_element(pieces.begin(), pieces.end(), earlier)->position;
    }
    Bounds bounds;
    for (const Piece& piece : pieces) {
        bounds.include(piece.position);
    }
    return bounds.center();
}

Bounds placedBounds(const Mesh& mesh, const Piece& piece) {
    Bounds bounds;
    for (const Vec3& point : mesh.positions) {
        bounds.include(piece.position + rotate(piece.orientation, multiplyEach(point, piece.stretch)));
    }
    return bounds;
}

/// Faces in the axes of the assembly, moved to where each copy starts. Only a primitive that is not fractured
/// has more than one assembly, and those have no faces.
void addFacesOfCopies(std::span<const Copy> copies, std::span<const Piece> pieces,
                      std::span<const SharedFace> own, std::vector<SharedFace>& faces) {
    std::uint32_t first = 0;
    for (const Copy& copy : copies) {
        for (const SharedFace& face : own) {
            // A track takes the place of the copy's own position, turn and size.
            const Piece& piece = pieces[first + face.a];
            const Vec3 stretch = piece.stretch, normal = divideEach(face.normal, stretch);
            const Quat turn = piece.track ? piece.orientation : copy.orientation;
            const Vec3 center = multiplyEach(copy.shape.assembly->elements[face.a].mass.center, stretch);
            const Vec3 origin = piece.track ? piece.position - rotate(turn, center) : copy.position;
            faces.push_back({first + face.a, first + face.b,
                             origin + rotate(turn, multiplyEach(face.center, stretch)),
                             rotate(turn, normalized(normal)),
                             face.area * stretch.x * stretch.y * stretch.z * length(normal)});
        }
        first += static_cast<std::uint32_t>(copy.shape.assembly->elements.size());
    }
}

/// A gap wider than the pieces would bond each to many that it cannot see, at a cost by their square.
void checkGap(double gap, std::span<const Piece> pieces) {
    double size = 0; // The edge of a cube with the same inertia.
    for (const Piece& piece : pieces) {
        size += std::sqrt(2 * (piece.inertia.x.x + piece.inertia.y.y + piece.inertia.z.z) / piece.mass);
    }
    size /= static_cast<double>(pieces.size());
    if (gap > size) {
        throw Error(Fault::input, concat("bonds.gap is ", gap,
                                         " m; the limit is the mean size of its pieces, ", lengthText(size)));
    }
}

/// The faces between different parts or copies, which have to be searched for.
void addTouchingFaces(std::span<const Copy> copies, std::span<const Piece> pieces, const Model& model,
                      double gap, std::vector<SharedFace>& faces) {
    std::vector<std::pair<std::size_t, std::uint32_t>> sources;
    for (std::size_t copy = 0; copy < copies.size(); ++copy) {
        for (const Assembly::Element& element : copies[copy].shape.assembly->elements) {
            sources.emplace_back(copy, element.part);
        }
    }
    if (sources.front() == sources.back()) {
        return;
    }
    checkGap(gap, pieces);
    std::vector<PlacedMesh> placed;
    for (const Piece& piece : pieces) {
        placed.push_back({&model.shapes[piece.shape].mesh, piece.position, piece.orientation, piece.stretch});
    }
    for (const SharedFace& face : findNeighbours(placed, gap)) {
        if (sources[face.a] != sources[face.b]) {
            faces.push_back(face);
        }
    }
}

} // namespace

void sweepRelease(const Body& body, std::size_t first, Model& model) {
    const Release& release = body.options().release;
    if (!release.speed) {
        return;
    }
    const std::span<Piece> pieces = std::span(model.pieces).subspan(first);
    const Vec3 start = release.from ? *release.from : defaultSweepStart(release, pieces);
    for (Piece& piece : pieces) {
        const Vec3 away = piece.position - start;
        piece.releaseTime +=
            (release.direction ? std::max(0.0, dot(away, *release.direction)) : length(away)) /
            *release.speed;
    }
}

std::size_t anchorPieces(const Body& body, std::size_t first, Model& model) {
    constexpr double touching = 1e-9; ///< m. A face that lies in the side of an anchor's box is in it.
    const std::vector<Bounds>& anchors = body.options().anchors;
    const auto isPinned = [&anchors](const Bounds& bounds) {
        return std::any_of(anchors.begin(), anchors.end(),
                           [&](const Bounds& box) { return overlap(grown(box, touching), bounds); });
    };
    std::map<std::uint32_t, double> radii; // By shape.
    std::size_t count = 0;
    for (Piece& piece : std::span(model.pieces).subspan(first)) {
        const Mesh& mesh = model.shapes[piece.shape].mesh;
        const auto [radius, isNew] = radii.try_emplace(piece.shape);
        for (std::size_t i = 0; isNew && i < mesh.positions.size(); ++i) {
            radius->second = std::max(radius->second, length(mesh.positions[i]));
        }
        // Only a piece that lies across the side of a box needs a look at its vertices.
        const Vec3 reach = Vec3{1, 1, 1} * (radius->second * largest(piece.stretch));
        piece.anchored = isPinned({piece.position, piece.position}) ||
                         (isPinned({piece.position - reach, piece.position + reach}) &&
                          isPinned(placedBounds(mesh, piece)));
        count += piece.anchored ? 1 : 0;
    }
    return count;
}

std::string bondPieces(const Body& body, std::span<const Copy> copies, std::size_t first, Model& model) {
    const Bonding& bonding = *body.options().bonds;
    std::vector<SharedFace> faces;
    const std::span<const Piece> pieces = std::span(model.pieces).subspan(first);
    addFacesOfCopies(copies, pieces, copies.front().shape.assembly->faces, faces);
    addTouchingFaces(copies, pieces, model, bonding.gap.value_or(0), faces);
    const LooseParts loose =
        findLooseParts(body, copies.front(), faces, model.pieces.size() - first, first, model);
    addFacesOfCopies(copies, pieces, loose.bridges, faces);
    faces = sumByPair(std::move(faces));
    if (body.options().hasGivenMotion()) {
        std::erase_if(faces,
                      [&](const SharedFace& face) { return !keepTogether(pieces[face.a], pieces[face.b]); });
    }

    const Ranged<double> strength = bonding.strength.value_or(body.substance.strength);
    const auto offset = static_cast<std::uint32_t>(first);
    for (const SharedFace& face : faces) {
        model.bonds.push_back({offset + face.a, offset + face.b, face.center, face.normal, face.area,
                               strength.draw(copies.front().random.branch(face.a).branch(face.b), "bond")});
    }
    if (faces.empty()) {
        return "found nothing to bond; they join the shards, parts or copies of one body where those touch";
    }
    return loose.complaint.empty() ? "" : loose.complaint + R"(. A larger "gap" joins them)";
}

} // namespace rv::scene
