#include "bake/write/extra_meshes.hpp"

#include "bake/write/meshes.hpp"

namespace rv {

ExtraMeshes::ExtraMeshes(const std::string& name, const Takes& takes, const OutputSettings& settings,
                         const MaterialLibrary& library, PoseSource& motion, StagedOutput& output)
    : name_(name), takes_(takes), settings_(settings), library_(library), motion_(motion), output_(output) {}

const Poses& ExtraMeshes::next(const PoseObserver& between) {
    const Poses& poses = motion_.next(between);
    if (poses.count != takes_.first().bakedCount) {
        throw Error(Fault::input,
                    concat("frame ", frames_, " has poses for ", countText(poses.count, "piece"),
                           "; the bake has ", takes_.first().bakedCount));
    }
    const std::uint32_t count = takes_.timeline.takes[take_].count();
    const bool isLast = ++frames_ == count + (settings_.loop ? 1 : 0);
    // A loop's closing frame goes in too: players of node animation jump from the last key to the first.
    if (settings_.animatedMesh) {
        animate(poses, isLast);
    }
    if (settings_.rubble && frames_ == count) {
        writeRubble(poses);
    }
    if (isLast) {
        ++take_;
        frames_ = 0;
    }
    return poses;
}

void ExtraMeshes::animate(const Poses& poses, bool isLast) {
    const Model& model = takes_.first();
    if (!animation_) {
        std::vector<AnimatedPiece> pieces;
        for (std::size_t i = 0; i < poses.count; ++i) {
            const Piece& piece = model.pieces[i];
            pieces.push_back({piece.name, &model.shapes[piece.shape].drawn(), piece.stretch, poses.color[i]});
        }
        animation_.emplace(std::move(pieces), model.timing.fps, output_.stagingFolder());
    }
    animation_->add(poses);
    if (isLast) {
        OutputFile& file = output_.create(concat("extras/", nameOfFile("animated"), ".glb"));
        animation_->finish(file, takes_.variants.empty() ? name_ : takes_.variants[take_], &library_);
        file.close();
        animation_.reset();
    }
}

void ExtraMeshes::writeRubble(const Poses& poses) {
    const Model& model = takes_.first();
    std::vector<MeshPart> rubble;
    for (std::size_t i = 0; i < poses.count; ++i) {
        const Piece& piece = model.pieces[i];
        if (poses.scale[i] >= encoding::hiddenScale) {
            rubble.push_back({&model.shapes[piece.shape].drawn(),
                              toMatrix(poses.orientation[i]) * Mat3::diagonal(piece.stretch * poses.scale[i]),
                              poses.position[i], poses.color[i]});
        }
    }
    if (rubble.empty()) {
        warnings_.push_back(withVariant(takes_, take_,
                                        "output.rubble is true, but every piece has shrunk away by the last "
                                        "frame, so there is no rubble to write"));
        return;
    }
    const std::string name = nameOfFile("rubble");
    writeBothMeshFiles(name_, "extras/" + name, {.name = name, .parts = rubble, .library = &library_},
                       output_);
}

/// A variant's id comes last, so that these are not the files of that variant baked alone.
std::string ExtraMeshes::nameOfFile(std::string_view kind) const {
    return concat(name_, '_', kind, takes_.variants.empty() ? "" : '_' + takes_.variants[take_]);
}

} // namespace rv
