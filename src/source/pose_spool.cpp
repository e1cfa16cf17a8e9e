#include "source/pose_spool.hpp"

namespace rv {
namespace {

/// Calls `visit(data, bytes)` for each column, without its padding.
template <typename AnyPoses, typename Visit>
void forEachColumn(AnyPoses& poses, Visit visit) {
    const std::size_t bytes = poses.count * sizeof(double);
    const auto visitXyz = [&](auto& columns) {
        visit(columns.x.data(), bytes);
        visit(columns.y.data(), bytes);
        visit(columns.z.data(), bytes);
    };
    visitXyz(poses.position);
    visitXyz(poses.orientation);
    visit(poses.orientation.w.data(), bytes);
    visitXyz(poses.velocity);
    visitXyz(poses.angularVelocity);
    visitXyz(poses.turn);
    visit(poses.scale.data(), bytes);
    visit(poses.color.data(), poses.count * sizeof(Color));
}

} // namespace

void PoseSpool::add(const Poses& poses) {
    forEachColumn(poses, [this](const void* data, std::size_t bytes) { file_.append(data, bytes); });
    ++size_;
}

void PoseSpool::read(std::size_t index, Poses& poses) {
    std::uint64_t position = file_.size() / size_ * index;
    forEachColumn(poses, [&](void* data, std::size_t bytes) {
        file_.read(position, data, bytes);
        position += bytes;
    });
}

} // namespace rv
