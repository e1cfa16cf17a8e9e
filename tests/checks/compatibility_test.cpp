// Bakes from the first release, which every later one must read, and reproduce as motion.
#include "bake/bake.hpp"
#include "check/diff.hpp"
#include "check/verify.hpp"
#include "core/rotation.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"
#include "vat/decode/player.hpp"

namespace rv {
namespace {

/// Each piece of golden.json spins steadily: one about a principal axis, and the other is a cube.
Vec3 goldenPlace(std::size_t piece, Vec3 rest, double frame) {
    const std::array<Vec3, 2> centre{{{3, 2, -1}, {-2, 0.5, 0}}}, velocity{{{1, 2, 3}, {}}};
    const std::array<Vec3, 2> spin{{{0, 6, 0}, {10, 20, -20}}};
    const auto centreAt = [&](double k) {
        return centre[piece] + velocity[piece] * k / 4 + Vec3{0, -k * k / 4, 0};
    };
    const double whole = std::floor(frame), part = frame - whole;
    return centreAt(whole) * (1 - part) + centreAt(whole + 1) * part +
           rotate(fromRotationVector(spin[piece] * frame / 4), rest - centre[piece]);
}

double worstAgainstClosedForm(const OpenBake& bake) {
    decode::Player player(bake.animation);
    double worst = 0;
    for (const double frame : {0.0, 0.3, 1.0, 1.5, 2.0}) {
        const std::vector<decode::PiecePose>& poses = player.at(frame);
        for (std::size_t vertex = 0; vertex < bake.pieceOfVertex.size(); ++vertex) {
            if (const std::uint32_t piece = bake.pieceOfVertex[vertex]; piece != OpenBake::noPiece) {
                const Vec3 wanted = goldenPlace(piece, bake.restPosition(vertex).as<double>(), frame);
                const double error = length(poses[piece].place(bake.offset(vertex)).as<double>() - wanted);
                worst = std::isnan(error) ? infinity : std::max(worst, error);
            }
        }
    }
    return worst;
}

} // namespace

TEST_CASE("the golden bake decodes the same in every release") {
    const Path folder = test::projectFile("tests/checks/fixtures");
    for (const char* mesh : {"golden_mesh.fbx", "golden_mesh.glb"}) {
        const OpenBake kept = openBake(folder / "bake/geo" / mesh);
        REQUIRE((kept.pieceCount() == 2 && kept.animation.frames == 3));
        CHECK(kept.pieceName(1) == "spun");
        CHECK(worstAgainstClosedForm(kept) < 1e-5);
        CHECK(decode::Player(kept.animation, {decode::Dialect::official, false, true}).at(2)[0].color ==
              Color{1, 0.5F, 0, 1});
    }
    const Verification verified = verifyBake(folder / "bake");
    INFO(toText(verified));
    CHECK((verified.passed() && verified.changedInputs.empty()));

    const test::TempFolder today;
    bake(loadSource(folder / "golden.json", {}, ""), today.path());
    CHECK(worstAgainstClosedForm(openBake(today.path())) < 1e-5);
    CHECK(diffBakes(folder / "bake", today.path(), {1e-5, 1e-5}).passed());
}

} // namespace rv
