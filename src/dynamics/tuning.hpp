// The numbers that shape the motion, each with its unit and its reason. Any change here gives other takes, so
// it goes with a new solverRevision.
//
// A piece's "size" is the geometric mean of its inner and outer radius: 0.66 m for a cube of 1 m.
#pragma once

namespace rv::tuning {

/// The simulation's own time, of which frames are samples.
struct Clock {
    /// s. The longest step. Over a longer one a fall bends too far from the straight line that is searched.
    double tick = 1.0 / 60;
    /// s. Times nearer than this are one, so that rounding cannot make a sliver of a step.
    double sameMoment = 1e-6;
};

/// How an island chooses its steps and substeps.
struct Pace {
    /// The substep, as a share of the time in which a piece falls through its own size. Contacts then yield
    /// by the same share of a piece at every scale.
    double substepPerFall = 0.016;
    double coarsestSubstep = 1.0 / 480; ///< s. A slab's slop stops growing with its size, so this does too.
    double finestSubstep = 1.0 / 3840;  ///< s. Dust is not worth more.
    /// A usual step. Finding contacts costs about as much as solving them this often.
    double substepsPerStep = 8;
    /// In a step that the scene fixes, so that asking for more steps also buys stiffer contacts.
    double fewestSubsteps = 4;

    /// Sizes of height for each of which a stack takes its substeps once more, to keep its sinking in bounds.
    double stackHeight = 8;
    double mostRefinement = 4; ///< Times the substeps. That makes contacts sixteen times as stiff.
    double manyBodies = 1000;  ///< Refinement is at most the root of this over the count: heaps cannot pay.

    /// Sizes. A blow sends bodies off on paths that no contact was made for; the step ends before they have
    /// gone so far.
    double travelAfterImpact = 0.5;
    /// rad a step. Lever arms and inertia are fixed through a step, which errs in proportion to the turn. The
    /// errors of many bodies partly cancel, so the typical turn may grow with the root of their number.
    double turnOfOneBody = 0.01;
    double turnOnSupport = 0.05; ///< rad a step that is always allowed where scenery takes up the error.
    double greatestTurn = 1;     ///< rad a step, of any body.
    /// m. A body's size times the square of its turn in a step, which is about how deep it can roll into
    /// another.
    double rollingError = 0.03;
    double shortestStep = 1.0 / 512; ///< Of a usual step. What is faster still cannot pass through anything.

    /// m. Bodies farther apart never share an island, however fast they close: the faster takes short steps
    /// until it is nearer. This is what keeps a take safe from anything that stays a metre away.
    double islandGap = 0.5;
    /// An island of fewer bodies is cheap to step again, so it yields to the lightest touch in mid-step.
    double fewBodies = 32;
    /// At one step. It is solved again whenever bonds break under it; this only bounds the worst case.
    unsigned mostAttempts = 32;
};

/// What counts as touching. See collision/tolerances.hpp for the lengths that follow.
struct Touch {
    double slopPerSize = 0.015;  ///< Too little to see on the piece, and far above a float's rounding.
    double greatestSlop = 0.005; ///< m. Too little to see at all.
    /// Slops. A ledge lower than this does not stop what slides at it, which has sunk into the floor a
    /// little.
    double ledge = 0.3;
    double grazeSlope = 0.02; ///< The slope within which a motion runs along a face.
    /// Sizes a step. Bodies in a heap that travel less are not swept: they touch things anyway.
    double crawl = 0.25;
    /// Sizes a tick. A faster body is paired only with what it meets on time, not with all that crosses its
    /// path.
    double swift = 0.5;
    /// Slops that turning moves a surface in a step, from which the corner that rolls down next is looked
    /// for.
    double tumbling = 3;
    /// Of what turning moves them, the share within which points that are not closing take part. A blow may
    /// turn them back.
    double reboundShare = 0.5;
    /// m beyond which a step is not left to run one piece into another. See step/easing.hpp.
    double visibleOverlap = 0.015;
    unsigned easingRounds = 3; ///< What is eased out of one piece may go into the next.
    /// A cylinder is round while the sine of its tilt from lying flat is below the first, and a prism beyond
    /// the second. A sudden change between the two would keep a heap of discs astir.
    double roundTilt = 0.15, facetedTilt = 0.5;
};

/// How contacts push.
struct Contact {
    double frequency = 0.13;  ///< Cycles a substep. Much above this, tall stacks shake themselves apart.
    double damping = 5;       ///< A ratio so high that overlap eases out and never springs back.
    float fastestPushOut = 2; ///< m/s. Faster would look like a bounce.
    /// Sizes a second at which bodies that began inside each other part, up to a quarter of the above.
    float gentlePushOut = 1.5F;
    int impactRounds = 4; ///< Passes over a landing face's points. With one, a box that lands flat spins.
    /// m/s of leaving at which a point drops half its impulse in a pass. Less lets a crashing heap sink
    /// deeper.
    float lettingGo = 1;
    /// m/s below which nothing bounces, or less for a small piece. Bounces would otherwise never end.
    double bounceSpeed = 1;
    /// Sizes, for each unit of friction. Real edges are blunt, and so resist rocking with this lever. Sharp
    /// ones would let a rounded shard rock, or a can circle on its rim, for ever.
    float bluntness = 0.05F;
    /// The most that a pinned body carries, in multiples of its mass in the solver. See solver/ballast.hpp.
    double greatestBurden = 10;
    double ballastTime = 0.1; ///< s in which ballast fades. Each change makes the contacts settle anew.
    /// The share by which taking back energy may leave an island below the kinetic energy that it began its
    /// step with. More would show as a jolt.
    double mostShed = 0.1;
    /// The share by which a lone body may gain energy. That of a top or a wheel wavers, and to take back only
    /// its rises would slow it down.
    double wavering = 0.1;
};

/// How joints and welds hold. See solver/joints/mechanism.hpp and solver/welds.hpp.
struct Joints {
    /// rad/s at which the whole mass of a mechanism would ring on one joint, so that its weight opens each by
    /// 0.4 micrometres. With no give at all, two hinges on one door could not share its weight.
    double rate = 5000;
    /// Times the mass of a joint's lighter body, in a substep. More would drown that mass in rounding.
    double greatestFirmness = 1e9;
    double mendingTime =
        1.0 / 480;             ///< s in which a joint that has come apart closes, without overshooting ...
    double fastestMending = 2; ///< ... at up to so many m/s or rad/s. Faster would fling what it touches.

    /// The substep of an island that touches nothing, as a share of the time in which its small bodies fall
    /// through their own radius. Joints are solved exactly, so it only has to follow their swing ...
    double substepPerFall = 0.05;
    double coarsestSubstep = 1.0 / 240; ///< ... up to so many s. A spring of 12 Hz is then 1% slow.
    double turnPerSubstep = 0.15; ///< rad of the fastest jointed body. With more, a top precesses 1% wrong.
    double greatestTurn = 0.6;    ///< rad a substep, past which no guess at a joint's curve is of use.
    double noticedCurve = 2e-3;   ///< rad^2 by which that guess may be off: a thousandth of an arm.
    /// Of each kind of second thought in one substep. Whatever is left over is taken up in the next.
    unsigned mostRounds = 6;

    /// Times its inertia that tension may ask of a body before the substep is solved again. At 4 it is
    /// unstable.
    double greatestLack = 2;
    double steadyingLag = 0.25; ///< Substeps by which lent inertia lags, so that a chain stops ringing.

    double jerkTime = 1.0 / 60; ///< s over which a jerk counts as a force, whatever the substep.
    /// Of its strength, that a joint gives as it breaks. With all of it, the links beside it would break too.
    double partingShare = 0.9;
    /// m/s^2 at most by which joints are expected to swing a body off its line, when contacts are looked for.
    double greatestTug = 500;
    /// s for which a body that only hangs must stay within Sleep::unseenTremor. The usual test would freeze a
    /// long pendulum at the end of its swing.
    double hangingTime = 1;

    double weldFrequency = 0.22; ///< Cycles a substep. At 0.4 a row of welds shakes itself apart.
    double weldDamping = 20; ///< A ratio so high that a whole row, which sways far more slowly, settles too.
};

/// When an island has come to rest.
struct Sleep {
    double stillTime = 0.5;       ///< s for which no point strays by its slop. Less can freeze a slow topple.
    double unseenTremor = 0.0005; ///< m that even a chip may stray, lest one wedged sliver keep a heap awake.
    /// The share of its weight with which a force wakes a body that came to rest. Less would not shift it.
    double stirringShare = 0.05;
};

/// How loads break bonds. "Span" is the longest side of the solid that a piece was cut from.
struct Bonds {
    double crushingRatio = 10; ///< Brittle things take this many times more in compression than in tension.
    /// Of the pressure on two pieces: tension between them up to this share comes of the shards' random
    /// layout, and does not count. Without it a column would be the weaker the more shards it has.
    double confinedShare = 0.4;
    double steepestCut =
        0.3; ///< The cosine to the line between two shards, down to which a cut counts as across it.
    /// Spans within which a blow is stopped. Over its speed that is the time for which it presses, so its
    /// force follows its energy.
    double give = 0.05;
    /// m/s^2. A load lasts once it has pressed for as long as a fall through the give takes, on Earth.
    double gravity = 9.81;
    double restingTime = 0.8; ///< Of that time. A touch that would press for longer is no blow.
    /// Spans over which a blow has spread when its first cracks open. More makes wider holes.
    double firstSpread = 0.04;
    double shockSpeed = 250; ///< A blast crosses a prop at this many times the speed that it gives.

    /// Bonds that fail relieve the rest, but breaking them one by one would cost a balance each. So all that
    /// bear this share of the worst overload go together ...
    double nearWorst = 0.7;
    double crackRounds = 16; ///< ... and less in each of so many balances.

    /// A section that bends takes this many times the load at which its outer side yields. A hinge puts that
    /// much on what is beside it, which would otherwise yield in turn, shard by shard.
    double hardening = 1.5;
    /// Times its strength of a blow that a ductile bond survives by yielding: as much energy as it can take
    /// up.
    double ductileReserve = 3;

    double crumblingLoad = 2; ///< Times its weight, with which a fresh chip can be pushed by its parent ...
    double crumblingTime = 4; ///< ... for this many of the blow's load times. See bonds/fragments.hpp.

    /// A chip that has crumbled into its parent would be left poking through it. So it is asked to come
    /// out by so many slops more, which eases it free, and cannot split the parent if it is pinched.
    double easingSlops = 2;
    double easingTime = 1; ///< s for which it is asked.
    /// Two materials meet in a bed of mortar or putty, which has this share of their stiffness. A slab that
    /// was clamped to its walls would crack them as it sagged.
    double seamStiffness = 0.1;
    double bulkShare = 0.9;       ///< Of a cluster's mass. A fragment that keeps more has not been relieved.
    double negligibleLoad = 0.05; ///< Of a piece's safe force. A lighter blow is left out.

    /// Of the room that a harmless blow left, the share within which later ones there are not worked out.
    /// They may come from another side.
    double trustedRoom = 0.5;
    /// Of their strength, that the bonds far from a blow are taken to have left, in a cluster that has
    /// cracked. Its worst bond holds some sliver at the rim of a hole, which a far blow does not load.
    double farRoom = 0.5;

    double imbalance = 0.005;    ///< The share of the strain that a balance may have wrong ...
    double blowImbalance = 0.03; ///< ... and that of a blow, which is a rough guess itself.
    double weighings = 4;        ///< In the time that a load takes to last, if ...
    double noticedChange = 0.05; ///< ... the loads have changed by this share.
    double leastPatch = 0.01;    ///< Of a piece's face: the area over which a corner bears on it.
    double notablePeak =
        1.2; ///< A blow that breaks nothing is worked out if it may pass the peak by this factor.
    double eventTime = 0.01; ///< s for which a break's event counts the force that the bond could carry.
};

/// How `settle_by` brings things to rest. See step/settling.hpp.
struct Settling {
    double brakingTime = 1;    ///< s before which nothing changes.
    double margin = 0.2;       ///< s by which the braking ends early, so that the last rattle has died too.
    double lateBraking = 15;   ///< m/s^2 on what lands after that: a short skid, not a dead stop.
    double unseenSpeed = 0.03; ///< m/s from which a body can be stopped dead: a millimetre a frame.
    double stillTime = 0.04;   ///< s for which it must be so slow. What is at the top of a swing is not.
    double steepSine = 0.7;    ///< Of a slope that is a fall. Nothing would lie on it.
    /// Once the braking has ended, a piece that only rocks or shifts is stopped. It may go on tipping if it
    /// has done so for this many s ...
    double topplingTime = 0.3;
    double topplingPace = 0.1; ///< ... and moves at this share of the root of gravity times its radius, ...
    double livelyPace = 0.8;   ///< ... or has moved at this share ...
    double livelyTime = 0.4;   ///< ... within so many s, ...
    double fallingShare = 0.5; ///< ... or falls at this share of gravity.
    double hopShare = 0.4;     ///< Of the time left, that one hop may take.
};

/// How grit is born and moves. See debris/shedding.hpp.
struct Debris {
    double faceShare = 0.7;    ///< Of a pool, that is kept for faces. The rest is for blows.
    double hardBlow = 1;       ///< m/s from which a blow chips anything off: a drop of 5 cm.
    double spendingBlow = 1.5; ///< m/s. Blows that change a body's speed by this spend 71% of their bits.
    double trickleTime = 0.5;  ///< s for which a face goes on crumbling, mostly at first.
    double scatterShare = 0.7; ///< Of the speed of a parting or a blow, at most, by which a bit strays ...
    double fastestScatter = 6; ///< ... up to so many m/s. A bullet's grit would widen the bake's bounds.
    double emergingTime = 0.1; ///< s for which its own shards let a bit through. They would trap most.
    double growingTime = 1.0 / 60; ///< s in which a bit appears, so that it does not pop up in slow motion.

    double fastestSpin = 24;    ///< rad/s. At 15 fps and more, every format holds it.
    double skew = 0.6;          ///< The sine of the angle by which a bounce may be off the normal.
    double shortestHop = 0.04;  ///< s. A bit that would bounce less slides.
    unsigned mostMeetings = 3;  ///< In one tick: enough for a corner.
    double rattleTime = 0.25;   ///< s after which a bit is stuck in a crevice, if it has kept within ...
    double rattleReach = 4;     ///< ... so many of its radii.
    double stirringSpeed = 0.1; ///< m/s from which a piece sweeps lying bits along. A settling heap does not.
    double crushingCosine = 0.5; ///< A piece that comes down on a bit more squarely leaves it where it lies.
};

/// How the air meets a flat body. It is a plausible model, not measured aerodynamics.
struct Air {
    double pressureLead = 0.2; ///< Widths ahead of its middle at which the air presses, at a shallow angle.
    double tumblingCirculation = 0.8; ///< Round a tumbling plate, over its spin times its width squared.
    double skinFriction = 0.04;       ///< Along its faces, as a share of the drag across them.
    double roundness =
        0.03; ///< Sides that differ by a smaller share are equal, so facets do not steer a ball.
};

inline constexpr Clock clock;
inline constexpr Pace pace;
inline constexpr Touch touch;
inline constexpr Contact contact;
inline constexpr Joints joints;
inline constexpr Sleep sleep;
inline constexpr Bonds bonds;
inline constexpr Settling settling;
inline constexpr Debris debris;
inline constexpr Air air;

} // namespace rv::tuning
