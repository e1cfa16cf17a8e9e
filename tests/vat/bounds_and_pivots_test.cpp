// What travels in the bounds and the UVs, read back by the decoder.
#include "core/random.hpp"
#include "support/catch.hpp"
#include "vat/decode/animation.hpp"
#include "vat/encode/coded_bounds.hpp"
#include "vat/encode/pivots.hpp"
#include "vat/layouts.hpp"

namespace rv::encoding {
namespace {

decode::Axes axesOf(Target target) {
    if (target == Target::unity) {
        return decode::Axes::unity;
    }
    return target == Target::unreal ? decode::Axes::unreal : decode::Axes::source;
}

Uv flipped(Uv uv) {
    return {uv.u, 1 - uv.v};
}

Uv asHalves(Uv uv) {
    return {decode::roundToHalf(uv.u), decode::roundToHalf(uv.v)};
}

} // namespace

TEST_CASE("Plain bounds lie on the grid as Houdini's do") {
    const CodedBounds bounds = codeBounds({{-1.37, -0.25, -2.03}, {1.51, 3.99, 1.22}}, {},
                                          layoutOf(72, 150, {}), traitsOf(Target::threejs));
    CHECK(bounds.low == Vec3f{-1.4F, -0.301F, -2.1F});
    CHECK(bounds.high == Vec3f{1.6F, 4.0F, 1.3502F});
}

TEST_CASE("Every number in the bounds reads back in every engine's arithmetic") {
    Random random(1);
    for (int trial = 0; trial < 3000; ++trial) {
        OutputSettings settings{static_cast<Target>(1 + random.bits() % 4)};
        settings.powerOfTwo = random.bits() % 2 == 0;
        settings.textureWidth = 1 + random.bits() % 700;
        const std::uint64_t rows = 1 + random.bits() % (trial % 2 == 0 ? 1980 : 30);
        const Layout layout = layoutOf(rows * *settings.textureWidth, 2 + random.bits() % 3, settings);
        const TexelCoding coding{static_cast<Format>(random.bits() % 4), static_cast<float>(1 << trial % 7),
                                 static_cast<float>(1 + random.bits() % 16)};
        const Vec3 corner = random.inUnitBall() * (settings.powerOfTwo ? 50 : 600);
        const Bounds contents{corner, corner + random.uniform({0, 0, 0}, {20, 20, 20})};
        CAPTURE(trial, nameOf(settings.target));

        const CodedBounds bounds = codeBounds(contents, coding, layout, traitsOf(settings.target));
        REQUIRE(bounds.readable);
        const double unit = settings.target == Target::unreal ? 100 : 1;
        const Bounds box{bounds.low.as<double>() / unit, bounds.high.as<double>() / unit};
        REQUIRE((box.contains(contents.low) && box.contains(contents.high)));
        const auto read = decode::readBoundsNumbers({bounds.low, bounds.high}, axesOf(settings.target));
        REQUIRE(read.hdr == (coding.format == Format::exr32 || coding.format == Format::exr16));
        REQUIRE(read.rowsPerFrame == rows);
        REQUIRE(read.maxScale == Approx(coding.maxScale).epsilon(bounds.scaleError + 1e-6));
        REQUIRE(read.maxRevolutions == Approx(bounds.maxTurns));
        REQUIRE(bounds.maxTurns == Approx(coding.maxTurns).epsilon(0.04));
        REQUIRE(read.activeWidth * layout.imageWidth == Approx(layout.width).margin(0.26));
        REQUIRE(read.activeHeight * layout.imageHeight == Approx(layout.height()).margin(0.26));
    }
}

TEST_CASE("Bounds too far out to carry Unreal's row count say so") {
    const Bounds fall{{-1, -90'000, -1}, {1, 1, 1}};
    CHECK_FALSE(codeBounds(fall, {}, layoutOf(1, 2, {}), traitsOf(Target::unreal)).readable);
    CHECK(codeBounds(fall, {}, layoutOf(1, 2, {}), traitsOf(Target::godot)).readable);
}

TEST_CASE("Pivots come back exactly through each flip of v, and through half-float UVs") {
    Model model;
    model.shapes.resize(1);
    model.pieces.resize(2000);
    Poses poses(model.pieces.size());
    Random random(2);
    for (std::size_t i = 0; i < poses.count; ++i) {
        poses.position.set(i, random.inUnitBall() * std::ldexp(100, -static_cast<int>(i % 30)));
    }
    const RestPose rest(model, poses);
    for (const Target target : {Target::unity, Target::unreal}) {
        for (const auto precision :
             {PivotPrecision::high, PivotPrecision::veryHigh, PivotPrecision::maximum}) {
            if (precision == PivotPrecision::veryHigh && target != Target::unreal) {
                continue;
            }
            OutputSettings settings{target};
            settings.pivots = precision;
            const std::vector<Vec3f> pivots = choosePivots(rest, settings, traitsOf(target), {}, 0);
            for (std::size_t i = 0; i < poses.count; ++i) {
                auto [third, fourth] = pivotUvs(pivots[i], precision);
                REQUIRE(flipped(flipped(fourth)) == fourth);
                if (precision != PivotPrecision::maximum) {
                    third = target == Target::unreal ? flipped(asHalves(flipped(third))) : asHalves(third);
                    fourth = target == Target::unreal ? flipped(asHalves(flipped(fourth))) : asHalves(fourth);
                }
                REQUIRE(decode::readPivot(flipped(third), flipped(fourth), axesOf(target)) == pivots[i]);
                const double step = precision == PivotPrecision::maximum ? 0x1p-23 : 0x1p-11;
                REQUIRE(length(pivots[i].as<double>() - poses.position[i]) <=
                        step * (length(poses.position[i]) + 1));
            }
        }
    }
}

} // namespace rv::encoding
