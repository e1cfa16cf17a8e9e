#include "dynamics/body/rigid_body.hpp"

namespace rv {
namespace {

Mat3 turnedTensor(const Mat3& tensor, Quat rotation) {
    const Mat3 matrix = toMatrix(rotation);
    return matrix * tensor * transposed(matrix);
}

MovingBody bodyOfCluster(const Model& model, std::span<const std::uint32_t> pieces,
                         std::span<const Motion> motions) {
    // Sums are taken relative to the first piece, so that pieces which move alike keep that motion exactly.
    const Motion& first = motions.front();
    MovingBody joined;
    Motion& whole = joined.motion;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const double mass = model.pieces[pieces[i]].mass;
        joined.body.mass += mass;
        whole.position += (motions[i].position - first.position) * mass;
        whole.velocity += (motions[i].velocity - first.velocity) * mass;
    }
    whole.position = first.position + whole.position / joined.body.mass;
    whole.velocity = first.velocity + whole.velocity / joined.body.mass;

    Mat3 inertia;
    Vec3 momentum;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Piece& piece = model.pieces[pieces[i]];
        const Vec3 arm = motions[i].position - whole.position;
        const Mat3 own = turnedTensor(piece.inertia, motions[i].orientation);
        inertia = inertia + own + (Mat3::identity() * lengthSquared(arm) - outer(arm, arm)) * piece.mass;
        momentum +=
            own * motions[i].angularVelocity + cross(arm, motions[i].velocity - whole.velocity) * piece.mass;
    }
    const PrincipalAxes principal = principalAxes(inertia);
    joined.body.moments = principal.moments;
    whole.orientation = principal.axes;
    whole.angularVelocity =
        rotate(principal.axes, divideEach(unrotate(principal.axes, momentum), principal.moments));

    joined.body.members.reserve(pieces.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        joined.body.members.push_back({pieces[i],
                                       unrotate(principal.axes, motions[i].position - whole.position),
                                       normalized(conjugate(principal.axes) * motions[i].orientation)});
    }
    joined.body.resistance = measureResistance(model, joined.body);
    return joined;
}

} // namespace

Motion startingMotion(const Piece& piece) {
    return {piece.position, piece.orientation, piece.velocity, piece.angularVelocity};
}

MovingBody bodyOfPiece(const Model& model, std::uint32_t piece, const Motion& motion) {
    const PrincipalAxes principal = principalAxes(model.pieces[piece].inertia);
    MovingBody moving{
        {model.pieces[piece].mass, principal.moments, {{piece, {}, conjugate(principal.axes)}}, {}}, motion};
    moving.motion.orientation = motion.orientation * principal.axes;
    if (model.pieces[piece].drive == Drive::simulated) {
        moving.body.resistance = measureResistance(model, moving.body);
    }
    return moving;
}

MovingBody joinPieces(const Model& model, std::span<const std::uint32_t> pieces,
                      std::span<const Motion> motions) {
    return pieces.size() == 1 ? bodyOfPiece(model, pieces[0], motions[0])
                              : bodyOfCluster(model, pieces, motions);
}

} // namespace rv
