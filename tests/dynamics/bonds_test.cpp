// Bonds, on blocks of cubes whose stresses have closed forms.
#include "core/rotation.hpp"
#include "models.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <array>

namespace rv::test {
namespace {

/// One body of cubes, X fastest, each bonded to its neighbours. `first` is the centre of the first.
void addBondedBlock(Model& model, std::array<std::uint32_t, 3> counts, double side, Vec3 first,
                    double strength) {
    const auto body = static_cast<std::uint32_t>(model.pieces.size());
    const std::array strides{1U, counts[0], counts[0] * counts[1]};
    for (std::uint32_t cube = 0; cube < strides[2] * counts[2]; ++cube) {
        const std::array cell{cube % counts[0], cube / strides[1] % counts[1], cube / strides[2]};
        const Vec3 center = first + Vec3{cell[0] * side, cell[1] * side, cell[2] * side};
        addBox(model, {side, side, side}, center).body = body;
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 normal;
            normal[axis] = 1;
            if (cell[axis] > 0) {
                model.bonds.push_back({body + cube - strides[axis], body + cube, center - normal * (side / 2),
                                       normal, side * side, strength});
            }
        }
    }
}

Model midAir(double seconds) {
    Model model = yard(seconds);
    model.ground.reset();
    return model;
}

double travelOf(const Recording& run, std::size_t piece) {
    return length(run.last().position[piece] - run.frames[0].position[piece]);
}

/// 15 by 11 cubes of 20 cm on an anchored bottom row, and a ball that meets the middle at 20 m/s.
Model shotWall(double strength) {
    Model model = yard(0.4);
    addBondedBlock(model, {15, 11, 1}, 0.2, {-1.4, 0.1, 0}, strength);
    for (std::size_t piece = 0; piece < 15; ++piece) {
        model.pieces[piece].anchored = true;
    }
    addSphere(model, 0.25, {0.03, 1.15, -1.1}, 7800).velocity = {0, 0, 20};
    return model;
}

} // namespace

TEST_CASE("a hanging rod parts where its weight passes the strength") {
    const double stress = 1000 * 9.81 * 2; // In the top bond, under four cubes of 0.5 m.
    const double strength = stress * GENERATE(0.97, 1.03);
    Model model = midAir(1);
    model.collisions = GENERATE(false, true);
    addBondedBlock(model, {1, 5, 1}, 0.5, {}, strength);
    model.pieces[4].anchored = true;
    const Recording run = record(model);
    const BondLoad& load = run.history.bondLoads.at(0);
    CHECK(load.bonds == 4);
    CHECK(load.peakStress == Approx(stress).epsilon(0.01));
    CHECK(travelOf(run, 4) < 1e-12);
    if (strength > stress) {
        CHECK(load.broken == 0);
        CHECK(travelOf(run, 0) == 0);
        CHECK_THAT(run.warnings,
                   mentions("bodies[0] never breaks") && mentions("19620") && mentions("20208.6"));
    } else {
        CHECK(load.broken == 1);
        CHECK(travelOf(run, 0) == Approx(4.905).epsilon(0.01));
        const Event& event = run.history.events.at(0);
        CHECK((event.kind == Event::Kind::fracture && event.a == 3 && event.b == 4));
        CHECK(length(event.position - Vec3{0, 1.75, 0}) < 1e-9);
    }
}

TEST_CASE("a cantilever is stressed as beam theory has it") {
    Model model = midAir(0.2);
    addBondedBlock(model, {11, 1, 1}, 0.2, {}, 1e9);
    model.pieces[0].anchored = true;
    CHECK(record(model).history.bondLoads.at(0).peakStress ==
          Approx(3 * 1000 * 9.81 * 2 * 2 / 0.2).epsilon(0.01));
}

TEST_CASE("a column stands more in compression than it does in tension") {
    Model model = midAir(0.2);
    addBondedBlock(model, {1, 5, 1}, 0.5, {}, 1e9);
    model.pieces[0].anchored = true;
    CHECK(record(model).history.bondLoads.at(0).peakStress == Approx(1000 * 9.81 * 2 / 10).epsilon(0.01));
}

TEST_CASE("a falling cluster is unstressed, and tumbles as the solid that it makes up") {
    Model model = midAir(2);
    addBondedBlock(model, {1, 2, 3}, 1, {0, -0.5, -1}, 1e-3);
    CHECK(record(model).history.bondLoads.at(0).broken == 0);

    Model solid = midAir(2);
    const Vec3 spin = addBox(solid, {1, 2, 3}).angularVelocity = {3, 2, 4};
    for (Piece& piece : model.pieces) {
        piece.angularVelocity = spin;
        piece.velocity = cross(spin, piece.position);
    }
    for (Bond& bond : model.bonds) {
        bond.strength = 1e9;
    }
    CHECK(angleBetween(record(model).last().orientation[5], record(solid).last().orientation[0]) < 1e-6);
}

TEST_CASE("spin pulls a rod apart in the middle, and the halves keep their momentum") {
    const double stress = 1000 * 100 * 2 * 2 / 8.0; // Density, times spin and length squared, over 8.
    Model model = emptySpace(1);
    addBondedBlock(model, {4, 1, 1}, 0.5, {-0.75, 0, 0}, 0.95 * stress);
    for (Piece& piece : model.pieces) {
        piece.angularVelocity = {0, 0, 10};
        piece.velocity = cross(piece.angularVelocity, piece.position);
    }
    const Recording run = record(model);
    CHECK(run.history.bondLoads.at(0).peakStress == Approx(stress).epsilon(0.01));
    CHECK(run.history.bondLoads.at(0).broken == 1);
    CHECK(length((run.last().position[2] + run.last().position[3]) / 2.0 - Vec3{0.5, 5, 0}) < 1e-6);
    CHECK(run.last().angularVelocity[0].z == Approx(10));
}

TEST_CASE("an unhit bonded prop on the ground moves under 0.1 mm and shows no cracks") {
    Model model = yard(2);
    addBondedBlock(model, {8, 10, 2}, 0.25, {0, 0.125, 0}, 5e4);
    const Recording run = record(model);
    CHECK(run.history.bondLoads.at(0).broken == 0);
    for (const Poses& poses : run.frames) {
        CHECK(length(poses.position[159] - model.pieces[159].position) < 1e-4);
        CHECK(length(poses.position[159] - poses.position[0]) ==
              Approx(length(model.pieces[159].position - model.pieces[0].position)).epsilon(1e-12));
    }
}

TEST_CASE("a projectile makes a hole and carries on, and the edges stay, at any frame rate") {
    Model model = shotWall(GENERATE(1e5, 1e6));
    const double fps = GENERATE(10.0, 24.0, 120.0);
    model.timing = {.frames = static_cast<std::uint32_t>(0.4 * fps) + 1, .fps = fps};
    CAPTURE(model.bonds[0].strength, fps);
    const Recording run = record(model);
    CHECK(run.last().velocity[165].z > 10);
    CHECK(run.last().position[5 * 15 + 7].z > 2);
    for (const std::size_t edge : {15, 29, 75, 89, 150, 164}) {
        CHECK(travelOf(run, edge) < 1e-9);
    }
}

TEST_CASE("the load of an impact does not depend on the frame rate") {
    std::vector<double> peaks;
    for (const double fps : {10.0, 24.0, 30.0, 240.0}) {
        Model model = shotWall(1e12);
        model.timing = {.frames = static_cast<std::uint32_t>(0.2 * fps) + 1, .fps = fps};
        const Recording run = record(model);
        CHECK(run.last().position[165].z < 0);
        CHECK_THAT(run.warnings, mentions("never breaks"));
        peaks.push_back(run.history.bondLoads.at(0).peakStress);
        CHECK(peaks.back() == Approx(peaks.front()).epsilon(0.2));
    }
}

TEST_CASE("breaking gives the same bytes on every machine") {
    Model model = shotWall(3e5);
    model.timing.frames = 5;
    const std::string expected = bitsOf(record(model).last());
    forEachMachine([&] { CHECK((bitsOf(record(model).last()) == expected)); });
}

TEST_CASE("a blast breaks the bonds that it overloads, and otherwise moves the whole") {
    // Two cubes that part at 3 m/s each swing as two masses on a spring, to a stress of density x wave speed
    // x 3 over root 2. The wave goes at 250 times their speed.
    const double stress = 1000 * 750 * 3 / std::sqrt(2.0);
    Model model = emptySpace(1);
    const bool weak = GENERATE(false, true);
    addBondedBlock(model, {2, 1, 1}, 1, {-0.5, 0, 0}, weak ? 0.9 * stress : 1.1 * stress);
    addForce(model, "blast", {{"radius", 2.0}, {"speed", 4.0}});
    addForce(model, "blast",
             {{"time", 0.5}, {"position", Vec3{0, -1e4, 0}}, {"radius", 2e4}, {"speed", 2.0}});
    const Recording run = record(model);
    CHECK(run.history.bondLoads.at(0).peakStress == Approx(stress).epsilon(0.06));
    CHECK(length(run.last().velocity[1] - Vec3{weak ? 3.0 : 0.0, 1, 0}) < 1e-3);
}

TEST_CASE("a blast or a landing stresses a small prop as much as a larger one") {
    const bool blasted = GENERATE(false, true);
    const auto peakAt = [blasted](double side) {
        Model model = blasted ? emptySpace(0.1) : yard(0.1);
        addBondedBlock(model, {1, 2, 1}, side, {0, side / 2 + 0.05, 0}, 1e12);
        for (Piece& piece : model.pieces) {
            piece.velocity.y = blasted ? 0 : -5;
        }
        if (blasted) {
            addForce(model, "blast",
                     {{"position", Vec3{0, side + 0.05, 0}}, {"radius", 3 * side}, {"speed", 8.0}});
        }
        return record(model).history.bondLoads.at(0).peakStress;
    };
    CHECK(peakAt(0.03) == Approx(peakAt(0.3)).epsilon(0.2));
}

TEST_CASE("a part whose support is blasted away falls in one piece") {
    Model model = yard(1.5);
    addBondedBlock(model, {2, 12, 2}, 0.25, {-0.125, 0.125, -0.125}, 1.3e6);
    for (Piece& piece : model.pieces) {
        piece.anchored = piece.position.y < 0.25;
    }
    addForce(model, "blast",
             {{"time", 0.5}, {"position", Vec3{0, 0.875, 0}}, {"radius", 0.4}, {"speed", 20.0}});
    const Recording run = record(model);
    CHECK((bitsOf(run.frames[15]) == bitsOf(run.frames[1])));
    CHECK(run.frames[24].position[47].y < model.pieces[47].position.y - 0.15);
    CHECK(length(run.frames[24].position[47] - run.frames[24].position[41]) == Approx(0.75));
    CHECK(travelOf(run, 0) < 1e-9);
}

TEST_CASE("pieces that a sweep has released hang from those still held until their weight tells") {
    Model model = midAir(1.5);
    addBondedBlock(model, {1, 6, 1}, 0.5, {}, 1000 * 9.81 * 1.2);
    for (std::size_t piece = 0; piece < 6; ++piece) {
        model.pieces[piece].releaseTime = 0.4 * static_cast<double>(piece);
    }
    const Recording run = record(model);
    CHECK(run.frames[23].position[0] == run.frames[0].position[0]);
    CHECK(travelOf(run, 0) > 2);
    CHECK(travelOf(run, 2) == Approx(travelOf(run, 0)));
    CHECK(travelOf(run, 3) < 1e-9);
}

} // namespace rv::test
