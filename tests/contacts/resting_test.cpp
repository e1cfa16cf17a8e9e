// Stacks, piles and shards: standing, settling and sleeping.
#include "core/random.hpp"
#include "run.hpp"
#include "support/environment.hpp"

#include <cstring>

namespace rv::test {
namespace {

bool sameBits(const AlignedVector<double>& a, const AlignedVector<double>& b) {
    return std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0;
}

bool samePoses(const Poses& a, const Poses& b) {
    return sameBits(a.position.x, b.position.x) && sameBits(a.position.y, b.position.y) &&
           sameBits(a.position.z, b.position.z) && sameBits(a.orientation.x, b.orientation.x) &&
           sameBits(a.orientation.y, b.orientation.y) && sameBits(a.orientation.z, b.orientation.z) &&
           sameBits(a.orientation.w, b.orientation.w);
}

/// Returns the greatest rise of energy above its lowest so far, as a share of that at the start.
double runWatchingEnergy(Run& run, double time) {
    const double start = run.energy();
    double lowest = start;
    double rise = 0;
    run.until(time, [&](const Poses& poses) {
        const double energy = totalEnergy(run.model(), poses);
        rise = std::max(rise, energy - lowest);
        lowest = std::min(lowest, energy);
    });
    return rise / start;
}

} // namespace

TEST_CASE("the pyramid stands, sleeps and then repeats its poses bit for bit") {
    Run run(pyramidScene());
    const Poses asleep = run.until(3);
    CHECK(countMoving(asleep) == 0);
    CHECK(samePoses(run.until(10), asleep));
    CHECK(run.drift() < 0.003);
}

TEST_CASE("the pyramid stands when it may not sleep") {
    Model model = pyramidScene();
    model.solver.sleep = false;
    Run run(model);
    double farthest = 0;
    run.until(10, [&](const Poses&) { farthest = std::max(farthest, run.drift()); });
    CHECK(farthest < 0.003);
}

TEST_CASE("a stack stands under a hundred times its mass") {
    const double size = GENERATE(0.005, 0.1, 1.0, 10.0);
    const int light = GENERATE(1, 9);
    CAPTURE(size, light);
    Model model = groundModel();
    for (int level = 0; level <= light; ++level) {
        addBox(model, {size, size, size}, {0, (level + 0.5) * size, 0});
    }
    setMass(model.pieces.back(), 100 * model.pieces[0].mass);
    Run run(model);
    CHECK(countMoving(run.until(10)) == 0);
    CHECK(run.drift() < 0.005 * light * size);
}

TEST_CASE("a tower of twenty small cubes stands") {
    Model model = groundModel();
    for (int level = 0; level < 20; ++level) {
        addBox(model, {0.03, 0.03, 0.03}, {0, (level + 0.5) * 0.03, 0});
    }
    Run run(model);
    CHECK(countMoving(run.until(3)) == 0);
    CHECK(run.drift() < 0.0005);
}

TEST_CASE("crumbs bear a slab of ten thousand times their mass") {
    Model model = groundModel();
    for (int index = 0; index < 9; ++index) {
        const Vector3<int> cell{index % 3 - 1, 0, index / 3 - 1};
        addBox(model, {0.03, 0.03, 0.03}, cell.as<double>() * 0.7 + Vec3{0, 0.015, 0});
    }
    addBox(model, {2, 0.6, 2}, {0, 0.4, 0});
    Run run(model);
    CHECK(countMoving(run.until(3)) == 0);
    CHECK(lowestPoint(model, run.now(), 9) == Approx(0.03).margin(0.0005));
}

TEST_CASE("discs that slap down flat stay on top of the ground") {
    Model model = groundModel();
    Random random(2);
    for (int index = 0; index < 30; ++index) {
        const Vector3<int> cell{index % 3, index / 6, index / 3 % 2};
        addSolid(model, makeCylinder(0.2, 0.05), cell.as<double>() * 0.45 + Vec3{0, 0.5, 0}).orientation =
            random.rotation();
    }
    Run run(model);
    double lowest = infinity;
    run.until(3, [&](const Poses& poses) {
        lowest = std::min(lowest, *std::min_element(poses.position.y.begin(), poses.position.y.begin() + 30));
    });
    CHECK(lowest > 0.022);
}

TEST_CASE("a rounded stone stops rocking") {
    Model model = groundModel();
    Primitive stone = makeSphere(1, 48);
    for (Vec3& point : stone.mesh.positions) {
        point = multiplyEach(point, {0.1, 0.06, 0.08});
    }
    addSolid(model, makeHull(stone.mesh.positions), {0, 0.06, 0}).angularVelocity = {1, 0, 2};
    CHECK(countMoving(Run(model).until(5)) == 0);
}

TEST_CASE("chips and slabs settle with no setting") {
    const double size = GENERATE(0.005, 10.0);
    Model model = pileScene(3, 3, 4);
    for (Piece& piece : model.pieces) {
        piece.position *= size;
        piece.mass *= size * size * size;
        piece.inertia = piece.inertia * std::pow(size, 5);
        for (Vec3& point : model.shapes[piece.shape].parts[0].points) {
            point *= size;
        }
    }
    Run run(model);
    CHECK(countMoving(run.until(1 + 10 * std::sqrt(size))) == 0);
    CHECK(measurePenetration(model, run.now()).worst < 0.02 * size);
}

TEST_CASE("the pile and the wall overlap little, and never gain energy", "[slow]") {
    const bool pile = GENERATE(true, false);
    Run run(pile ? pileScene() : wallScene());
    CHECK(runWatchingEnergy(run, 5) < 1e-3);
    const Penetration penetration = measurePenetration(run.model(), run.now());
    CHECK(penetration.worst < 0.02);
    CHECK(penetration.median < 0.002);
}

TEST_CASE("hulls that tumble over each other in a crash sink in by less than 3 cm", "[slow]") {
    Run run(pileScene(GENERATE(3, 4, 5), 4, 20));
    const PenetrationGauge gauge(run.model());
    double worst = 0;
    run.until(2.5, [&](const Poses& poses) { worst = std::max(worst, gauge.measure(poses, worst).worst); });
    CHECK(worst > 0);
    CHECK(worst < 0.03);
}

TEST_CASE("a large pile keeps its take when far bodies come before it in the scene", "[slow]") {
    const Model alone = pileScene(6, 6, 4);
    constexpr std::size_t strangers = 21;
    Model model = alone;
    model.pieces.insert(model.pieces.begin(), alone.pieces.begin(), alone.pieces.begin() + strangers);
    model.bakedCount += strangers;
    for (Piece& piece : std::span(model.pieces).first(strangers)) {
        piece.position.x += 100;
    }
    const AlignedVector<double> expected = Run(alone).until(2.5).position.x;
    const AlignedVector<double> found = Run(model).until(2.5).position.x;
    CHECK(std::equal(expected.begin(), expected.begin() + 144, found.begin() + strangers));
}

TEST_CASE("a pile of angular rubble ends fully asleep") {
    Run run(pileScene(5, 5, 10));
    CHECK(countMoving(run.until(12)) == 0);
}

TEST_CASE("loose shards that start face to face do not pop") {
    const double size = GENERATE(0.05, 2.0);
    Model model = GENERATE(true, false) ? spaceModel() : groundModel();
    addShards(model, Vec3{1, 0.25, 1} * size, {0, size / 8, 0}, 60);
    Run run(model);
    double highest = 0;
    run.until(1, [&](const Poses& poses) {
        for (std::size_t piece = 0; piece < poses.count; ++piece) {
            highest = std::max(highest, poses.position[piece].y - model.pieces[piece].position.y);
        }
    });
    CHECK(highest < 0.001 * size);
    CHECK((model.ground || run.drift() < 1e-4 * size));
    for (const std::string& warning : run.warnings()) {
        CHECK_THAT(warning, !mentions("inside each other"));
    }
}

TEST_CASE("shards of small and thin things sleep within 5 s, on the ground") {
    const Vec3 size = GENERATE(Vec3{0.03, 0.03, 0.03}, Vec3{0.6, 0.6, 0.004}, Vec3{0.3, 0.01, 0.01});
    CAPTURE(size.x, size.y, size.z);
    Model model = groundModel();
    addShards(model, size, {0, 0.3 + size.y / 2, 0}, 60);
    for (Piece& piece : model.pieces) {
        piece.angularVelocity = {2, 0, 1};
        piece.velocity = cross(piece.angularVelocity, piece.position - Vec3{0, 0.3, 0});
    }
    Run run(model);
    CHECK(countMoving(run.until(5)) == 0);
    const Penetration penetration = measurePenetration(model, run.now());
    CHECK(penetration.lowest > -0.001);
    CHECK(penetration.lowest < 0.0001);
}

TEST_CASE("a plate whose weight lies near any edge of a many-sided support comes to rest") {
    // Four of the twelve corners cannot be all round its centre, unless they are chosen for their load.
    const double angle = GENERATE(range(0.0, 6.0, 0.5));
    CAPTURE(angle);
    Model model = groundModel();
    addSolid(model, makeCylinder(0.03, 0.01, 12), {0, 0.005, 0}).drive = Drive::fixed;
    addBox(model, {0.16, 0.003, 0.16}, {0.026 * std::cos(angle), 0.0115, 0.026 * std::sin(angle)});
    Run run(model);
    CHECK(countMoving(run.until(3)) == 0);
    CHECK(run.drift() < 0.001);
}

TEST_CASE("8,000 cubes all stay on top of the ground", "[slow]") {
    Model model = groundModel();
    addBox(model, {1, 1, 1}, {});
    model.pieces.resize(8000, model.pieces[0]);
    model.bakedCount = model.pieces.size();
    for (int index = 0; index < 8000; ++index) {
        const Vector3<int> cell{index % 40, index / 1600, index / 40 % 40};
        model.pieces[index].position = cell.as<double>() * 1.2 + Vec3{0, 2, 0};
    }
    Run run(model);
    const AlignedVector<double>& heights = run.until(2).position.y;
    CHECK(*std::min_element(heights.begin(), heights.begin() + 8000) > 0.49);
}

TEST_CASE("a pile gives the same bits on every instruction set and thread count", "[slow]") {
    Model model = pileScene(14, 14, 3);
    setSurfaces(model, {.restitution = 0.3, .rollingResistance = 0.05});
    for (Piece& piece : model.pieces) {
        piece.position = multiplyEach(piece.position, {0.75, 0.75, 0.75});
    }
    addBall(model, 1, {-1, 1, 5}).velocity = {20, 0, 0};
    const Poses first = Run(model).until(0.5);
    forEachMachine([&] { CHECK(samePoses(Run(model).until(0.5), first)); });
}

} // namespace rv::test
