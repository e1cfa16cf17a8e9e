#include "soak/motion_faults.hpp"

#include "core/text.hpp"
#include "dynamics/simulator.hpp"

#include <map>

namespace rv::test {
namespace {

constexpr double lookInterval = 1.0 / 30; ///< s
constexpr double leastTime = 1.2;         ///< s. Every release and force has come by then.
constexpr double timeToRest = 60;         ///< s. Enough for rubber at 20 m/s to stop bouncing.
constexpr double stillTime = 0.6;         ///< s for which nothing may move.
constexpr double energyShare = 0.01;      ///< Of the energy in play, that may be gained.
constexpr double slop = 0.005;            ///< m within which surfaces touch, at most.
constexpr double leastSlop = 0.0005;      ///< m. A sliver thinner than this may be pressed right in.
constexpr double roundingEnergy = 1e-12;  ///< J, for a scene with none in play.

/// Grit is thrown with energy from nowhere.
std::size_t countWithoutDebris(const Model& model) {
    return model.debris.empty() ? model.bakedCount : model.debris.front().first;
}

struct Energy {
    double kinetic = 0, potential = 0;

    double total() const { return kinetic + potential; }
};

Energy energyOf(const Model& model, const Poses& poses) {
    Energy energy;
    for (std::size_t i = 0; i < countWithoutDebris(model); ++i) {
        const Piece& piece = model.pieces[i];
        const Vec3 spin = unrotate(poses.orientation[i], poses.angularVelocity[i]);
        energy.kinetic +=
            (piece.mass * lengthSquared(poses.velocity[i]) + dot(spin, piece.inertia * spin)) / 2;
        energy.potential -= piece.mass * dot(model.gravity, poses.position[i]);
    }
    return energy;
}

class Watch {
public:
    Watch(const Model& model, const Promises& promises, const Poses& first)
        : model_(model), promises_(promises), start_(energyOf(model, first)), anchor_(first),
          inPlay_(start_.kinetic + std::abs(start_.potential)) {
        for (std::size_t i = 0; i < model.bakedCount; ++i) {
            corners_.push_back(model.shapes[model.pieces[i].shape].mesh.positions);
            radii_.push_back(0);
            for (Vec3& corner : corners_.back()) {
                corner = multiplyEach(corner, model.pieces[i].stretch);
                radii_.back() = std::max(radii_.back(), length(corner));
            }
        }
    }

    void look(const Poses& poses, double time) {
        time_ = time;
        const Energy energy = energyOf(model_, poses);
        inPlay_ = std::max(inPlay_, energy.kinetic);
        if (const double gain = energy.total() - start_.total();
            promises_.gainsNoEnergy && gain > energyShare * inPlay_ + roundingEnergy) {
            note("energy", concat(gain, " J gained, with ", inPlay_, " J in play"));
        }
        for (std::size_t i = 0; i < poses.count; ++i) {
            if (!isFinite(poses.position[i] + poses.orientation[i].xyz() + poses.velocity[i] +
                          poses.angularVelocity[i])) {
                note("not a number", describePiece(model_, i));
            }
            if (isSolid(poses, i) && poses.position[i].y < groundHeight() &&
                depths(poses, i).least > leastSlop) {
                note("under the ground",
                     concat(describePiece(model_, i), " by ", depths(poses, i).least, " m"));
            }
            if (hasStrayed(poses, i)) {
                anchor_ = poses;
                lastMove_ = time;
                lastMover_ = i;
            }
        }
    }

    bool isStill() const { return time_ - lastMove_ >= stillTime; }

    void lookAtEnd(const Poses& poses) {
        if (!isStill()) {
            note("not at rest",
                 concat(describePiece(model_, lastMover_), " moves at ", length(poses.velocity[lastMover_]),
                        " m/s and ", length(poses.angularVelocity[lastMover_]), " rad/s"));
            return;
        }
        for (std::size_t i = 0; i < poses.count; ++i) {
            if (isSolid(poses, i) && depths(poses, i).most > 2 * slop) {
                note("at rest in the ground",
                     concat(describePiece(model_, i), " by ", depths(poses, i).most, " m"));
            }
        }
    }

    std::vector<std::string> faults() const {
        std::vector<std::string> lines;
        for (const auto& [kind, first] : faults_) {
            lines.push_back(concat(kind, ": ", first));
        }
        return lines;
    }

private:
    struct Depths {
        double least, most;
    };

    void note(const std::string& kind, const std::string& what) {
        faults_.try_emplace(kind, concat(what, ", at ", time_, " s"));
    }

    double groundHeight() const { return model_.ground->height; }

    /// Whether the ground must stop it.
    bool isSolid(const Poses& poses, std::size_t i) const {
        return promises_.staysAboveGround && poses.scale[i] == 1 &&
               model_.pieces[i].drive != Drive::keyframed;
    }

    /// m below the ground, of the piece's highest and lowest corners.
    Depths depths(const Poses& poses, std::size_t i) const {
        Depths found{INFINITY, -INFINITY};
        for (const Vec3 corner : corners_[i]) {
            const double depth =
                groundHeight() - poses.position[i].y - rotate(poses.orientation[i], corner).y;
            found = {std::min(found.least, depth), std::max(found.most, depth)};
        }
        return found;
    }

    /// What sleeps is exactly still. With sleep off, a piece may tremble.
    bool hasStrayed(const Poses& poses, std::size_t i) const {
        const Quat now = poses.orientation[i], then = anchor_.orientation[i];
        const double turn = 2 * (length(now.xyz() - then.xyz()) + std::abs(now.w - then.w));
        const double stray = length(poses.position[i] - anchor_.position[i]) + turn * radii_[i];
        return poses.scale[i] > 0 && stray > (model_.solver.sleep ? 0 : std::min(slop, 0.05 * radii_[i]));
    }

    const Model& model_;
    Promises promises_;
    Energy start_;
    Poses anchor_; ///< As at `lastMove_`.
    double inPlay_;
    std::vector<std::vector<Vec3>> corners_;
    std::vector<double> radii_;
    double time_ = 0, lastMove_ = 0;
    std::size_t lastMover_ = 0;
    std::map<std::string, std::string> faults_; ///< The first of each kind.
};

} // namespace

std::vector<std::string> findMotionFaults(const Model& model, const Promises& promises) {
    Simulator simulator(model);
    Watch watch(model, promises, simulator.at(0));
    for (int look = 1;; ++look) {
        const double time = look * lookInterval;
        const Poses& poses = simulator.at(time);
        watch.look(poses, time);
        if (time >= leastTime && (!promises.comesToRest || watch.isStill() || time >= timeToRest)) {
            if (promises.comesToRest) {
                watch.lookAtEnd(poses);
            }
            return watch.faults();
        }
    }
}

} // namespace rv::test
