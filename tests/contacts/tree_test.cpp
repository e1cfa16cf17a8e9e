// The tree of boxes, against trying them all.
#include "core/random.hpp"
#include "dynamics/collision/moving_tree.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <set>

namespace rv::test {
namespace {

using sim::Box;
using sim::Drift;

Box randomBox(Random& random) {
    const Vec3 low = random.inUnitBall() * 10;
    return Box::around({low, low + random.uniform({0, 0, 0}, {3, 3, 3})});
}

Drift randomDrift(Random& random) {
    const Vec3f velocity = (random.inUnitBall() * 8).as<float>();
    return random.uniform() < 0.5 ? Drift{{velocity, velocity}, 1} : Drift{};
}

bool boxesOverlap(const Box& a, const Box& b) {
    return largest(maxEach(a.low - b.high, b.low - a.high)) <= 0;
}

Box boxAt(const Box& box, const Drift& drift, float time) {
    return {box.low + drift.velocities.low * time, box.high + drift.velocities.low * time};
}

} // namespace

TEST_CASE("the tree finds each box that a query meets, once, as the boxes move and change") {
    const std::uint32_t count = GENERATE(0U, 1U, 8U, 9U, 65U, 600U);
    const bool drifting = GENERATE(false, true);
    forEachMachine([&] {
        Random random(count);
        std::vector<Box> boxes(count);
        std::vector<Drift> drifts(count);
        std::vector<std::uint32_t> groups(count), changed(count);
        for (std::uint32_t index = 0; index < count; ++index) {
            groups[index] = 1 + random.bits() % 3;
            changed[index] = index;
        }
        sim::MovingTree tree(groups);
        for (int round = 0; round < 8; ++round) {
            for (const std::uint32_t index : changed) {
                boxes[index] = randomBox(random);
                drifts[index] = drifting ? randomDrift(random) : Drift{};
            }
            tree.update(boxes, changed, drifts);
            changed.resize(changed.size() / 2);

            const Box box = randomBox(random);
            const Drift drift = drifting ? randomDrift(random) : Drift{};
            std::multiset<std::uint32_t> found;
            tree.query(box, drift, 0.25F, 1, [&found](std::uint32_t index) { found.insert(index); });
            std::size_t wrong = 0;
            for (std::uint32_t index = 0; index < count; ++index) {
                bool meets = false;
                for (const float time : {0.26F, 0.5F, 0.75F, 0.99F}) {
                    meets = meets ||
                            boxesOverlap(boxAt(box, drift, time), boxAt(boxes[index], drifts[index], time));
                }
                // Among drifting boxes it may also give some that just miss.
                const std::size_t most = (groups[index] & 1) != 0 && (meets || drifting) ? 1 : 0;
                wrong += found.count(index) > most || (meets && found.count(index) < most) ? 1 : 0;
            }
            CHECK(wrong == 0);
            CHECK(found.size() <= 8 + count / 4);

            std::ptrdiff_t all = 0;
            tree.query({{-99, -99, -99}, {99, 99, 99}}, 1, [&all](std::uint32_t) { ++all; });
            CHECK(all == count - std::count(groups.begin(), groups.end(), 2U));
        }
    });
}

} // namespace rv::test
