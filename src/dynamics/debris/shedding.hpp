// When and where the bits of one pool are born.
//
// Nothing is known of what is still to come, so a pool is spent along two curves that rise steeply and level
// off: one over the share of its faces that have parted, and one over the blows that it has taken. A small
// hole gets a fair number of bits, and some are always left for later.
#pragma once

#include "dynamics/debris/bit.hpp"

namespace rv::sim {

class Shedding {
public:
    /// `pool` names its sources as `model` does, which is the one without bits. All must outlive this.
    Shedding(const DebrisPool& pool, const Model& model, std::span<Bit> bits);

    /// Gives birth to the bits that are due at the start of `tick`. `events` are those of the tick before.
    void shed(const BitTick& tick, std::span<const Event> events);

    /// Those that have been given a time of birth. They come first in the pool.
    std::size_t spent() const { return spent_; }

private:
    /// A face, in the axes of each of its two pieces.
    struct Face {
        std::array<std::uint32_t, 2> pieces{};
        std::array<Vec3, 2> centers{}, normals{};
        double area = 0;
    };

    struct Birth {
        std::size_t bit = 0;
        double time = 0; ///< s
        Face face;
        double partingSpeed = 0; ///< m/s
    };

    void watchFaces(const BitTick& tick);
    void watchBlows(const BitTick& tick, std::span<const Event> events);
    /// Shares out bits among causes, by weight, until `spentOnKind` is `wanted`. Calls `give(cause, bit)`.
    template <typename Give>
    void shareOut(std::span<const double> weights, double wanted, std::size_t& spentOnKind, Give give);
    void bearOnFace(const Birth& birth, const BitTick& tick);
    void bearAtBlow(Bit& bit, const Event& blow, const BitTick& tick) const;
    void launch(Bit& bit, Vec3 position, Vec3 velocity, Vec3 direction, double cause,
                const BitTick& tick) const;
    bool isSource(std::uint32_t piece) const;

    const DebrisPool& pool_;
    std::span<Bit> bits_;
    std::vector<Face> closed_;
    std::vector<Birth> due_;
    double opening_ = 0;               ///< m by which a face must part to let a typical bit out.
    double area_ = 0, partedArea_ = 0; ///< m^2
    double ownMass_ = 0; ///< kg that the blows are measured against, or for a body that they cannot move ...
    std::vector<double> strikingMasses_; ///< ... that of the body of each piece that may strike it.
    double blows_ = 0;                   ///< m/s by which they would have changed its speed, all together.
    std::size_t forFaces_ = 0;           ///< The rest of the bits are for blows.
    std::size_t spent_ = 0, spentOnFaces_ = 0, spentOnBlows_ = 0;
};

} // namespace rv::sim
