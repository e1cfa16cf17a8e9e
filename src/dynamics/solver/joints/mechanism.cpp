#include "dynamics/solver/joints/mechanism.hpp"

#include <cassert>
#include <utility>

namespace rv::sim {
namespace {

constexpr const tuning::Joints& jointTuning = tuning::joints;

double speedAlong(const RowSystem::Row& row, const Six& a, const Six& b) {
    return dotSix(row.onA, a) + dotSix(row.onB, b);
}

/// As BodyPass::move turns a body.
Quat turnedBy(Quat orientation, Vec3 turn) {
    const Vec3 half = turn / 2;
    const double square = std::min(lengthSquared(half), 1.0);
    const Vec3 tangent = half * (1 + square * (1.0 / 3 + square * (2.0 / 15)));
    return normalized(Quat{tangent.x, tangent.y, tangent.z, 1} * orientation);
}

/// The speed at which a row that is to hold a place may leave it, or must come back.
double closingSpeed(const JointRow& row, double substep) {
    const bool isSlack = (row.least == 0 && row.value > 0) || (row.most == 0 && row.value < 0);
    return isSlack ? -row.value / substep
                   : std::clamp(-row.value / (substep + jointTuning.mendingTime), -jointTuning.fastestMending,
                                jointTuning.fastestMending);
}

/// The impulse that a substep gives for each unit of speed that is kept up through it.
double springiness(const JointRow& spring, double greatest, double substep) {
    return std::min(spring.stiffness * substep * substep, greatest);
}

/// A spring's force is taken at a weighted mean of its last, present and next lengths, 1 : 2 : 1, which is
/// stable at any stiffness and loses no energy. One that is too quick for the substep is damped, since it
/// could only buzz.
double firmnessOfSpring(const JointRow& spring, double greatest, double mass, double substep) {
    const double stiffness = springiness(spring, greatest, substep);
    return stiffness / 4 + std::min(spring.damping * substep, greatest) + std::max(0.0, stiffness - mass);
}

} // namespace

Six Mechanism::velocityOf(std::uint32_t node) const {
    const Part& part = parts_[node];
    if (part.firstGuide != noNode) {
        const Motion& guide = guides_[part.firstGuide + done_];
        return sixOf(guide.velocity, guide.angularVelocity);
    }
    const BodyRecord& velocity = slots_.velocity[part.slot];
    return sixOf(velocity.linear.as<double>(), velocity.angular.as<double>());
}

/// Asks each joint for its rows, at the poses that the parts have now.
void Mechanism::describe() {
    rows_.clear();
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        Coupling& coupling = couplings_[index];
        RowSystem::Link& link = system_.links[index];
        const Part &a = parts_[link.a], &b = parts_[link.b];
        // Both bodies are pushed at one point, so that the two torques cancel.
        const Vec3 leverA = rotate(a.orientation, coupling.armA);
        const Vec3 leverB = (a.position - b.position) + leverA;
        const JointPose pose{leverB - rotate(b.orientation, coupling.armB), a.orientation * coupling.axesA,
                             b.orientation * coupling.axesB, angularOf(a.before) - angularOf(b.before)};
        coupling.distance = length(pose.offset);
        link.firstRow = static_cast<std::uint32_t>(rows_.size());
        coupling.joint->law->describe(pose, coupling.step->after.memory, rows_);
        link.endRow = static_cast<std::uint32_t>(rows_.size());
        assert(link.endRow - link.firstRow <= JointLaw::mostRows);

        system_.rows.resize(std::max(system_.rows.size(), rows_.size()));
        for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
            const JointRow& given = rows_[each];
            RowSystem::Row& row = system_.rows[each];
            const bool turns = given.way == JointRow::Way::about;
            row.onA = turns ? sixOf({}, given.axis) : sixOf(given.axis, cross(leverA, given.axis));
            row.onB = turns ? sixOf({}, -given.axis) : sixOf(-given.axis, cross(given.axis, leverB));
            row.firmness = coupling.firmnessFor(given);
            if (given.aim == JointRow::Aim::spring) {
                // A long lever leaves it far less to move than the bodies' masses.
                const auto mobilityOf = [](const Part& part, const Six& on) {
                    const Vec3 lever = unrotate(part.orientation, angularOf(on));
                    return part.inertia[0] > 0 ? lengthSquared(linearOf(on)) / part.inertia[0] +
                                                     dot(lever, divideEach(lever, angularOf(part.inertia)))
                                               : 0;
                };
                const double mass = 1 / (mobilityOf(a, row.onA) + mobilityOf(b, row.onB));
                row.firmness = firmnessOfSpring(given, row.firmness, mass, substep_);
            }
        }
    }
    pushed_.resize(rows_.size());
    system_.invalidate();
}

void Mechanism::beginPush() {
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        const JointStep& step = *couplings_[index].step;
        const RowSystem::Link& link = system_.links[index];
        for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
            const JointRow& given = rows_[each];
            RowSystem::Row& row = system_.rows[each];
            row.least = step.snapped ? 0 : given.least * substep_;
            row.most = step.snapped ? 0 : given.most * substep_;
            // Friction and motors start from their last impulse, or they would creep under a load.
            const bool paced = given.aim == JointRow::Aim::speed;
            row.target = paced ? given.value : 0;
            row.base = paced ? step.after.forces[each - link.firstRow] * substep_ : 0;
            if (given.aim == JointRow::Aim::spring) {
                const double speed = speedAlong(row, parts_[link.a].before, parts_[link.b].before);
                row.base = springiness(given, couplings_[index].firmnessFor(given), substep_) *
                           (speed / 4 - given.value / substep_);
            }
        }
    }
    for (std::uint32_t node = 0; node < parts_.size(); ++node) {
        parts_[node].expected = velocityOf(node);
    }
    aim();
}

/// A row is a straight line, but the bodies turn. So its target makes up for what it would miss by, were they
/// to move as expected.
void Mechanism::aim() {
    ahead_.resize(parts_.size());
    for (std::size_t node = 0; node < parts_.size(); ++node) {
        const Part& part = parts_[node];
        ahead_[node] = {part.position + linearOf(part.expected) * substep_,
                        turnedBy(part.orientation, angularOf(part.expected) * substep_)};
    }
    const double fastestSpin = jointTuning.greatestTurn / substep_;
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        const Coupling& coupling = couplings_[index];
        const RowSystem::Link& link = system_.links[index];
        const Pose &a = ahead_[link.a], &b = ahead_[link.b];
        const Six &velocityA = parts_[link.a].expected, &velocityB = parts_[link.b].expected;
        double memory = coupling.step->after.memory;
        rowsAhead_.clear();
        coupling.joint->law->describe({(a.position - b.position) + rotate(a.orientation, coupling.armA) -
                                           rotate(b.orientation, coupling.armB),
                                       a.orientation * coupling.axesA,
                                       b.orientation * coupling.axesB,
                                       {}},
                                      memory, rowsAhead_);
        const bool turnsSlowly = std::max(lengthSquared(angularOf(velocityA)),
                                          lengthSquared(angularOf(velocityB))) < fastestSpin * fastestSpin;
        for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
            const JointRow &now = rows_[each], &next = rowsAhead_[each - link.firstRow];
            RowSystem::Row& row = system_.rows[each];
            if (now.aim != JointRow::Aim::place) {
                continue;
            }
            const bool foreseeable = turnsSlowly && (now.way != JointRow::Way::between ||
                                                     length(next.axis - now.axis) < jointTuning.greatestTurn);
            const double curve = (next.value - now.value) / substep_ - speedAlong(row, velocityA, velocityB);
            row.target = closingSpeed(now, substep_) - (foreseeable ? curve : 0);
        }
    }
}

/// Aims from the last results, if they turn the bodies otherwise than was expected. With `closely`, any
/// difference counts.
bool Mechanism::aimAgain(bool closely) {
    const double noticed = closely ? 0 : jointTuning.noticedCurve / (substep_ * substep_);
    bool differs = false;
    for (std::uint32_t node = 0; node < system_.freeCount() && !differs; ++node) {
        const Vec3 expected = angularOf(parts_[node].expected), found = angularOf(system_.nodes[node].result);
        differs = lengthSquared(found - expected) * lengthSquared(found + expected) > noticed * noticed;
    }
    if (differs) {
        for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
            parts_[node].expected = system_.nodes[node].result;
        }
        aim();
    }
    return differs;
}

/// The impulse of a joint's rows on A, and their twist about its place.
Load Mechanism::sumOf(const RowSystem::Link& link) {
    Load sum;
    for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
        (rows_[each].way == JointRow::Way::about ? sum.torque : sum.force) +=
            rows_[each].axis * system_.rows[each].impulse;
    }
    return sum;
}

/// Breaks the joint that is most overloaded, which may relieve the rest, or with `all` each that is. It still
/// gives what it could bear, so a strong one slows what tears it. Returns whether any broke.
bool Mechanism::snap(bool all) {
    const auto loadOn = [this](std::size_t index) {
        const Coupling& coupling = couplings_[index];
        return coupling.joint->breakForce == infinity || coupling.step->snapped
                   ? 0
                   : length(coupling.step->after.load +
                            sumOf(system_.links[index]).force / jointTuning.jerkTime) /
                         coupling.joint->breakForce;
    };
    double worst = 1;
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        worst = std::max(worst, loadOn(index));
    }
    for (std::size_t index = 0; index < couplings_.size() && worst > 1; ++index) {
        const double load = loadOn(index);
        if (all ? load <= 1 : load < worst) {
            continue;
        }
        const Coupling& coupling = couplings_[index];
        const double before = length(coupling.step->after.load) / coupling.joint->breakForce;
        const double share = before < 1 ? jointTuning.partingShare * (1 - before) / (load - before) : 0;
        for (RowSystem::Row& row : system_.rowsOf(system_.links[index])) {
            row.least = row.most = row.impulse * share;
            row.hold = RowSystem::Hold::atLeast;
        }
        coupling.step->snapped = true;
        system_.invalidate();
        if (!all) {
            break;
        }
    }
    return worst > 1;
}

/// In the body's axes, for half a substep. A spin too fast to follow has none, which makes no energy.
Vec3 Mechanism::gyroscopicImpulse(const Part& part, const Six& velocity) const {
    const Vec3 turn = unrotate(part.orientation, angularOf(velocity)) * substep_;
    return lengthSquared(turn) < jointTuning.greatestTurn * jointTuning.greatestTurn
               ? multiplyEach(part.gyroscopic, {turn.y * turn.z, turn.z * turn.x, turn.x * turn.y}) /
                     (2 * substep_)
               : Vec3{};
}

/// The joints' earlier impulses of this substep, or the solver's guess at them, are taken back first.
void Mechanism::solvePush(bool mayBreak) {
    // The first substep has no push before it from which to expect anything.
    const bool blind = !pushBegun_ && done_ == 0;
    if (!std::exchange(pushBegun_, true)) {
        beginPush();
    }
    for (std::uint32_t node = 0; node < parts_.size(); ++node) {
        system_.nodes[node].velocity = velocityOf(node);
        if (node < system_.freeCount()) {
            addScaled(system_.nodes[node].velocity, parts_[node].given, -1);
        }
    }
    unsigned rounds = 0, aims = 0, snaps = 0;
    do {
        for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
            Part& part = parts_[node];
            part.twisted = gyroscopicImpulse(part, part.expected);
            system_.nodes[node].impulse = steadyingImpulse(node, true);
            addScaled(system_.nodes[node].impulse, sixOf({}, rotate(part.orientation, part.twisted)), 1);
        }
        system_.solve();
        findNeeds();
    } while ((rounds++ < jointTuning.mostRounds && raiseSteadying()) ||
             (aims++ < jointTuning.mostRounds && aimAgain(blind && aims == 1)) ||
             (mayBreak && snap(++snaps > jointTuning.mostRounds)));
    giveResults(true);
}

/// What relaxing gives is no guess for the next push, so it is kept out of that.
void Mechanism::giveResults(bool pushing) {
    for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
        const RowSystem::Node& solved = system_.nodes[node];
        Part& part = parts_[node];
        slots_.velocity[part.slot] = {linearOf(solved.result).as<float>(), 0,
                                      angularOf(solved.result).as<float>()};
        Six change = solved.result;
        addScaled(change, solved.velocity, -1);
        if (pushing) {
            part.given = change;
        } else {
            slots_.unopposed[part.slot].linear += linearOf(change).as<float>();
            slots_.unopposed[part.slot].angular += angularOf(change).as<float>();
        }
    }
}

/// Adds the last impulses to each joint's account, and notes the velocities.
void Mechanism::book() {
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        JointStep& step = *couplings_[index].step;
        const Load sum = sumOf(system_.links[index]);
        step.impulse += sum.force;
        step.twist += sum.torque;
        step.after.load += sum.force * (1 / jointTuning.jerkTime);
    }
    for (std::size_t node = 0; node < parts_.size(); ++node) {
        parts_[node].before = system_.nodes[node].result;
    }
}

void Mechanism::rehearse() {
    if (touched) {
        solvePush(false);
    }
}

void Mechanism::push() {
    solvePush(true);
    pushBegun_ = false;
    for (Part& part : parts_) {
        part.earlier = part.before;
    }
    book();
    for (std::size_t each = 0; each < rows_.size(); ++each) {
        pushed_[each] = system_.rows[each].impulse;
    }
    for (const Coupling& coupling : couplings_) {
        coupling.step->after.load *= 1 - substep_ / jointTuning.jerkTime;
    }
}

void Mechanism::relax() {
    for (std::uint32_t node = 0; node < parts_.size(); ++node) {
        Part& part = parts_[node];
        system_.nodes[node].velocity = velocityOf(node);
        if (node < system_.freeCount()) {
            const BodyBatch& batch = slots_.batches[part.slot / batchWidth];
            const Vec3f axis = batch.axis.get(part.slot % batchWidth);
            part.position = part.origin + slots_.displacement[part.slot].linear.as<double>();
            part.orientation =
                normalized(Quat{axis.x, axis.y, axis.z, batch.scalar.lane[part.slot % batchWidth]});
        } else if (part.firstGuide != noNode) {
            part.position = guides_[part.firstGuide + done_ + 1].position;
            part.orientation = guides_[part.firstGuide + done_ + 1].orientation;
        }
    }
    describe();
    renewSteadying();
    setMasses();
    for (std::uint32_t node = 0; node < system_.freeCount(); ++node) {
        const Part& part = parts_[node];
        const Vec3 rest = gyroscopicImpulse(part, part.before) * 2 - part.twisted;
        system_.nodes[node].impulse = steadyingImpulse(node, false);
        addScaled(system_.nodes[node].impulse, sixOf({}, rotate(part.orientation, rest)), 1);
    }

    // Only the rows that are engaged take part, with what is left of their bounds.
    for (const RowSystem::Link& link : system_.links) {
        for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
            const JointRow& given = rows_[each];
            RowSystem::Row& row = system_.rows[each];
            const bool engaged = row.hold == RowSystem::Hold::engaged;
            row.least = engaged ? given.least * substep_ - pushed_[each] : 0;
            row.most = engaged ? given.most * substep_ - pushed_[each] : 0;
            row.base = 0;
            row.target = given.aim == JointRow::Aim::speed ? given.value : 0;
            if (given.aim == JointRow::Aim::spring) {
                row.target = speedAlong(row, parts_[link.a].before, parts_[link.b].before);
            }
        }
    }
    system_.solve();
    giveResults(false);
    book();
    ++done_;

    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        JointStep& step = *couplings_[index].step;
        const RowSystem::Link& link = system_.links[index];
        step.drives = false;
        for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
            const RowSystem::Row& row = system_.rows[each];
            step.after.forces[each - link.firstRow] = (pushed_[each] + row.impulse) / substep_;
            step.drives = step.drives || (rows_[each].aim == JointRow::Aim::speed && rows_[each].value != 0 &&
                                          row.hold == RowSystem::Hold::engaged);
        }
    }
}

} // namespace rv::sim
