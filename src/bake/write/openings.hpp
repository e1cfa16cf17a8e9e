// When each cut face is laid open, and the UV set that tells a shader so.
#pragma once

#include "core/events.hpp"
#include "core/output_settings.hpp"
#include "core/takes.hpp"

#include <map>
#include <span>

namespace rv {

/// The frame that stands for a face that stays closed.
inline constexpr float neverOpened = 1e6F;

/// Whether any baked piece names the shards across its faces, which takes the events of its bonds.
bool hidesCracks(const Model& model);

/// The index of the UV set, if any baked piece has something to put in it.
std::optional<std::uint32_t> insideUvSetOf(const Model& model, const OutputSettings& settings);

/// Passes a motion's frames on, and notes when the two sides of each cut face first move apart.
class Openings : public PoseSource {
public:
    Openings(const Takes& takes, bool loop, PoseSource& motion);

    const Poses& next(const PoseObserver& between) override;

    /// After the last frame. A face is open once its bond has broken too, though nothing has moved. `baked`
    /// is the timeline as it is written.
    void finish(const Timeline& baked, std::span<const History> histories);

    /// Then, for each vertex of one of a piece's meshes: its depth, and the frame from which it is open.
    /// Empty if the mesh has neither.
    std::vector<Uv> insideUvs(std::uint32_t piece, const Mesh& mesh) const;

private:
    struct Crack {
        std::array<Bounds, 2> sides; ///< In the axes of each piece, the lower one first.
        double tolerance = infinity; ///< m
        std::size_t take = 0;
        double frame = infinity; ///< Within that take.
    };

    void addSidesOf(std::uint32_t piece);

    const Takes& takes_;
    bool loop_;
    PoseSource& motion_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Crack> cracks_;
    std::vector<decltype(cracks_)::value_type*> closed_;
    std::size_t take_ = 0;
    std::uint32_t frame_ = 0;
    Timeline baked_;
};

} // namespace rv
