#include "scene/build_model.hpp"

#include "core/limits.hpp"
#include "scene/build/handover.hpp"
#include "scene/build/joints.hpp"
#include "scene/build/neighbourhood.hpp"
#include "scene/build/pieces.hpp"
#include "scene/contents.hpp"
#include "scene/keys/value.hpp"
#include "scene/label.hpp"

namespace rv {
namespace scene {
namespace {

/// False where no contact could change any motion, which spares making collision shapes.
bool anythingCanCollide(const SceneContents& contents) {
    const auto isSimulated = [](const Body& body) { return body.drive() == Drive::simulated; };
    if (!contents.world.collisions || contents.poses ||
        std::none_of(contents.bodies.begin(), contents.bodies.end(), isSimulated)) {
        return false;
    }
    const Body& first = contents.bodies.front();
    return contents.world.ground || contents.bodies.size() > 1 || first.copies() > 1 ||
           first.options().fracture || first.options().animation || first.options().parts != Parts::whole;
}

bool mayBeConcave(const Body& body) {
    const auto& fracture = body.options().fracture;
    return (body.model && body.drive() != Drive::fixed) || (fracture && fracture->settings.thickness > 0);
}

class ModelBuilder {
public:
    ModelBuilder(const SceneContents& contents, Warnings& warnings)
        : contents_(contents), warnings_(warnings), model_(contents.world), library_(model_, warnings) {}

    Model build() && {
        model_.collisions = anythingCanCollide(contents_);
        reservePieces();
        addBodies(true);
        model_.bakedCount = model_.pieces.size();
        if (contents_.poses) {
            followPoseTable(*contents_.poses);
        } else {
            addBodies(false);
            addJoints(contents_, model_);
            addForces();
        }
        if (model_.collisions &&
            std::any_of(contents_.bodies.begin(), contents_.bodies.end(), mayBeConcave)) {
            makeRoomForNeighbours(model_, families_);
        }
        return std::move(model_);
    }

private:
    void reservePieces() {
        std::uint64_t count = 0;
        for (const Body& body : contents_.bodies) {
            count += body.copies();
        }
        model_.pieces.reserve(count);
    }

    void addBodies(bool baked) {
        for (std::uint32_t index = 0; index < contents_.bodies.size(); ++index) {
            if (contents_.bodies[index].isBaked() == baked) {
                withPlace([index] { return concat("bodies[", index, ']'); }, [&] { addBody(index); });
            }
        }
    }

    void addBody(std::uint32_t index) {
        const Body& body = contents_.bodies[index];
        const std::size_t first = model_.pieces.size();
        drawCopies(body, index);
        placeCopies(body, copies_, contents_.world.collisions && !contents_.poses);
        addPieces(body, index, copies_, model_.pieces);
        noteFamilies();
        if (body.drive() != Drive::simulated || contents_.poses) {
            return;
        }
        sweepRelease(body, first, model_);
        if (body.options().hasGivenMotion()) {
            sizeAtRelease(body, std::span(model_.pieces).subspan(first));
        } else if (!body.options().anchors.empty() && anchorPieces(body, first, model_) == 0) {
            warnings_.push_back(
                concat("bodies[", index, "].anchors reach none of its pieces; they are boxes in the world"));
        }
        if (const std::string fault = body.options().bonds ? bondPieces(body, copies_, first, model_) : "";
            !fault.empty()) {
            warnings_.push_back(concat("bodies[", index, "].bonds ", fault));
        }
    }

    void noteFamilies() {
        for (const Copy& copy : copies_) {
            std::optional<std::uint32_t> part;
            std::uint32_t family = 0;
            for (const Assembly::Element& element : copy.shape.assembly->elements) {
                const auto own = static_cast<std::uint32_t>(families_.size());
                if (!element.mayOverlap && part != element.part) {
                    part = element.part;
                    family = own;
                }
                families_.push_back(element.mayOverlap ? own : family);
            }
        }
    }

    /// Draws depend on the seed, the body's number and the copy's, and on nothing else in the scene.
    void drawCopies(const Body& body, std::uint32_t index) {
        const Random bodyRandom = Random(model_.seed).branch(index);
        copies_.clear();
        for (std::uint64_t count = body.copies(); copies_.size() < count;) {
            const Random random = bodyRandom.branch(copies_.size());
            copies_.push_back({library_.draw(body, index, bodyRandom, random), random});
            const std::size_t each = copies_.back().shape.assembly->elements.size();
            if (contents_.poses && contents_.bodies.size() == 1 && count * each == 1) {
                count = contents_.poses->tracks.size();
            }
            if (const std::uint64_t total = model_.pieces.size() + count * each; total > limits::pieces) {
                throw Error(Fault::input, concat("its parts and copies bring the scene to ", total,
                                                 " pieces; the limit is ", limits::pieces));
            }
        }
    }

    void followPoseTable(const PoseTable& table) {
        if (table.tracks.size() != model_.pieces.size()) {
            throw Error(Fault::input,
                        concat("poses: ", *contents_.poseFile, " moves ",
                               countText(table.tracks.size(), "piece"), ", but the scene bakes ",
                               model_.pieces.size(),
                               "; give it that many, or a single body of one piece to be copied for each"));
        }
        for (std::size_t i = 0; i < table.tracks.size(); ++i) {
            Piece& piece = model_.pieces[i];
            const Placement start = table.tracks[i]->at(0);
            piece.drive = Drive::keyframed;
            piece.track = table.tracks[i];
            piece.position = start.position;
            piece.orientation = start.orientation;
            piece.velocity = piece.angularVelocity = {};
            piece.asleep = false;
            piece.releaseTime = 0;
        }
        model_.kill.reset();
    }

    void addForces() {
        for (std::size_t i = 0; i < contents_.forces.size(); ++i) {
            ForceArguments arguments = contents_.forces[i].arguments;
            arguments.seed = Random(model_.seed).branch("forces").branch(i).bits();
            model_.forces.push_back(withPlace([i] { return concat("forces[", i, ']'); },
                                              [&] { return contents_.forces[i].make(arguments); }));
        }
    }

    const SceneContents& contents_;
    Warnings& warnings_;
    Model model_;
    ShapeLibrary library_;
    std::vector<Copy> copies_;            ///< Of the body being added.
    std::vector<std::uint32_t> families_; ///< For each piece, the first that it is sure to keep out of.
};

} // namespace
} // namespace scene

Model buildModel(const Scene& scene, Warnings& warnings) {
    const SceneContents& contents = *scene.contents;
    Warnings found = contents.warnings;
    Model model = scene::withLabel(contents.label, [&] {
        return scene::withWarnings(found, [&] { return scene::ModelBuilder(contents, found).build(); });
    });
    for (const std::string& warning : found) {
        warnings.push_back(scene::labelled(contents.label, warning));
    }
    return model;
}

} // namespace rv
