// Free bodies that joints tie together, and the solving of all those joints at once.
//
// Gauss-Seidel cannot hang a heavy ball on light links, so a mechanism is solved exactly (row_system.hpp),
// after the contacts of each pass and from the poses of that very substep:
//
//   push   finds the impulses with which every joint will be whole after the move, turning included
//   relax  takes out the speed with which the joints would come apart at the new poses
//
// That is RATTLE (Andersen, 1983), which keeps a pendulum's energy. Stopping only the speed at the old poses
// would lose the square of each substep's turn. Each pass also takes half of the gyroscopic term, at the spin
// of the move, or a top would shake itself over. See steadying.cpp for what keeps a taut chain from buzzing.
#pragma once

#include "dynamics/solver/joints/row_system.hpp"
#include "dynamics/solver/kernel.hpp"
#include "dynamics/solver/order.hpp"
#include "dynamics/solver/problem.hpp"

namespace rv::sim {

class Mechanism {
public:
    static constexpr std::uint32_t noNode = ~0U;

    /// The joints, in their order, and whether contacts or welds act on any of their free bodies.
    std::vector<Order::Link> members;
    bool touched = false;

    /// Starts a step of `substeps`. `nodeOfSlot` is working memory, with noNode for the slots of `members`.
    /// Throws if the joints make too many loops.
    void load(const Problem& problem, const SlotView& slots, std::uint32_t substeps,
              std::span<std::uint32_t> nodeOfSlot);

    /// Before the contacts push, so that they meet bodies which are already held.
    void rehearse();
    void push();
    void relax();

private:
    /// A free body, or the end of one joint on a body that is not.
    struct Part {
        std::uint32_t slot = 0;
        Vec3 origin; ///< Its position at the start of the step.
        Vec3 position;
        Quat orientation;
        Six inertia{};   ///< Its mass three times, then its moments.
        Six steadying{}; ///< Added to that, and ...
        Six settled{};   ///< ... how much of it was there in the last substep too.
        Vec3 gyroscopic; ///< The coefficients of Euler's equations, times its moments.
        Six before{};    ///< Its velocity after the last pass ...
        Six earlier{};   ///< ... and a substep before that.
        Six given{};     ///< What the last push added to its velocity, which the solver gives it again.
        Six expected{};  ///< The velocity from which the targets were last worked out.
        Vec3 twisted;    ///< The gyroscopic impulse that the last push gave it.
        std::uint32_t firstGuide = noNode; ///< In `guides_`, if it is guided.
    };

    /// A joint, on the nodes of the link with the same index.
    struct Coupling {
        JointStep* step = nullptr;
        const Joint* joint = nullptr;
        Vec3 armA, armB; ///< In the axes of the bodies.
        Quat axesA, axesB;
        double firmness = 0, turnFirmness = 0; ///< Of its rigid rows, along and about.
        double distance = 0;                   ///< m between its two places.

        double firmnessFor(const JointRow& row) const {
            return row.way == JointRow::Way::about ? turnFirmness : firmness;
        }
    };

    struct Pose {
        Vec3 position;
        Quat orientation;
    };

    // mechanism_setup.cpp
    void numberNodes(const Problem& problem, std::span<std::uint32_t> nodeOfSlot);
    void loadEnd(const Problem& problem, const Grip& grip, std::uint32_t slot, std::uint32_t node, Vec3& arm,
                 Quat& axes);
    void chooseFirmness();
    void startFromLastStep();

    // mechanism.cpp
    void describe();
    void beginPush();
    void aim();
    bool aimAgain(bool closely);
    void solvePush(bool mayBreak);
    bool snap(bool all);
    Load sumOf(const RowSystem::Link& link);
    void book();
    Six velocityOf(std::uint32_t node) const;
    void giveResults(bool pushing);
    Vec3 gyroscopicImpulse(const Part& part, const Six& velocity) const;

    // steadying.cpp
    void findNeeds();
    bool raiseSteadying();
    void renewSteadying();
    void setMasses();
    Six steadyingImpulse(std::uint32_t node, bool pushing) const;

    SlotView slots_;
    double substep_ = 0;
    std::uint32_t substeps_ = 0, done_ = 0;
    bool pushBegun_ = false;

    RowSystem system_;
    std::vector<NodePair> pairs_, plannedPairs_; ///< The last plan serves again if the joints are the same.
    std::vector<Part> parts_;
    std::vector<Coupling> couplings_;
    std::vector<Motion>
        guides_; ///< For each guided end, its motion from each substep, and from the step's end.
    JointRows rows_, rowsAhead_;
    std::vector<double> pushed_; ///< For each row, its impulse in the last push.
    std::vector<Pose> ahead_;
    std::vector<Six> needs_;
};

} // namespace rv::sim
