#include "bake/write/extra_meshes.hpp"

#include "bake/write/meshes.hpp"

namespace rv {

ExtraMeshes::ExtraMeshes(const Model& model, const OutputSettings& settings, PoseSource& motion,
                         StagedOutput& output)
    : model_(model), settings_(settings), motion_(motion), output_(output) {}

const Poses& ExtraMeshes::next(const PoseObserver& between) {
    const Poses& poses = motion_.next(between);
    if (poses.count != model_.bakedCount) {
        throw Error(Fault::input,
                    concat("frame ", frames_, " has poses for ", countText(poses.count, "piece"),
                           "; the bake has ", model_.bakedCount));
    }
    if (settings_.animatedMesh && frames_ == 0) {
        std::vector<AnimatedPiece> pieces;
        for (std::size_t i = 0; i < poses.count; ++i) {
            const Piece& piece = model_.pieces[i];
            pieces.push_back({piece.name, &model_.shapes[piece.shape].mesh, piece.stretch, poses.color[i]});
        }
        animation_.emplace(std::move(pieces), model_.timing.fps, output_.stagingFolder());
    }
    // A loop's closing frame goes in too: players of node animation jump from the last key to the first.
    if (animation_) {
        animation_->add(poses);
    }
    if (++frames_ == model_.timing.frames && settings_.rubble) {
        keepRubble(poses);
    }
    return poses;
}

void ExtraMeshes::keepRubble(const Poses& poses) {
    for (std::size_t i = 0; i < poses.count; ++i) {
        const Piece& piece = model_.pieces[i];
        if (poses.scale[i] >= encoding::hiddenScale) {
            rubble_.push_back(
                {&model_.shapes[piece.shape].mesh,
                 toMatrix(poses.orientation[i]) * Mat3::diagonal(piece.stretch * poses.scale[i]),
                 poses.position[i], poses.color[i]});
        }
    }
}

void ExtraMeshes::write(const std::string& name, const MaterialLibrary& library, Warnings& warnings) {
    if (animation_) {
        animation_->finish(output_.create(concat("extras/", name, "_animated.glb")), name, &library);
    }
    if (!rubble_.empty()) {
        writeBothMeshFiles(name, concat("extras/", name, "_rubble"),
                           {.name = name + "_rubble", .parts = rubble_, .library = &library}, output_);
    } else if (settings_.rubble) {
        warnings.emplace_back("output.rubble is true, but every piece has shrunk away by the last frame, so "
                              "there is no rubble to write");
    }
}

} // namespace rv
