// The poses of pieces that follow a track.
#pragma once

#include "core/model.hpp"

namespace rv {

class TrackPoses {
public:
    explicit TrackPoses(const Model& model);

    /// Sets the motion and scale of the baked pieces that follow a track at `time`, and their turn since
    /// `previous`.
    void place(Poses& poses, double previous, double time) const;

private:
    const Model& model_;
    std::vector<std::pair<std::uint32_t, double>> pieces_; ///< Each with the time (s) until which it follows.
};

} // namespace rv
