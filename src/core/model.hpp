// A checked scene, expanded into pieces. It never changes once built; a simulation keeps its state apart.
#pragma once

#include "core/force.hpp"
#include "core/joint.hpp"
#include "core/mesh.hpp"
#include "core/poses.hpp"
#include "core/track.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rv {

/// As Triangle, among no more than 256 points.
using SmallTriangle = std::array<std::uint8_t, 3>;

/// The convex hull of `points`, grown by `radius`. One point makes a sphere and two a capsule; more make a
/// polyhedron, whose radius is 0.
struct ConvexPart {
    std::vector<Vec3> points;
    double radius = 0;
    /// The surface of the hull, if it was at hand and has few enough points. It spares finding that again.
    std::vector<SmallTriangle> triangles{};
};

/// Geometry that pieces share, in the axes in which it was modelled, with its centre of mass at the origin.
struct Shape {
    Mesh mesh; ///< What the simulation sees. It has normals, tangents and UVs.
    /// What collides. Empty when collisions are off, and for static scenery that collides as `mesh` itself.
    std::vector<ConvexPart> parts;
    /// If there are any, the first is drawn in place of `mesh`, and the rest are its lower levels of detail.
    /// They have no bearing on the motion.
    std::vector<Mesh> dressed{};

    const Mesh& drawn() const { return dressed.empty() ? mesh : dressed.front(); }
};

struct Surface {
    double friction = 0.5;
    double restitution = 0;
    double rollingResistance = 0; ///< The lever arm of the resisting torque, as a fraction of the radius.
};

enum class Drive : std::uint8_t {
    simulated,
    fixed,     ///< Static scenery.
    keyframed, ///< Follows `Piece::track`, and pushes without being pushed.
    debris,    ///< A bit of a DebrisPool. It is pushed without pushing.
};

/// Scale and colour over a piece's life: linear between keys, held beyond them.
struct Life {
    enum class Clock : std::uint8_t { scene, firstMove, firstImpact, rest };

    Clock clock = Clock::scene; ///< The event that key times count from. Until it comes, the first keys hold.
    std::vector<std::pair<double, double>> scale;
    std::vector<std::pair<double, Color>> color; ///< Multiplies the piece's own.
};

/// What a piece is to its user: names that the scene and its model file gave. Each may be empty.
struct PieceOrigin {
    std::string node, material;
};

struct Piece {
    std::uint32_t body = 0; ///< Index in the scene's `bodies`.
    /// Pieces that were cut from one solid share this number, and no other piece that is bonded to them does.
    std::uint32_t solid = 0;
    std::string name;         ///< May be empty.
    std::uint32_t shape = 0;  ///< Index in `Model::shapes`.
    std::uint32_t origin = 0; ///< Index in `Model::origins`.
    Vec3 stretch{1, 1, 1}; ///< Multiplies the shape, along its axes. Above 0; uniform if a part has a radius.
    Color color;

    double mass = 1;
    double volume = 1;
    Mat3 inertia = Mat3::identity(); ///< About the centre of mass, in the shape's axes.

    // The state at time 0, in world axes.
    Vec3 position; ///< Of the centre of mass.
    Quat orientation;
    Vec3 velocity;
    Vec3 angularVelocity;

    Drive drive = Drive::simulated;
    /// Places the centre of mass in the world. A simulated piece that has one follows it until `releaseTime`,
    /// and goes on with the velocity that it had. Its scale must be 1 then, and a cluster's throughout.
    std::shared_ptr<const Track> track;

    Load load;                 ///< Constant, in world axes.
    double drag = 1;           ///< Coefficient of air drag on motion.
    double spinDrag = 1;       ///< Coefficient of air drag on spin.
    double linearDamping = 0;  ///< 1/s
    double angularDamping = 0; ///< 1/s

    Surface surface;
    std::uint32_t groups = 1;         ///< Two pieces collide if each one's `collidesWith` ...
    std::uint32_t collidesWith = ~0U; ///< ... has a bit of the other's `groups`.
    bool asleep = false;              ///< Stays put until something hits it or a force reaches it.
    double releaseTime = 0;           ///< s. Held immovable until then, when it takes its starting velocity.
    bool anchored = false;            ///< Pinned to the world for good, with whatever is bonded to it.

    std::shared_ptr<const Life> life;
    double lifeDelay = 0; ///< s added to the key times of `life`.
};

/// Glue over the face that two pieces share, placed as at time 0, in world axes.
struct Bond {
    std::uint32_t a = 0, b = 0; ///< Indices in `Model::pieces`.
    Vec3 center;
    Vec3 normal;          ///< From `a` to `b`.
    double area = 0;      ///< m^2
    double strength = 0;  ///< Pa
    double bendAngle = 0; ///< rad. Above 0 it yields when overloaded, and parts once it has bent so far.
    double holdUntil = 0; ///< s before which it cannot break.
};

/// Bits of grit that wait, hidden, until some pieces break or are hit.
struct DebrisPool {
    std::uint32_t first = 0, count = 0; ///< Its bits, in `Model::pieces`. Their shapes lie flat along Y.
    std::vector<std::uint32_t> sources; ///< The pieces that shed them, ascending.
    std::vector<Bond> faces;            ///< Where those can part. `a` is a source; no strength is read.
    double scatter = 1;                 ///< Multiplies the speed at which bits stray from their source.
    std::uint32_t hiddenFrames = 1;     ///< How far back a player looks to place a piece between frames.
    std::shared_ptr<const Life> life;   ///< A bit first moves at its birth.
};

enum class Integrator : std::uint8_t { rk4, euler };
enum class Gyroscopic : std::uint8_t { physical, mirrored, off };

struct SolverSettings {
    Integrator integrator = Integrator::rk4;
    Gyroscopic gyroscopic = Gyroscopic::physical;
    std::uint32_t substeps = 0; ///< Steps a frame; 0 lets the solver choose.
    bool sleep = true;
    std::optional<double> bounceThreshold; ///< m/s below which nothing bounces; by default from piece size.
};

struct Air {
    double density = 0; ///< kg/m^3
    Vec3 wind;
};

struct Ground {
    double height = 0;
    Surface surface;
};

/// What becomes of a piece whose centre falls below `height`.
struct KillPlane {
    double height = 0;
    bool shrink = true; ///< It always stops there; this also shrinks it away.
};

struct Model {
    Timing timing;
    std::uint64_t seed = 0;
    Vec3 gravity{0, -9.81, 0};
    Air air;
    std::optional<Ground> ground;
    std::optional<KillPlane> kill;
    bool collisions = true;
    SolverSettings solver;
    std::optional<double> settleBy; ///< s by which all that has landed is brought to rest.

    std::vector<Shape> shapes;
    /// The baked pieces come first, so a piece's number is its index. Static and unexported ones follow.
    std::vector<Piece> pieces;
    std::size_t bakedCount = 0;
    std::vector<PieceOrigin> origins{PieceOrigin{}};
    std::vector<Bond> bonds;
    std::vector<Joint> joints;
    std::vector<std::shared_ptr<const Force>> forces;
    std::vector<DebrisPool> debris; ///< Their bits are the last of the baked pieces, in this order.
};

/// Adds `shift` to every index from `first` on by which a bond, a joint or a pool's source names a piece.
void renumberPieces(Model& model, std::uint32_t first, std::int64_t shift);

/// How a message names a piece: `piece 12 "lid" of bodies[3]`, or `bodies[4]` for one that is not baked.
std::string describePiece(const Model& model, std::size_t piece);

} // namespace rv
