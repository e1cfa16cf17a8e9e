// It goes by the poses, so it holds for shards with no bonds, for tables of poses and under any retime.
#include "bake/write/openings.hpp"

#include "core/trig.hpp"
#include "formats/mesh_export.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double hairlineShare = 1e-3; ///< Of the smaller piece's diagonal. A narrower gap is no crack.
/// Players blend towards the first frame that shows a gap, so a face opens this long after the one before.
constexpr double openingDelay = 1.0 / 16;

template <typename Test>
bool anyBakedMesh(const Model& model, Test test) {
    std::vector<bool> seen(model.shapes.size());
    for (const Piece& piece : std::span(model.pieces).first(model.bakedCount)) {
        if (!seen[piece.shape] && test(model.shapes[piece.shape].drawn())) {
            return true;
        }
        seen[piece.shape] = true;
    }
    return false;
}

std::pair<std::uint32_t, std::uint32_t> piecesAt(std::uint32_t piece, InsideVertex vertex) {
    const std::uint32_t other = piece + static_cast<std::uint32_t>(vertex.across);
    return {std::min(piece, other), std::max(piece, other)};
}

/// m. No two points that lay together on the sides of a face are much further apart.
double gapBetween(const Poses& poses, std::uint32_t a, std::uint32_t b, const std::array<Bounds, 2>& sides) {
    const auto middleOf = [&](std::uint32_t piece, const Bounds& side) {
        return poses.position[piece] + rotate(poses.orientation[piece], side.center()) * poses.scale[piece];
    };
    const double turn = 2 * length((poses.orientation[a] * conjugate(poses.orientation[b])).xyz());
    return length(middleOf(a, sides[0]) - middleOf(b, sides[1])) +
           length(sides[0].size()) / 2 * (turn * poses.scale[a] + std::abs(poses.scale[a] - poses.scale[b]));
}

} // namespace

bool hidesCracks(const Model& model) {
    return anyBakedMesh(model, [](const Mesh& mesh) {
        return std::any_of(mesh.inside.begin(), mesh.inside.end(),
                           [](InsideVertex vertex) { return vertex.across != 0; });
    });
}

std::optional<std::uint32_t> insideUvSetOf(const Model& model, const OutputSettings& settings) {
    if (!anyBakedMesh(model, [](const Mesh& mesh) { return !mesh.inside.empty(); })) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(settings.instancing ? UvSets::tangent : UvSets::data);
}

Openings::Openings(const Takes& takes, bool loop, PoseSource& motion)
    : takes_(takes), loop_(loop), motion_(motion) {
    const std::size_t count = hidesCracks(takes.first()) ? takes.first().bakedCount : 0;
    for (std::uint32_t piece = 0; piece < count; ++piece) {
        addSidesOf(piece);
    }
    std::erase_if(cracks_, [](const auto& entry) {
        return entry.second.sides[0].empty() || entry.second.sides[1].empty();
    });
    for (auto& entry : cracks_) {
        closed_.push_back(&entry);
    }
}

void Openings::addSidesOf(std::uint32_t piece) {
    const Vec3 stretch = takes_.first().pieces[piece].stretch;
    for (const Mesh& level : takes_.first().shapes[takes_.first().pieces[piece].shape].dressed) {
        const double tolerance =
            hairlineShare * length(multiplyEach(boundsOf(level.positions).size(), stretch));
        for (std::size_t vertex = 0; vertex < level.inside.size(); ++vertex) {
            if (const InsideVertex inside = level.inside[vertex]; inside.across != 0) {
                Crack& crack = cracks_[piecesAt(piece, inside)];
                crack.sides[inside.across > 0 ? 0 : 1].include(
                    multiplyEach(level.positions[vertex], stretch));
                crack.tolerance = std::min(crack.tolerance, tolerance);
            }
        }
    }
}

const Poses& Openings::next(const PoseObserver& between) {
    const Poses& poses = motion_.next(between);
    const std::uint32_t count = takes_.timeline.takes[take_].count();
    if (frame_ < count) {
        std::erase_if(closed_, [&](auto* entry) {
            auto& [pieces, crack] = *entry;
            const bool parted = gapBetween(poses, pieces.first, pieces.second, crack.sides) > crack.tolerance;
            if (parted) {
                crack.take = take_;
                crack.frame = frame_ == 0 ? 0 : frame_ - 1 + openingDelay;
            }
            return parted;
        });
    }
    if (++frame_ == count + (loop_ ? 1 : 0)) {
        ++take_;
        frame_ = 0;
    }
    return poses;
}

void Openings::finish(const Timeline& baked, std::span<const History> histories) {
    baked_ = baked;
    for (std::size_t take = 0; take < histories.size(); ++take) {
        const Timing& timing = takes_.models[take]->timing;
        for (const Event& event : histories[take].events) {
            const auto found = cracks_.find(std::minmax(event.a, event.b));
            const double frame = std::max(event.time * timing.fps - timing.startFrame, 0.0);
            if (event.kind != Event::Kind::fracture || found == cracks_.end() ||
                frame > baked.takes[take].count() - 1) {
                continue;
            }
            if (Crack& crack = found->second;
                crack.frame == infinity || std::pair(take, frame) < std::pair(crack.take, crack.frame)) {
                crack.take = take;
                crack.frame = frame;
            }
        }
    }
}

std::vector<Uv> Openings::insideUvs(std::uint32_t piece, const Mesh& mesh) const {
    const Vec3 stretch = takes_.first().pieces[piece].stretch;
    const double size = stretch == Vec3{1, 1, 1} ? 1 : portable::cbrt(stretch.x * stretch.y * stretch.z);
    std::vector<Uv> uvs;
    uvs.reserve(mesh.inside.size());
    for (const InsideVertex vertex : mesh.inside) {
        Uv& uv = uvs.emplace_back(Uv{static_cast<float>(vertex.depth * size), 0});
        if (const auto found = cracks_.find(piecesAt(piece, vertex)); found != cracks_.end()) {
            const Crack& crack = found->second;
            uv.v = crack.frame == infinity ? neverOpened
                                           : static_cast<float>(baked_.takes[crack.take].first + crack.frame);
        }
    }
    return uvs;
}

} // namespace rv
