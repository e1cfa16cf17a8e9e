#include "check/cracks.hpp"

#include <tuple>

namespace rv {
namespace {

constexpr double seamGrid = 1e-6; ///< m. Vertices in one cell of it coincide.
/// Where more corners than this meet, as when copies start in one place, not every pair of them is measured.
constexpr std::size_t cornersMeasuredInFull = 16;

} // namespace

CrackGauge::CrackGauge(const std::vector<MatchedPiece>& pieces, std::vector<Placement> rest)
    : pieces_(pieces), rest_(std::move(rest)), still_(pieces.size(), true) {
    std::vector<std::pair<std::array<double, 3>, std::pair<std::uint32_t, std::uint32_t>>> cells;
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        const std::size_t corners = rest_[piece].scale > 0 ? pieces[piece].pairs().size() : 0;
        for (std::uint32_t pair = 0; pair < corners; ++pair) {
            const Vec3 at = rest_[piece] * pieces[piece].pairs()[pair].other / seamGrid;
            cells.push_back({{std::round(at.x), std::round(at.y), std::round(at.z)}, {piece, pair}});
        }
    }
    std::sort(cells.begin(), cells.end());
    for (std::size_t begin = 0, end = 0; begin < cells.size(); begin = end) {
        while (end < cells.size() && cells[end].first == cells[begin].first) {
            ++end;
        }
        if (cells[begin].second.first != cells[end - 1].second.first) {
            for (std::size_t i = begin; i < end; ++i) {
                corners_.push_back({cells[i].second.first, cells[i].second.second});
            }
            seamEnds_.push_back(corners_.size());
        }
    }
}

void CrackGauge::startTake() {
    still_.assign(still_.size(), true);
    played_.clear();
}

void CrackGauge::measure(const std::vector<decode::PiecePose>& played, const Poses& truth, double frame,
                         Worst& worst) {
    if (corners_.empty()) {
        return;
    }
    bool changed = played_.empty();
    for (std::size_t i = 0; i < still_.size(); ++i) {
        still_[i] = still_[i] && truth.position[i] == rest_[i].position &&
                    truth.orientation[i] == rest_[i].orientation && truth.scale[i] == rest_[i].scale;
        changed = changed ||
                  (still_[i] && std::tie(played[i].position, played[i].rotation, played[i].scale) !=
                                    std::tie(played_[i].position, played_[i].rotation, played_[i].scale));
    }
    if (changed) {
        played_ = played;
        measureSeams(frame, worst);
    }
}

void CrackGauge::measureSeams(double frame, Worst& worst) const {
    std::vector<std::pair<std::uint32_t, Vec3>> errors;
    std::size_t next = 0;
    for (const std::size_t end : seamEnds_) {
        errors.clear();
        for (; next < end; ++next) {
            const std::uint32_t piece = corners_[next].piece;
            const MatchedPiece::Pair& pair = pieces_[piece].pairs()[corners_[next].pair];
            if (still_[piece]) {
                errors.emplace_back(piece, played_[piece].place(pair.written).as<double>() -
                                               rest_[piece] * pair.other);
            }
        }
        for (std::size_t a = 0; a < std::min(errors.size(), cornersMeasuredInFull); ++a) {
            for (std::size_t b = a + 1; b < errors.size(); ++b) {
                const double gap = length(errors[a].second - errors[b].second);
                if (errors[a].first != errors[b].first && gap > worst.distance) {
                    worst = {gap, errors[a].first, frame};
                }
            }
        }
    }
}

} // namespace rv
