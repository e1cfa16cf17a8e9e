// Pieces that their bonds hold together, and what is remembered of the loads on them.
#pragma once

#include "dynamics/bonds/graph.hpp"

#include <functional>

namespace rv::sim {

/// Another body that presses on a cluster.
struct Bearing {
    struct Patch {
        std::uint32_t piece = 0;
        Vec3 center; ///< From the lattice's origin.
        Vec3 normal;
        double area = 0;
    };

    BodyId other = 0;
    /// Tells apart the hinges to that body, and is 0 for all else. Taken as one, the hinges of two floors
    /// would seem to bear any moment, and a frame could never sway.
    std::uint32_t hinge = 0;
    Load load;        ///< About the lattice's origin, averaged for long enough to count as lasting.
    double until = 0; ///< s. The end of the last step in which they touched.
    std::vector<Patch> patches;
    Shift sag;
};

struct Cluster {
    Group pieces;
    std::vector<Bearing> bearings;      ///< In the order of their bodies, then of their hinges.
    std::vector<std::uint32_t> yielded; ///< Bonds between its own pieces.
    std::vector<Load> weighed;          ///< The loads of the last balance; empty if that no longer holds.
    double weighedAt = -infinity;       ///< s
    double standingShare = 0;           ///< Of its strength, that the lasting loads take of the worst bond.
    double blastSpeed = 0;              ///< m/s. The hardest kick that it has had, or was part of, at ...
    double blastAt = -infinity;         ///< ... this time (s).
    bool hasCracked = false;            ///< It, or what it broke from.
    bool isShaken = false;              ///< It has lost bonds since it was last weighed.
    bool isFailing = false;  ///< Lasting loads have just split a little off it, which relieves nothing.
    bool hasYielded = false; ///< It, or what it broke from.
    bool gaveWay = false;    ///< Lasting loads cracked it before anything else had.
    double peakShare = 0;    ///< The most of its strength that any bond has borne.

    // What the last load did to it.
    std::vector<std::uint32_t> strained; ///< Bonds that have passed their peak share.
    std::vector<std::uint32_t> broken;   ///< Bonds.
    std::vector<Group> fragments;        ///< Empty while it holds together.
};

/// Call it when bonds of the cluster have broken.
void findFragments(BondGraph& graph, Cluster& cluster);

/// Calls `work(index)` for each of the clusters, on several threads if that is worth it.
void forEachCluster(std::span<Cluster* const> clusters, const std::function<void(std::size_t)>& work);

} // namespace rv::sim
