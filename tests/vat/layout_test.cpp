// Texture layout, its limits, and settings that do not go together.
#include "support/catch.hpp"
#include "vat/encode/settings.hpp"
#include "vat/layouts.hpp"

namespace rv::encoding {

using test::mentions;
using test::refusal;

TEST_CASE("Each target has an engine of its name") {
    for (std::size_t i = 0; i < targetNames.size(); ++i) {
        CHECK(traitsOf(static_cast<Target>(i)).name == targetNames[i]);
    }
}

TEST_CASE("A frame takes as many rows as its pieces need") {
    const Layout few = layoutOf(37, 50, {});
    CHECK((few.imageWidth == 37 && few.imageHeight == 50 && few.rowsPerFrame == 1));

    const Layout many = layoutOf(2500, 10, {});
    CHECK((many.imageWidth == 1024 && many.imageHeight == 30 && many.rowsPerFrame == 3));
    CHECK(many.lookupOf(2049).u == Approx(1.5 / 1024));
    CHECK(many.lookupOf(2049).v == Approx(1 - 2.5 / 30));
}

TEST_CASE("Padding enlarges the image and leaves the lookups alone") {
    OutputSettings settings{Target::godot};
    settings.powerOfTwo = true;
    const Layout padded = layoutOf(37, 50, settings);
    CHECK((padded.imageWidth == 64 && padded.imageHeight == 64));
    CHECK(padded.lookupOf(36) == layoutOf(37, 50, {}).lookupOf(36));
}

TEST_CASE("The texture widens only when its height would pass the target's limit") {
    CHECK(layoutOf(4096, 4096, {}).width == 1024);
    CHECK(layoutOf(4097, 4096, {}).width == 2048);
    CHECK(layoutOf(4096, 4096, {Target::unity}).width == 2048);
    CHECK(layoutOf(100'000, 240, {}).imageHeight <= 16384);
}

TEST_CASE("A bake too large for the target is refused with what would fit") {
    CHECK_THAT(refusal([] { layoutOf(10, 8193, {Target::unity}); }), mentions("8192 frames of 10 pieces"));
    CHECK_THAT(refusal([] { layoutOf(1'000'000, 1'000, {}); }),
               mentions("264 frames of 1000000 pieces, or 262144 pieces for 1000 frames"));
    CHECK(layoutOf(1'000'000, 264, {}).imageHeight <= 16384);
    CHECK(layoutOf(262'144, 1'000, {}).imageHeight <= 16384);

    OutputSettings narrow;
    narrow.textureWidth = 1;
    CHECK_THAT(refusal([&] { layoutOf(1981, 2, narrow); }), mentions("set it to 2"));
    narrow.textureWidth = 20'000;
    CHECK_THAT(refusal([&] { layoutOf(1, 2, narrow); }), mentions("output.texture_width is 20000"));
    CHECK_THAT(refusal([] { layoutOf(0, 2, {}); }), mentions("nothing to bake"));
}

TEST_CASE("Unreal is not widened past what half-float UVs address unless asked") {
    OutputSettings settings{Target::unreal};
    const std::string message = refusal([&] { layoutOf(4096, 4096, settings); });
    CHECK_THAT(message, mentions("set it to 2048") && mentions("Full Precision UVs"));
    settings.textureWidth = 2048;
    CHECK_FALSE(layoutOf(4096, 4096, settings).survivesHalfUvs());
}

TEST_CASE("A one-frame bake is refused only where a material would hide pieces") {
    CHECK(layoutOf(4096, 1, {}).lookupOf(4095).v > 0.1F);
    CHECK_THAT(refusal([] { layoutOf(4097, 1, {}); }), mentions("at least 2 frames"));
}

TEST_CASE("Settings that a target's shader cannot play are refused with the reason") {
    const auto refused = [](Target target, auto change) {
        OutputSettings settings{target};
        change(settings);
        return refusal([&] { checkSettings(settings, traitsOf(target)); });
    };
    CHECK_THAT(refused(Target::touchdesigner, [](auto& s) { s.format = Format::png8; }), mentions("8-bit"));
    CHECK_THAT(refused(Target::touchdesigner, [](auto& s) { s.powerOfTwo = true; }), mentions("padding"));
    CHECK_THAT(refused(Target::touchdesigner, [](auto& s) { s.smoothTrajectories = true; }),
               mentions("colour"));
    CHECK_THAT(refused(Target::unity, [](auto& s) { s.pivots = PivotPrecision::veryHigh; }),
               mentions("use high or maximum"));
    CHECK_THAT(refused(Target::unity, [](auto& s) { s.format = Format::automatic; }),
               mentions("output.tolerance"));
    CHECK_THAT(refused(Target::unity, [](auto& s) { s.lods = {0.5, 0}; }), mentions("output.lods[1]"));
    CHECK_THAT(refused(Target::godot,
                       [](auto& s) {
                           s.smoothTrajectories = true;
                           s.format = Format::png8x2;
                       }),
               mentions("accelerations"));
    CHECK_THAT(refused(Target::godot,
                       [](auto& s) {
                           s.smoothTrajectories = true;
                           s.colorTexture = false;
                       }),
               mentions("output.color_texture"));
}

} // namespace rv::encoding
