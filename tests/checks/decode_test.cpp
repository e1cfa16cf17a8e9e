// The decoder on texels and bounds that are worked out from the format, with no encoder in sight.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "support/catch.hpp"
#include "vat/decode/inference.hpp"
#include "vat/decode/player.hpp"

#include <cstring>

namespace rv::decode {
namespace {

using Texel = std::array<float, 4>;

RowReader rowsOf(const std::vector<Texel>& texels, std::uint32_t width) {
    return [=](std::uint32_t first, std::uint32_t count, float* rgba) {
        std::memcpy(rgba, &texels.at(first * width), count * width * sizeof(Texel));
    };
}

/// One piece, with a row for each frame.
Animation onePiece(const std::vector<Texel>& pos, const std::vector<Texel>& rot) {
    const auto frames = static_cast<std::uint32_t>(pos.size());
    Animation animation{{1, frames, rowsOf(pos, 1), rowsOf(rot, 1)}};
    animation.frames = frames;
    animation.lookups = lookupsOfEveryTexel(1, frames, 1);
    return animation;
}

Quat aboutY(double degrees) {
    return {0, std::sin(degrees * pi / 360), 0, std::cos(degrees * pi / 360)};
}

/// From unturned to `degrees` about Y, in one step.
Animation stepAboutY(double degrees) {
    const Quatf q = aboutY(std::fmod(degrees, 360)).as<float>();
    const bool dropsY = std::abs(q.y) >= std::abs(q.w);
    const float sign = (dropsY ? q.y : q.w) < 0 ? -1 : 1;
    return onePiece(
        {{0, 0, 0, 0}, {0, 0, 0, dropsY ? 0.5F : 0}},
        {{0, 0, 0, sign * static_cast<float>(degrees / 360)}, {0, sign * (dropsY ? q.w : q.y), 0, 0}});
}

double worstDegreesOff(double degrees, Dialect dialect) {
    const Animation animation = stepAboutY(degrees);
    Player player(animation, {dialect});
    double worst = 0;
    for (int step = 0; step < 1000; ++step) {
        const Quat played = player.at(step / 1000.0)[0].rotation.as<double>();
        worst = std::max(worst, angleBetween(played, aboutY(degrees * step / 1000)) * 180 / pi);
    }
    return worst;
}

void checkNear(Vec3f found, Vec3 wanted, double tolerance = 1e-6) {
    CAPTURE(found.x, found.y, found.z);
    CHECK(length(found.as<double>() - wanted) < tolerance);
}

} // namespace

TEST_CASE("rounding to a half float goes to the nearest, and ties to even") {
    CHECK(roundToHalf(100.03F) == 100);
    CHECK(roundToHalf(0.9998F) == 1);
    CHECK(roundToHalf(2049) == 2048);
    CHECK(roundToHalf(-2051) == -2052);
    CHECK(roundToHalf(65519) == 65504);
    CHECK(std::isinf(roundToHalf(65520)));
    CHECK(roundToHalf(0x1.8p-24F) == 0x1p-23F);
    CHECK(roundToHalf(0x1p-25F) == 0);
    CHECK(std::isnan(roundToHalf(std::nanf(""))));
}

TEST_CASE("the bounds give up their numbers in each engine's arithmetic") {
    for (const Axes axes : {Axes::source, Axes::unity, Axes::unreal}) {
        const double s = unitsPerMetre(axes);
        const auto read = [&](Vec3 low, Vec3 high) {
            return readBoundsNumbers({(low * s).as<float>(), (high * s).as<float>()}, axes);
        };
        const BoundsNumbers plain = read({-1.4, -0.301, -2.1}, {1.6, 4.0, 1.3502});
        CHECK((plain.hdr && plain.rowsPerFrame == 1 && !plain.padded()));
        CHECK((plain.maxScale == 1 && plain.maxRevolutions == 1));

        // 1234 rows: 34 in min y, and 12 hundreds as step 13, since the steps pass over 10.
        const BoundsNumbers rich = read({-1, -0.334, -2.025}, {1.075, 4.05, 1.013});
        CHECK((!rich.hdr && rich.rowsPerFrame == 1234));
        CHECK(rich.maxRevolutions == Approx(4).epsilon(1e-4));
        CHECK(rich.maxScale == Approx(2).epsilon(1e-4));
        CHECK(rich.activeWidth == Approx(0.75).epsilon(1e-4));
        CHECK(read({-1, -0.305, -2}, {1, 4, 1.098}).rowsPerFrame == 205); // Split: counted down from 1.
    }
}

TEST_CASE("bounds that mislead an engine mislead the decoder too") {
    const Box shortOfHalf{{-1.4F, -0.301F, -2.1F}, {1.6F, 4, 1.3499999F}};
    CHECK(readBoundsNumbers(shortOfHalf, Axes::source).hdr);
    CHECK(!readBoundsNumbers(shortOfHalf, Axes::unity).hdr);

    const Box padded{{-1.025F, -0.301F, -2}, {1, 4, 1.0502F}};
    CHECK(readBoundsNumbers(padded, Axes::source).activeHeight == Approx(0.75).epsilon(1e-4));
    CHECK(readBoundsNumbers(padded, Axes::unity).activeHeight == Approx(0.25).epsilon(1e-4));
}

TEST_CASE("pivots are read in the plain form, and by Unreal in both packed ones") {
    checkNear(readPivot({0.25F, 0}, {2, -3}, Axes::unreal), {0.25, 2, -3});
    // -5.25 is 0xC0A80000: its top 13 bits are 0x1815, which pack to 0xD02A, and its next 13 are 0.
    const float top = -33.3125F;
    checkNear(readPivot({0.5F, top}, {7, 0x1p-7F}, Axes::unreal), {0.5, -5.25, 7});
    checkNear(readPivot({0.6F, top}, {0, 2}, Axes::unreal), Vec3{0.6, 0.8, 0} * -5.25);
    checkNear(readPivot({0.5F, top}, {7, 2}, Axes::unity), {0.5, 7, 2});
    // The lowest packed bit is bit 6 of the float.
    CHECK(readPivot({0, top}, {0, 0x1.008p-7F}, Axes::unreal).y == -5.25F - 64 * 0x1p-21F);
}

TEST_CASE("each dropped component goes back to its place, in every engine's axes") {
    const float big = std::sqrt(1 - 0.01F - 0.04F - 0.09F);
    const std::array<Quatf, 4> wanted{
        {{0.1F, 0.2F, 0.3F, big}, {big, 0.2F, 0.3F, 0.1F}, {0.1F, big, 0.3F, 0.2F}, {0.1F, 0.2F, big, 0.3F}}};
    for (std::size_t k = 0; k < 4; ++k) {
        const float code = static_cast<float>(k) / 4 + 0.0625F;
        const std::array<std::array<Texel, 2>, 4> byAxes{{{{{1, 2, 3, code}, {0.1F, 0.2F, 0.3F, 0}}},
                                                          {{{-1, 2, 3, code}, {0.1F, -0.2F, -0.3F, 0}}},
                                                          {{{100, 300, 200, code}, {-0.1F, -0.3F, -0.2F, 0}}},
                                                          {{{1, -3, 2, code}, {0.1F, -0.3F, 0.2F, 0}}}}};
        for (std::size_t axes = 0; axes < byAxes.size(); ++axes) {
            Animation animation = onePiece({byAxes[axes][0]}, {byAxes[axes][1]});
            animation.axes = static_cast<Axes>(axes);
            animation.numbers.maxScale = 2;
            const PiecePose pose = Player(animation).at(0)[0];
            checkNear(pose.position, {1, 2, 3});
            CHECK(dot(pose.rotation, wanted[k]) == Approx(1).margin(1e-6));
            CHECK(pose.scale == 1.5F);
        }
    }
}

TEST_CASE("the official dialect turns steadily, and the common TouchDesigner one by its known errors") {
    for (const double degrees : {10, 90, 180, 270, 350, 400, 1000}) {
        CHECK(worstDegreesOff(degrees, Dialect::official) < 0.002);
    }
    CHECK(worstDegreesOff(45, Dialect::touchDesigner) == Approx(0.11).epsilon(0.05));
    CHECK(worstDegreesOff(90, Dialect::touchDesigner) == Approx(0.90).epsilon(0.02));
    CHECK(worstDegreesOff(270, Dialect::touchDesigner) == Approx(34).epsilon(0.02));
}

TEST_CASE("what gives NaN in a shader gives NaN in the decoder") {
    const Animation nearlyWhole = stepAboutY(359.93);
    CHECK(!std::isnan(Player(nearlyWhole).at(0)[0].rotation.w));
    CHECK(std::isnan(Player(nearlyWhole, {Dialect::official, true}).at(0)[0].rotation.w));
    const Animation tooLong = onePiece({{0, 0, 0, 0}}, {{0.6F, 0.6F, 0.6F, 0}});
    CHECK(std::isnan(Player(tooLong).at(0)[0].rotation.w));
}

TEST_CASE("8-bit texels are fractions of the bounds, and a split position adds a hundredth") {
    Animation animation = onePiece({{0.5F, 0.25F, 1, 0}}, {{0.5F, 0.75F, 0.5F, 0.625F}});
    animation.axes = Axes::unity;
    animation.bounds = {{1, 0, -4}, {3, 8, 4}};
    animation.numbers = {false, 1, 3};
    animation.textures.positionLow = rowsOf({{1, 0.5F, 0, 0}}, 1);
    const PiecePose pose = Player(animation).at(0)[0];
    checkNear(pose.position, {3 - 0.51 * 2, 0.255 * 8, 4});
    CHECK(pose.rotation.y == -0.5F);
    CHECK(pose.revolutions == 0.75F);
}

TEST_CASE("smooth trajectories follow the parabola after the first interval, and a loop closes") {
    // y = t^2 at 2 frames a second.
    Animation animation = onePiece({{0, 0, 0, 0}, {0, 0.25F, 0, 0}, {0, 1, 0, 0}}, std::vector<Texel>(3));
    animation.fps = 2;
    animation.textures.color = rowsOf({{0, 0, 0, 1}, {0, 2, 0, 1}, {0, 0, 0, 1}}, 1);
    checkNear(Player(animation).at(1.5)[0].position, {0, 0.625, 0});
    animation.smoothTrajectories = true;
    checkNear(Player(animation).at(0.5)[0].position, {0, 0.125, 0});
    checkNear(Player(animation).at(1.5)[0].position, {0, 0.5625, 0});
    checkNear(Player(animation).at(2.5)[0].position, {0, 1, 0});
    animation.smoothTrajectories = false;
    animation.loop = true;
    checkNear(Player(animation).at(2.25)[0].position, {0, 0.75, 0});
    checkNear(Player(animation, {Dialect::touchDesigner}).at(2.25)[0].position, {0, 1, 0});
}

TEST_CASE("every piece finds its texel in any layout, padded or not, and the layout can be inferred") {
    Random random(5);
    for (int trial = 0; trial < 40; ++trial) {
        const auto draw = [&](std::uint32_t most) {
            return 1 + static_cast<std::uint32_t>(random.bits() % most);
        };
        const std::uint32_t width = draw(40), rows = draw(4), frames = 1 + draw(30);
        const bool padded = trial % 2 == 1;
        const std::uint32_t fullWidth = padded ? 64 : width, fullHeight = padded ? 128 : rows * frames;
        const auto place = [](std::uint32_t piece, std::uint32_t frame) {
            return Vec3f{static_cast<float>(piece), static_cast<float>(frame) / 64, 0};
        };
        std::vector<Texel> pos(fullWidth * fullHeight);
        for (std::uint32_t i = 0; i < width * rows * frames; ++i) {
            const Vec3f p = place(i % (width * rows), i / (width * rows));
            pos[i / width * fullWidth + i % width] = {p.x, p.y, 0, 0};
        }
        Animation animation{{fullWidth, fullHeight, rowsOf(pos, fullWidth),
                             rowsOf(std::vector<Texel>(pos.size()), fullWidth)}};
        animation.frames = frames;
        animation.numbers.activeWidth = static_cast<float>(width) / static_cast<float>(fullWidth);
        animation.numbers.activeHeight = static_cast<float>(rows * frames) / static_cast<float>(fullHeight);
        animation.lookups = lookupsOfEveryTexel(width, rows * frames, rows);

        Player player(animation);
        const std::uint32_t frame = draw(frames) - 1, piece = draw(width * rows) - 1;
        CHECK(player.at(frame)[piece].position == place(piece, frame));
        CHECK((padded || guessRowsPerFrame(animation.textures) == rows));
    }
}

} // namespace rv::decode
