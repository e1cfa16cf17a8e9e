#include "scene/build/neighbourhood.hpp"

#include "core/parallel.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/clearance.hpp"
#include "geometry/mesh_tools.hpp"

#include <map>

namespace rv::scene {
namespace {

/// For one shape, however many copies wear it. Those of a grid all have the same few.
constexpr std::size_t mostNeighbours = 256, mostObstacles = 200'000;

Vec3 toWorld(const Piece& piece, Vec3 point) {
    return piece.position + rotate(piece.orientation, multiplyEach(point, piece.stretch));
}

Vec3 toShape(const Piece& piece, Vec3 point) {
    return divideEach(unrotate(piece.orientation, point - piece.position), piece.stretch);
}

template <typename Map>
Bounds mappedBounds(const Bounds& box, Map map) {
    Bounds result;
    for (int corner = 0; corner < 8; ++corner) {
        const auto pick = [&](int axis) {
            return (corner >> axis & 1) != 0 ? box.high[axis] : box.low[axis];
        };
        result.include(map(Vec3{pick(0), pick(1), pick(2)}));
    }
    return result;
}

bool canPush(const Piece& a, const Piece& b) {
    return (a.drive == Drive::simulated || b.drive == Drive::simulated) && (a.collidesWith & b.groups) != 0 &&
           (b.collidesWith & a.groups) != 0;
}

/// The triangles that stand for a shape as an obstacle.
struct ObstacleFaces {
    std::vector<TrianglePoints> faces;
    BoxTree tree;

    static ObstacleFaces of(std::vector<TrianglePoints> faces) {
        std::vector<Bounds> boxes(faces.size());
        std::transform(faces.begin(), faces.end(), boxes.begin(), std::mem_fn(&TrianglePoints::bounds));
        return {std::move(faces), BoxTree(boxes)};
    }
};

enum class Against : std::uint8_t { meshes, parts };

class Neighbourhood {
public:
    Neighbourhood(Model& model, std::span<const std::uint32_t> families, std::vector<std::uint8_t> loose)
        : model_(model), families_(families), loose_(std::move(loose)), shapeBounds_(boundsOfShapes(model)),
          tree_(boundsOfPieces()) {}

    void clear(Against against) {
        const auto surfaceOf = against == Against::meshes ? facesOfMesh : facesOfParts;
        std::map<std::uint32_t, ObstacleFaces> known;
        const auto facesOf = [&](std::uint32_t shape) -> const ObstacleFaces& {
            const auto found = known.find(shape);
            return found != known.end()
                       ? found->second
                       : known.emplace(shape, ObstacleFaces::of(surfaceOf(model_.shapes[shape])))
                             .first->second;
        };
        std::vector<std::vector<TrianglePoints>> obstacles(model_.shapes.size());
        std::vector<std::size_t> neighbours(model_.shapes.size());
        for (std::uint32_t own = 0; own < model_.pieces.size(); ++own) {
            const Piece& piece = model_.pieces[own];
            std::vector<TrianglePoints>& near = obstacles[piece.shape];
            const auto hasRoom = [&] {
                return neighbours[piece.shape] < mostNeighbours && near.size() < mostObstacles;
            };
            if (loose_[piece.shape] == 0 || !hasRoom()) {
                continue;
            }
            if (against == Against::meshes) {
                addGround(piece, near);
            }
            const Bounds reach = worldBounds(piece);
            const auto isNear = [&](const Bounds& box) { return hasRoom() && overlap(box, reach); };
            tree_.search(reach.low, isNear, [&](std::uint32_t index) {
                const Piece& other = model_.pieces[index];
                if (families_[index] != families_[own] && canPush(piece, other) &&
                    (against == Against::meshes || loose_[other.shape] != 0)) {
                    const std::size_t before = near.size();
                    addFaces(piece, other, facesOf(other.shape), near);
                    neighbours[piece.shape] += near.size() > before ? 1 : 0;
                }
            });
        }
        parallelForEach(obstacles.size(), [&](std::size_t shape) {
            if (!obstacles[shape].empty()) {
                clearPartsOf(model_.shapes[shape], obstacles[shape]);
            }
        });
    }

private:
    static std::vector<Bounds> boundsOfShapes(const Model& model) {
        std::vector<Bounds> boxes;
        for (const Shape& shape : model.shapes) {
            Bounds& box = boxes.emplace_back(boundsOf(shape.mesh.positions));
            for (const ConvexPart& part : shape.parts) {
                box.include(boundsOf(part.points));
            }
        }
        return boxes;
    }

    Bounds worldBounds(const Piece& piece) const {
        return mappedBounds(shapeBounds_[piece.shape], [&](Vec3 point) { return toWorld(piece, point); });
    }

    std::vector<Bounds> boundsOfPieces() const {
        std::vector<Bounds> boxes;
        for (const Piece& piece : model_.pieces) {
            boxes.push_back(worldBounds(piece));
        }
        return boxes;
    }

    void addFaces(const Piece& piece, const Piece& other, const ObstacleFaces& obstacle,
                  std::vector<TrianglePoints>& near) const {
        const Bounds& own = shapeBounds_[piece.shape];
        const Bounds there =
            mappedBounds(own, [&](Vec3 point) { return toShape(other, toWorld(piece, point)); });
        const auto here = [&](Vec3 point) { return toShape(piece, toWorld(other, point)); };
        obstacle.tree.forEachOverlap(there, [&](std::uint32_t index) {
            const auto [a, b, c] = obstacle.faces[index];
            if (const TrianglePoints face{here(a), here(b), here(c)}; overlap(face.bounds(), own)) {
                near.push_back(face);
            }
        });
    }

    /// Only the thickness that a sheet was given can reach into the ground while the mesh does not.
    void addGround(const Piece& piece, std::vector<TrianglePoints>& near) const {
        const Bounds box = worldBounds(piece);
        if (!model_.ground || piece.drive != Drive::simulated || box.low.y >= model_.ground->height) {
            return;
        }
        const auto lowest = [&](std::span<const Vec3> points) {
            double height = infinity;
            for (const Vec3 point : points) {
                height = std::min(height, toWorld(piece, point).y);
            }
            return height;
        };
        const Shape& shape = model_.shapes[piece.shape];
        const double size = length(box.size()),
                     floor = std::min(model_.ground->height, lowest(shape.mesh.positions));
        constexpr double rounding = 1e-6;
        if (std::any_of(shape.parts.begin(), shape.parts.end(), [&](const ConvexPart& part) {
                return lowest(part.points) < floor - rounding * size;
            })) {
            const auto at = [&](double x, double z) {
                return toShape(piece, {box.center().x + x * size, floor, box.center().z + z * size});
            };
            near.push_back({at(-2, -1), at(0, 2), at(2, -1)});
        }
    }

    Model& model_;
    std::span<const std::uint32_t> families_;
    std::vector<std::uint8_t> loose_; ///< For each shape, whether its parts hold more than its mesh.
    std::vector<Bounds> shapeBounds_;
    BoxTree tree_;
};

} // namespace

void makeRoomForNeighbours(Model& model, std::span<const std::uint32_t> families) {
    const bool alike =
        std::adjacent_find(families.begin(), families.end(), std::not_equal_to()) == families.end();
    if (alike && (families.size() > 1 || !model.ground)) {
        return;
    }
    std::vector<std::uint8_t> loose(model.shapes.size());
    parallelForEach(loose.size(),
                    [&](std::size_t shape) { loose[shape] = partsFitExactly(model.shapes[shape]) ? 0 : 1; });
    if (std::find(loose.begin(), loose.end(), 1) != loose.end()) {
        // Two hulls can overlap where neither holds any of the other's mesh.
        Neighbourhood neighbourhood(model, families, std::move(loose));
        neighbourhood.clear(Against::meshes);
        neighbourhood.clear(Against::parts);
    }
}

} // namespace rv::scene
