// A small bake, and where the simulation itself puts each vertex of its mesh.
#pragma once

#include "players/engines.hpp"
#include "source/source.hpp"
#include "support/environment.hpp"

namespace rv::test {

/// Twelve coloured 30 cm boxes tumbling in free flight for 12 frames, in a scene under 3 m across.
extern const std::string tumblingScene;

class SampleBake {
public:
    /// Each override is as after `--set`.
    explicit SampleBake(const std::vector<std::string>& overrides, const std::string& scene = tumblingScene);

    const OpenBake& opened() const { return opened_; }
    const Mesh& mesh() const { return mesh_; }
    const Model& model() const { return source_.model; }

    /// By frame: every whole one, and those between that the simulation shows. The bounds triangles are at 0.
    std::map<double, Vertices> truth() const;

private:
    TempFolder folder_;
    Source source_;
    OpenBake opened_;
    Mesh mesh_;
};

/// The largest distance between like entries, or infinity if one is not a number.
double furthestApart(const std::vector<Vec3>& a, const std::vector<Vec3>& b);

} // namespace rv::test
