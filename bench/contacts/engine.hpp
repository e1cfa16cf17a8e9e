// What the benchmark needs of a physics engine.
#pragma once

#include "dynamics/simulator.hpp"

#include <memory>

namespace rv::bench {

/// Takes a model of loose hulls and spheres on a ground at height 0, all with one friction and no bounce.
class Engine {
public:
    virtual ~Engine() = default;

    /// Moves on by one frame.
    virtual void advance() = 0;
    /// A sleeping piece has no velocity.
    virtual Poses poses() const = 0;
};

inline std::unique_ptr<Engine> makeOurs(const Model& model) {
    class Ours : public Engine {
    public:
        explicit Ours(const Model& scene) : simulator_(scene), poses_(&simulator_.next()) {}

        void advance() override { poses_ = &simulator_.next(); }
        Poses poses() const override { return *poses_; }

    private:
        Simulator simulator_;
        const Poses* poses_;
    };
    return std::make_unique<Ours>(model);
}

/// With a collision margin of 1 mm, and otherwise its defaults. Each bond is a fixed constraint that breaks.
std::unique_ptr<Engine> makeBullet(const Model& model, int stepsPerFrame);
/// With its defaults, but for the slop (m) if one is given.
std::unique_ptr<Engine> makeJolt(const Model& model, std::optional<float> slop);

/// The edge lengths of a part that is a box along its axes, for which the peers have faster shapes.
inline std::optional<Vec3> boxSizeOf(const ConvexPart& part) {
    const Vec3 half = absEach(part.points[0]);
    const auto isCorner = [half](Vec3 point) { return length(absEach(point) - half) < 1e-9; };
    const bool isBox =
        part.points.size() == 8 && std::all_of(part.points.begin(), part.points.end(), isCorner);
    return isBox ? std::optional(half * 2) : std::nullopt;
}

} // namespace rv::bench
