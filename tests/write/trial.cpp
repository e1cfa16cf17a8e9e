#include "write/trial.hpp"

#include "core/random.hpp"
#include "core/rotation.hpp"
#include "geometry/primitives.hpp"

namespace rv::test {
namespace {

class FormulaSource : public PoseSource {
public:
    explicit FormulaSource(Trial& trial) : trial_(trial), poses_(trial.flyers.size()) {}

    const Poses& next(const PoseObserver& /*between*/) override {
        poses_.frame = trial_.framesDrawn++;
        const double time = trial_.model.timing.timeOf(poses_.frame);
        for (std::size_t i = 0; i < poses_.count; ++i) {
            const Flyer& flyer = trial_.flyers[i];
            const Placement placement = flyer.at(time);
            poses_.position.set(i, placement.position);
            poses_.orientation.set(i, placement.orientation);
            poses_.velocity.set(i, flyer.velocity + flyer.acceleration * time);
            poses_.angularVelocity.set(i, flyer.spin);
            poses_.turn.set(i, flyer.spin / trial_.model.timing.fps);
            poses_.scale[i] = placement.scale;
            poses_.color[i] = flyer.color ? flyer.color(time) : Color{};
        }
        return poses_;
    }

private:
    Trial& trial_;
    Poses poses_;
};

} // namespace

Placement Flyer::at(double time) const {
    return {position + velocity * time + acceleration * (time * time / 2),
            fromRotationVector(spin * time) * orientation, scale ? scale(time) : 1};
}

std::vector<Flyer> thrownBoxes(std::size_t count, std::uint64_t seed) {
    Random random(seed);
    std::vector<Flyer> flyers;
    for (std::size_t i = 0; i < count; ++i) {
        flyers.push_back({random.uniform({-1, 1, -1}, {1, 2.5, 1}),
                          random.uniform({-1, 0, -1}, {1, 2, 1}),
                          random.inUnitBall() * 15,
                          random.rotation(),
                          {0, -9.81, 0}});
    }
    return flyers;
}

Trial::Trial(std::vector<Flyer> boxes, Target target, Format format, std::uint32_t frames)
    : flyers(std::move(boxes)), settings{target, format} {
    model.timing.frames = frames;
    model.shapes.push_back({makeBox({1, 1, 1}).mesh});
    model.bakedCount = flyers.size();
    for (const Flyer& flyer : flyers) {
        Piece& piece = model.pieces.emplace_back();
        piece.stretch = flyer.size;
        piece.drive = flyer.scale ? Drive::keyframed : Drive::simulated;
    }
}

Trial& Trial::bake() {
    opened_.reset();
    folder_ = std::make_unique<TempFolder>();
    framesDrawn = 0;
    FormulaSource source(*this);
    StagedOutput output(folder_->path(), name);
    Warnings found;
    written = writeVat(name, singleTake(model), settings, source, {&history, 1}, output, found);
    warnings.clear();
    for (const std::string& warning : found) {
        warnings += warning + "\n";
    }
    files = output.finish();
    output.commit({files.back().path});

    opened_ = openBake(path("geo/" + name + "_mesh.glb"));
    opened_->animation.loop = settings.loop;
    opened_->animation.smoothTrajectories = settings.smoothTrajectories;
    return *this;
}

Image Trial::texture(const std::string& kind) const {
    const bool png = written.playback.format == Format::png8 || written.playback.format == Format::png8x2;
    return readImage(path(concat("tex/", name, "_", kind, png ? ".png" : ".exr")));
}

std::vector<Vec3> Trial::verticesAt(double frame, bool imported) const {
    const OpenBake& bake = opened();
    decode::Player player(bake.animation, {decode::Dialect::official, imported});
    const std::vector<decode::PiecePose>& poses = player.at(frame);
    std::vector<Vec3> vertices;
    for (std::size_t vertex = 0; vertex < bake.pieceOfVertex.size(); ++vertex) {
        if (bake.pieceOfVertex[vertex] != OpenBake::noPiece) {
            const Vec3f offset = bake.offset(vertex, imported && settings.target == Target::unreal);
            vertices.push_back(poses[bake.pieceOfVertex[vertex]].place(offset).as<double>());
        }
    }
    return vertices;
}

double Trial::worstError(double fraction, bool imported) const {
    const std::uint32_t frames = model.timing.frames - (fraction > 0 && !settings.loop ? 1 : 0);
    double worst = 0;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
        const std::vector<Vec3> played = verticesAt(frame + fraction, imported);
        std::size_t vertex = 0;
        for (const Flyer& flyer : flyers) {
            const Placement placement = flyer.at(model.timing.timeOf(frame + fraction));
            for (const Vec3& corner : model.shapes[0].mesh.positions) {
                const double error =
                    length(played.at(vertex++) - placement * multiplyEach(corner, flyer.size));
                worst = std::isfinite(error) ? std::max(worst, error) : infinity;
            }
        }
    }
    return worst;
}

} // namespace rv::test
