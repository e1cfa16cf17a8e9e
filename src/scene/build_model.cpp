#include "scene/build_model.hpp"

#include "core/limits.hpp"
#include "scene/asked_for.hpp"
#include "scene/build/bonds.hpp"
#include "scene/build/debris.hpp"
#include "scene/build/holds.hpp"
#include "scene/build/joints.hpp"
#include "scene/build/neighbourhood.hpp"
#include "scene/build/pieces.hpp"
#include "scene/contents.hpp"
#include "scene/keys/value.hpp"
#include "scene/label.hpp"

namespace rv {
namespace scene {
namespace {

bool mayBeConcave(const Body& body) {
    return body.anyPart([](const Body& keys) {
        return (keys.model && keys.drive() != Drive::fixed) ||
               (keys.isCut() && keys.options().fracture->settings.thickness > 0);
    });
}

class ModelBuilder {
public:
    ModelBuilder(const SceneContents& contents, Warnings& warnings)
        : contents_(contents), warnings_(warnings), model_(contents.world),
          library_(contents, model_, warnings), maker_(model_) {}

    Model build() && {
        model_.collisions = anythingCanCollide(contents_);
        reservePieces();
        library_.prepareHulls(contents_.bodies);
        addBodies(true);
        model_.bakedCount = model_.pieces.size();
        if (model_.bakedCount == 0) {
            throw Error(Fault::input,
                        R"(bodies has nothing to bake: every part is static or has "export": false)");
        }
        if (contents_.poses) {
            addDebris(contents_, maker_.sources(), model_);
            followPoseTable(*contents_.poses);
        } else {
            addBodies(false);
            joinPieces();
            addForces();
        }
        if (model_.collisions &&
            std::any_of(contents_.bodies.begin(), contents_.bodies.end(), mayBeConcave)) {
            makeRoomForNeighbours(model_, families());
        }
        if (!contents_.poses) {
            addDebris(contents_, maker_.sources(), model_);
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

    /// A body whose rules keep some parts out of the bake gives pieces both times.
    void addBodies(bool baked) {
        for (std::uint32_t index = 0; index < contents_.bodies.size(); ++index) {
            const Body& body = contents_.bodies[index];
            if (body.anyPart([baked](const Body& keys) { return keys.isBaked() == baked; })) {
                withPlace([index] { return placeOfBody(index); },
                          [&] {
                              drawCopies(body, index, baked || !body.anyPart(&Body::isBaked));
                              placeCopies(body, copies_, contents_.world.collisions && !contents_.poses);
                              maker_.add(body, index, copies_, baked);
                          });
            }
        }
    }

    /// Plain bodies are left out, unless the scene's own bonds or joints may name them.
    std::vector<BodyPieces> piecesByBody() const {
        std::map<std::uint32_t, std::vector<std::uint32_t>> lists;
        for (std::uint32_t piece = 0; piece < model_.pieces.size(); ++piece) {
            const std::uint32_t body = model_.pieces[piece].body, number = maker_.sources()[piece].number;
            if (contents_.bodies[body].ownOptions || !contents_.bonds.empty() || !contents_.joints.empty()) {
                std::vector<std::uint32_t>& list = lists[body];
                list.resize(std::max<std::size_t>(list.size(), number + 1));
                list[number] = piece;
            }
        }
        std::vector<BodyPieces> bodies;
        bodies.reserve(lists.size());
        for (auto& [body, pieces] : lists) {
            bodies.push_back({body, std::move(pieces)});
        }
        return bodies;
    }

    void joinPieces() {
        const std::vector<BodyPieces> bodies = piecesByBody();
        for (const BodyPieces& body : bodies) {
            withPlace([&] { return placeOfBody(body.body); },
                      [&] { holdPieces(body, maker_.sources(), model_, warnings_); });
        }
        addBonds(contents_, bodies, maker_.sources(), model_, warnings_);
        addJoints(contents_, bodies, model_);
    }

    /// For each piece, the first that it is sure to keep out of.
    std::vector<std::uint32_t> families() const {
        std::vector<std::uint32_t> firsts;
        std::optional<std::uint32_t> first;
        for (std::uint32_t own = 0; own < model_.pieces.size(); ++own) {
            const bool mayOverlap = maker_.sources()[own].element().mayOverlap;
            if (!mayOverlap && (!first || model_.pieces[*first].solid != model_.pieces[own].solid)) {
                first = own;
            }
            firsts.push_back(mayOverlap ? own : *first);
        }
        return firsts;
    }

    /// Draws depend on the seed, the body's number and the copy's, and on nothing else in the scene.
    void drawCopies(const Body& body, std::uint32_t index, bool isNew) {
        const Random bodyRandom = Random(model_.seed).branch(index);
        copies_.clear();
        for (std::uint64_t count = body.copies(); copies_.size() < count;) {
            const Random random = bodyRandom.branch(copies_.size());
            copies_.push_back({library_.draw(body, index, bodyRandom, random), random});
            const std::size_t each = copies_.back().shape.assembly->elements.size();
            if (contents_.poses && contents_.bodies.size() == 1 && count * each == 1) {
                count = contents_.poses->tracks.size();
            }
            if (const std::uint64_t total = piecesCounted_ + count * each; isNew && total > limits::pieces) {
                throw Error(Fault::input, concat("its parts and copies bring the scene to ", total,
                                                 " pieces; the limit is ", limits::pieces));
            }
        }
        piecesCounted_ += isNew ? copies_.size() * copies_[0].shape.assembly->elements.size() : 0;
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
        model_.debris.clear();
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
    PieceMaker maker_;
    std::vector<Copy> copies_;        ///< Of the body being added.
    std::uint64_t piecesCounted_ = 0; ///< Of all bodies drawn so far, baked or not.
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
