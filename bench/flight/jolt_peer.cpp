#ifdef RIGIDVAT_HAVE_JOLT
#include "peers.hpp"
#include "support/jolt.hpp"

namespace rv::bench {

void tumbleInJolt(const Model& model, const FrameWatcher& watch) {
    std::vector<JPH::MotionProperties> motions(model.pieces.size());
    std::vector<JPH::Quat> orientations;
    for (std::size_t i = 0; i < motions.size(); ++i) {
        const Piece& piece = model.pieces[i];
        orientations.push_back(toJolt(piece.orientation));
        motions[i].SetInverseInertia(
            toJolt(Vec3{1 / piece.inertia.x.x, 1 / piece.inertia.y.y, 1 / piece.inertia.z.z}),
            JPH::Quat::sIdentity());
        motions[i].SetMaxAngularVelocity(1000);
        motions[i].SetAngularVelocity(toJolt(piece.angularVelocity));
    }
    const auto h = static_cast<float>(1 / (model.timing.fps * model.solver.substeps));
    for (std::uint32_t frame = 1; frame < model.timing.frames; ++frame) {
        for (std::size_t i = 0; i < motions.size(); ++i) {
            for (std::uint32_t step = 0; step < model.solver.substeps; ++step) {
                motions[i].ApplyGyroscopicForceInternal(orientations[i], h);
                const JPH::Vec3 turn = motions[i].GetAngularVelocity() * h;
                const float angle = turn.Length();
                orientations[i] = (JPH::Quat::sRotation(turn / angle, angle) * orientations[i]).Normalized();
            }
        }
        const JPH::Quat q = orientations[0];
        watch({q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
    }
}

} // namespace rv::bench
#endif
