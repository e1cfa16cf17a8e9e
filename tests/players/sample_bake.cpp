// Bakes a scene, and carries its rest mesh along with the simulated bodies.
#include "players/sample_bake.hpp"

#include "bake/bake.hpp"
#include "source/reel.hpp"

namespace rv::test {
namespace {

Vertices carriedAlong(const OpenBake& bake, const Mesh& mesh, const Poses& rest, const Poses& now) {
    const std::vector<Vec3> zeros(bake.pieceOfVertex.size());
    Vertices vertices{zeros, zeros, zeros};
    for (std::size_t i = 0; i < zeros.size(); ++i) {
        const std::uint32_t piece = bake.pieceOfVertex[i];
        if (piece != OpenBake::noPiece) {
            const Quat turn = now.orientation[piece] * conjugate(rest.orientation[piece]);
            const Vec3 offset =
                (bake.restPosition(i).as<double>() - rest.position[piece]) / rest.scale[piece];
            vertices.positions[i] = now.position[piece] + rotate(turn, offset) * now.scale[piece];
            vertices.normals[i] = rotate(turn, mesh.normals[i].as<double>());
            vertices.colors[i] = {now.color[piece].r, now.color[piece].g, now.color[piece].b};
        }
    }
    return vertices;
}

} // namespace

const std::string tumblingScene = R"({
    "frames": 12, "fps": 30, "seed": 3, "collisions": false,
    "bodies": [{
        "shape": {"box": [0.1, 0.2, 0.3]}, "orientation": "random", "position": [-0.3, 1.2, 0.4],
        "grid": {"count": [3, 2, 2], "spacing": [0.5, 0.5, 0.5]},
        "velocity": {"min": [-1, 0, -1], "max": [1, 2, 1]},
        "angular_velocity": {"min": [-7, -7, -7], "max": [7, 7, 7]},
        "color": {"min": [0.1, 0.1, 0.1], "max": [1, 1, 1]}}]})";

SampleBake::SampleBake(const std::vector<std::string>& overrides, const std::string& scene)
    : source_(loadSource(folder_.write("sample.json", scene), overrides, {})) {
    const Manifest manifest = bake(source_, folder_ / "out");
    opened_ = openBake(manifestPath(folder_ / "out", manifest.name));
    mesh_ = opened_.mesh.value_or(RawMesh{}).mesh;
}

std::map<double, Vertices> SampleBake::truth() const {
    const Takes takes = source_.takes();
    const bool loop = opened_.animation.loop;
    Reel reel(takes, loop);
    const Poses rest = reel.next();
    std::map<double, Vertices> moments;
    const PoseObserver keep = [&](const Poses& poses) {
        moments[poses.frame] = carriedAlong(opened_, mesh_, rest, poses);
    };
    keep(rest);
    for (std::uint32_t frame = 1; frame < takes.timeline.frames() + (loop ? takes.models.size() : 0);
         ++frame) {
        keep(reel.next(keep));
    }
    return moments;
}

double furthestApart(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    double furthest = a.size() == b.size() && !a.empty() ? 0 : infinity;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        const double distance = length(a[i] - b[i]);
        furthest = std::isnan(distance) ? infinity : std::max(furthest, distance);
    }
    return furthest;
}

} // namespace rv::test
