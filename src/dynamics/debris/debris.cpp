#include "dynamics/debris/debris.hpp"

#include "core/parallel.hpp"
#include "dynamics/report/life_curves.hpp"
#include "dynamics/step/settling.hpp"
#include "dynamics/tuning.hpp"

namespace rv::sim {
namespace {

constexpr std::size_t bitsPerTask = 512;

double halfThicknessOfBit(const Model& model, const Piece& piece) {
    double lowest = 0;
    for (const Vec3 point : model.shapes[piece.shape].mesh.positions) {
        lowest = std::min(lowest, point.y);
    }
    return -lowest * piece.stretch.y;
}

double lifeStartOf(const Bit& bit, Life::Clock clock) {
    switch (clock) {
    case Life::Clock::firstMove:
        return bit.bornAt;
    case Life::Clock::firstImpact:
        return bit.landedAt;
    case Life::Clock::rest:
        return bit.restedAt;
    default:
        return 0;
    }
}

template <typename Column>
void copyFirstRows(const Column& from, Column& to, std::size_t count) {
    std::copy_n(from.x.begin(), count, to.x.begin());
    std::copy_n(from.y.begin(), count, to.y.begin());
    std::copy_n(from.z.begin(), count, to.z.begin());
}

} // namespace

Model withoutBits(const Model& model) {
    Model bare = model;
    const auto first =
        static_cast<std::uint32_t>(model.debris.empty() ? model.bakedCount : model.debris.front().first);
    const auto count = static_cast<std::int64_t>(model.bakedCount - first);
    bare.pieces.erase(bare.pieces.begin() + first, bare.pieces.begin() + first + count);
    bare.bakedCount = first;
    renumberPieces(bare, first, -count);
    return bare;
}

Debris::Debris(const Model& model, const State& state)
    : model_(model), state_(state), obstacles_(state), bits_(model.bakedCount - state.model.bakedCount),
      poses_(model.bakedCount), turnSoFar_(bits_.size()) {
    for (const DebrisPool& pool : state.model.debris) {
        const std::span<Bit> own = std::span(bits_).subspan(pool.first - state.model.bakedCount, pool.count);
        const Random random = Random(model.seed)
                                  .branch("shedding")
                                  .branch(model.pieces[pool.first].body)
                                  .branch(pool.sources.front());
        for (std::uint32_t index = 0; index < pool.count; ++index) {
            const Piece& piece = model.pieces[pool.first + index];
            Bit& bit = own[index];
            bit.piece = pool.first + index;
            bit.radius = halfThicknessOfBit(model, piece);
            bit.random = random.branch(index);
            bit.orientation = piece.orientation;
            setMotion(poses_, bit.piece, {piece.position, piece.orientation, {}, {}});
            poses_.scale[bit.piece] = 0;
            poses_.color[bit.piece] = piece.color;
        }
        sheddings_.emplace_back(pool, state.model, own);
    }
    findBlends();
    obstacles_.forecast();
}

void Debris::findBlends() {
    const Timing& timing = model_.timing;
    const std::uint32_t reach = model_.debris.front().hiddenFrames;
    for (std::uint32_t frame = 0; !timing.retime.empty() && frame < timing.frames; ++frame) {
        Blend blend{infinity, -infinity};
        for (std::uint32_t later = frame; later <= frame + reach; ++later) {
            const double time = timing.simulatedTimeOf(later);
            blend = {std::min(blend.earliest, time), std::max(blend.latest, time)};
        }
        blends_.push_back(blend);
    }
    std::sort(blends_.begin(), blends_.end(), [](Blend a, Blend b) {
        return std::pair(a.earliest, a.latest) < std::pair(b.earliest, b.latest);
    });
    for (std::size_t i = 1; i < blends_.size(); ++i) {
        blends_[i].latest = std::max(blends_[i].latest, blends_[i - 1].latest);
    }
}

/// A bit jumps to its place of birth, so no frame may show it that is blended with one from before that.
double Debris::hiddenUntil(double birth) const {
    if (blends_.empty()) {
        return birth + model_.debris.front().hiddenFrames / model_.timing.fps;
    }
    const auto after = std::partition_point(blends_.begin(), blends_.end(), [&](Blend blend) {
        return blend.earliest <= birth + state_.clock.tolerance();
    });
    return after == blends_.begin() ? birth : std::max(birth, (after - 1)->latest);
}

void Debris::planTick() {
    obstacles_.forecast();
    const double start = state_.clock.tickStart(), end = state_.clock.tickEnd();
    const BitTick tick{model_, state_,     obstacles_, state_.flight.forcesAt((start + end) / 2),
                       start,  end - start};
    const auto events =
        std::span(state_.history.events).subspan(std::exchange(eventsSeen_, state_.history.events.size()));
    const double firstShown = hiddenUntil(start) + state_.clock.tolerance();
    for (std::size_t pool = 0; pool < sheddings_.size(); ++pool) {
        // Grit that was born later would have no time to land.
        if (!isSettling(state_)) {
            sheddings_[pool].shed(tick, events);
        }
        Bit* const own = &bits_[model_.debris[pool].first - state_.model.bakedCount];
        parallelFor(sheddings_[pool].spent(), bitsPerTask, [&](std::size_t first, std::size_t last) {
            for (Bit& bit : std::span(own + first, own + last)) {
                if (bit.bornAt == start) {
                    // Or in slow motion they would come in bursts, a tick apart.
                    bit.shownFrom = std::max(firstShown, start + tick.length * bit.random.uniform());
                }
                if (bit.phase != Bit::Phase::unborn) {
                    moveBit(bit, tick);
                }
            }
        });
    }
}

void Debris::show(const Bit& bit, const DebrisPool& pool, double time, bool isWhole) {
    const double start = state_.clock.tickStart(), tick = state_.clock.tickEnd() - start;
    const double share = std::clamp((time - start) / tick, 0.0, 1.0);
    setMotion(poses_, bit.piece, bit.motionAt(share, tick));
    const Vec3 turn = bit.turn + bit.sway * (2 * share);
    Vec3& before = turnSoFar_[bit.piece - state_.model.bakedCount];
    poses_.turn.set(bit.piece, turn - before);
    before = isWhole ? turn : before;

    double scale = std::clamp((time - bit.shownFrom) / tuning::debris.growingTime, 0.0, 1.0);
    if (model_.kill && model_.kill->shrink) {
        scale *= scaleAfterKill(time - bit.stoppedAt);
    }
    if (const Life* life = pool.life.get()) {
        const Piece& piece = model_.pieces[bit.piece];
        const double age = time - lifeStartOf(bit, life->clock) - piece.lifeDelay;
        scale *= std::min(1.0, scaleAtAge(*life, age));
        poses_.color[bit.piece] = colorAtAge(*life, piece.color, age);
    }
    poses_.scale[bit.piece] = scale;
}

Poses& Debris::addTo(const Poses& others, double time, bool isWhole) {
    const std::size_t count = others.count;
    for (const auto column : {&Poses::position, &Poses::velocity, &Poses::angularVelocity, &Poses::turn}) {
        copyFirstRows(others.*column, poses_.*column, count);
    }
    copyFirstRows(others.orientation, poses_.orientation, count);
    std::copy_n(others.orientation.w.begin(), count, poses_.orientation.w.begin());
    std::copy_n(others.scale.begin(), count, poses_.scale.begin());
    std::copy_n(others.color.begin(), count, poses_.color.begin());

    for (std::size_t index = 0; index < sheddings_.size(); ++index) {
        const DebrisPool& pool = model_.debris[index];
        for (const Bit& bit : std::span(bits_).subspan(pool.first - count, sheddings_[index].spent())) {
            if (bit.phase != Bit::Phase::unborn) {
                show(bit, pool, time, isWhole);
            }
        }
    }
    return poses_;
}

const History& Debris::history(bool withEvents) const {
    history_ = state_.history;
    if (!withEvents) {
        history_.events.clear();
    }
    for (Event& event : history_.events) {
        for (std::uint32_t* piece : {&event.a, &event.b}) {
            const bool isUnbaked = *piece >= state_.model.bakedCount && *piece != Event::ground;
            *piece += isUnbaked ? static_cast<std::uint32_t>(bits_.size()) : 0;
        }
    }
    for (const Bit& bit : bits_) {
        history_.firstImpactTime.push_back(bit.landedAt);
    }
    return history_;
}

void Debris::listLoose(std::vector<std::uint32_t>& pieces) const {
    for (const Bit& bit : bits_) {
        if (bit.phase == Bit::Phase::loose) {
            pieces.push_back(bit.piece);
        }
    }
}

} // namespace rv::sim
