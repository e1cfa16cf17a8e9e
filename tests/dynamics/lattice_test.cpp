// The balance of springs behind every load on a bond, against statics.
#include "core/random.hpp"
#include "dynamics/bonds/lattice/lattice.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

using sim::Lattice;

/// A plate of `across` by `along` tiles of side `tile`, whose first row hangs on a wall at x = 0. Links come
/// row by row, and each row starts with the `across` that lead back to the last.
Lattice cantileverPlate(std::uint32_t along, std::uint32_t across, double tile, double thickness) {
    Lattice lattice{{}, std::vector<Load>(along * across), std::vector<sim::Shift>(along * across)};
    Random random(7);
    const auto join = [&](std::uint32_t a, std::uint32_t b, Vec3 center) {
        const double stiffness = thickness * random.uniform(0.2, 1);
        const double bending = thickness * thickness / 12;
        lattice.links.push_back(
            {a, b,
             sim::Spring::at(center * tile, stiffness,
                             Mat3::diagonal({bending, tile * tile / 12, bending}) * stiffness)});
    };
    for (std::uint32_t row = 0; row < along; ++row) {
        for (std::uint32_t node = row * across; node < (row + 1) * across; ++node) {
            join(row == 0 ? Lattice::world : node - across, node, {1.0 * row, 0, node % across + 0.5});
        }
        for (std::uint32_t node = row * across + 1; node < (row + 1) * across; ++node) {
            join(node - 1, node, {row + 0.5, 0, 1.0 * (node % across)});
        }
    }
    return lattice;
}

/// The moment about the line of a row's back edge, of what that edge carries.
double momentAt(const Lattice& lattice, std::uint32_t row, std::uint32_t across) {
    double moment = 0;
    for (const Lattice::Link& link : std::span(lattice.links).subspan(row * (2 * across - 1), across)) {
        moment += lattice.loadThrough(link).torque.z;
    }
    return moment;
}

} // namespace

TEST_CASE(
    "every cut through a cantilever carries the moment of its load, however fine, thin or large it is") {
    const auto [along, across, tile, thickness, force] =
        GENERATE(table<std::uint32_t, std::uint32_t, double, double, double>({{4, 2, 1, 1, 1},
                                                                              {60, 30, 0.1, 0.1, 1e4},
                                                                              {40, 20, 0.05, 0.003, 1},
                                                                              {30, 4, 1e-5, 1e-5, 1e-20},
                                                                              {30, 4, 1e4, 1e4, 1e25}}));
    CAPTURE(along, tile, thickness);
    Lattice lattice = cantileverPlate(along, across, tile, thickness);
    const Vec3 tip = Vec3{along - 0.5, 0, across - 0.5} * tile, pull{0, -force, 0};
    lattice.loads.back() = {pull, cross(tip, pull)};
    lattice.balance(0.005);
    for (const std::uint32_t row : {0U, along / 2}) {
        CHECK(momentAt(lattice, row, across) / (force * tile) == Approx(row + 0.5 - along).epsilon(0.02));
    }
}

TEST_CASE("a load that comes through a slack spring is balanced as well as any other") {
    constexpr std::uint32_t along = 20, across = 10;
    Lattice lattice = cantileverPlate(along, across, 1, 1);
    lattice.links.push_back({along * across - 1, along * across,
                             sim::Spring::at({along - 0.5, 0, across - 0.5}, 1, Mat3::identity() * 1e-4)});
    lattice.loads.push_back({{}, {0, 0, 5}});
    lattice.shifts.emplace_back();
    lattice.balance(0.005, std::span(lattice.links).last(1));
    CHECK(momentAt(lattice, 0, across) == Approx(5).epsilon(0.02));
}

} // namespace rv::test
