#include "dynamics/report/advice.hpp"

#include "core/text.hpp"

namespace rv {
namespace {

constexpr double unnoticedShift = 1e-4; ///< m, rad, or a share of the size.
constexpr double fallingSpeed = 1;      ///< m/s
constexpr double coarsestTurn = 1;      ///< rad a step.

/// The height below which nothing could catch a piece; infinity in a scene with nothing to land on.
double lowestSupport(const Model& model) {
    double lowest = model.ground ? model.ground->height : infinity;
    for (const Piece& piece : model.pieces) {
        if (piece.drive == Drive::fixed || piece.anchored) {
            const Vec3 up = multiplyEach(unrotate(piece.orientation, Vec3{0, 1, 0}), piece.stretch);
            for (const Vec3 point : model.shapes[piece.shape].mesh.positions) {
                lowest = std::min(lowest, piece.position.y + dot(up, point));
            }
        }
    }
    return lowest;
}

} // namespace

std::string namesOf(const Model& model, const std::vector<std::uint32_t>& pieces) {
    const std::size_t named = std::min<std::size_t>(pieces.size(), 3);
    std::string text;
    for (std::size_t i = 0; i < named; ++i) {
        text += concat(i > 0 ? ", " : "", describePiece(model, pieces[i]));
    }
    return pieces.size() > named ? concat(text, " and ", pieces.size() - named, " more") : text;
}

void StillnessWatch::see(const Poses& poses) {
    if (frames_++ == 0) {
        position_ = poses.position;
        orientation_ = poses.orientation;
        scale_ = poses.scale;
        return;
    }
    for (std::size_t i = 0; i < poses.count && !moved_; ++i) {
        const Quat turned = poses.orientation[i] * conjugate(orientation_[i]);
        moved_ = std::max({length(poses.position[i] - position_[i]), 2 * length(turned.xyz()),
                           std::abs(poses.scale[i] - scale_[i])}) > unnoticedShift;
    }
}

void warnOfEndlessFalls(const Model& model, const Poses& last, Warnings& warnings) {
    const double floor = lowestSupport(model);
    if (floor == infinity || model.kill || model.gravity.y >= 0) {
        return;
    }
    std::vector<std::uint32_t> falling;
    double lowest = floor;
    for (std::uint32_t piece = 0; piece < last.count; ++piece) {
        if (model.pieces[piece].drive != Drive::keyframed && last.position.y[piece] < floor &&
            last.velocity.y[piece] < -fallingSpeed) {
            falling.push_back(piece);
            lowest = std::min(lowest, last.position.y[piece]);
        }
    }
    if (!falling.empty()) {
        warnings.push_back(
            concat(countText(falling.size(), "piece"), falling.size() == 1 ? " falls" : " fall",
                   " for ever, reaching ", lengthText(floor - lowest), " below the ground and scenery: ",
                   namesOf(model, falling), model.collisions ? "" : "; collisions is false",
                   "; that widens the bounds and costs precision, so set kill.height to stop such pieces"));
    }
}

void warnOfDeepOverlaps(const Model& model, std::span<const sim::DeepOverlap> found, Warnings& warnings) {
    std::vector<sim::DeepOverlap> overlaps(found.begin(), found.end());
    std::sort(overlaps.begin(), overlaps.end());
    overlaps.erase(std::unique(overlaps.begin(), overlaps.end()), overlaps.end());
    if (overlaps.empty()) {
        return;
    }
    constexpr std::size_t named = 3;
    std::string names;
    for (std::size_t i = 0; i < std::min(named, overlaps.size()); ++i) {
        const auto [a, b] = overlaps[i];
        names += concat(i > 0 ? "; " : "", describePiece(model, a), " and ",
                        b < model.pieces.size() ? describePiece(model, b) : "the ground");
    }
    warnings.push_back(concat(countText(overlaps.size(), "pair"),
                              " of bodies started deep inside each other (", names,
                              overlaps.size() > named ? "; ..." : "",
                              "); they are eased apart, but place them so that they do not overlap"));
}

void warnOfUnbrokenBodies(const History& history, Warnings& warnings) {
    std::vector<const BondLoad*> unbroken;
    for (const BondLoad& load : history.bondLoads) {
        if (load.broken == 0) {
            unbroken.push_back(&load);
        }
    }
    const std::size_t named = std::min<std::size_t>(unbroken.size(), 5);
    for (std::size_t i = 0; i < named; ++i) {
        const BondLoad& load = *unbroken[i];
        warnings.push_back(concat("bodies[", load.body, "] never breaks: the peak load on its bonds was ",
                                  load.peakStress, " Pa against a strength of ", load.strength,
                                  " Pa; hit it harder or lower bonds.strength"));
    }
    if (unbroken.size() > named) {
        warnings.back() += concat(" (", unbroken.size() - named, " more never break either)");
    }
}

void warnOfCoarseSteps(const Model& model, Warnings& warnings) {
    if (model.solver.substeps == 0 || model.solver.integrator != Integrator::rk4) {
        return;
    }
    std::vector<std::uint32_t> fast;
    for (std::uint32_t index = 0; index < model.bakedCount; ++index) {
        const Piece& piece = model.pieces[index];
        if (piece.drive == Drive::simulated &&
            length(piece.angularVelocity) > coarsestTurn * model.solver.substeps * model.timing.fps) {
            fast.push_back(index);
        }
    }
    if (!fast.empty()) {
        warnings.push_back(concat("solver.substeps is ", model.solver.substeps,
                                  ", too few to follow the spin of ", namesOf(model, fast),
                                  " (over a radian a step); raise it or leave it out"));
    }
}

} // namespace rv
