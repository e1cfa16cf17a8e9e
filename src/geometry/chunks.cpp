// Chunks grow from random shards along the shortest paths through shared faces. A few rounds of moving each
// start to the middle of its chunk (Lloyd, 1982) make them compact, and stop short of making them alike.
#include "geometry/chunks.hpp"

#include "core/trig.hpp"
#include "geometry/triangle.hpp"

#include <queue>

namespace rv {
namespace {

constexpr int chunkRounds = 3;

/// For each shard, its neighbours and how far they are.
using ShardPaths = std::vector<std::vector<std::pair<std::uint32_t, double>>>;

/// The way through a narrow face counts as longer, since a shard would hardly hold by it.
ShardPaths pathsThrough(std::span<const MassProperties> shards, std::span<const SharedFace> faces) {
    ShardPaths paths(shards.size());
    for (const SharedFace& face : faces) {
        const MassProperties &a = shards[face.a], &b = shards[face.b];
        const double narrowness = portable::cbrt(std::min(a.volume, b.volume)) / (2 * std::sqrt(face.area));
        const double distance = length(b.center - a.center) * std::max(1.0, narrowness);
        paths[face.a].emplace_back(face.b, distance);
        paths[face.b].emplace_back(face.a, distance);
    }
    return paths;
}

/// Different shards, each as likely as it is large (Efraimidis and Spirakis, 2006).
std::vector<std::uint32_t> drawStarts(std::span<const MassProperties> shards, std::size_t count,
                                      Random random) {
    std::vector<std::pair<double, std::uint32_t>> ranked;
    for (std::uint32_t shard = 0; shard < shards.size(); ++shard) {
        ranked.emplace_back(-portable::log(1 - random.uniform()) / shards[shard].volume, shard);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::uint32_t> starts(std::min(count, ranked.size()));
    for (std::size_t chunk = 0; chunk < starts.size(); ++chunk) {
        starts[chunk] = ranked[chunk].second;
    }
    return starts;
}

/// Adds a start for each group of shards that no other reaches.
std::vector<std::uint32_t> growChunks(const ShardPaths& paths, std::vector<std::uint32_t>& starts) {
    using Arrival = std::tuple<double, std::uint32_t, std::uint32_t>; // Distance, shard, chunk.
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> front;
    for (std::uint32_t chunk = 0; chunk < starts.size(); ++chunk) {
        front.emplace(0.0, starts[chunk], chunk);
    }
    std::vector<std::uint32_t> chunkOf(paths.size(), noIndex);
    const auto spread = [&] {
        while (!front.empty()) {
            const auto [distance, shard, chunk] = front.top();
            front.pop();
            if (chunkOf[shard] == noIndex) {
                chunkOf[shard] = chunk;
                for (const auto& [other, step] : paths[shard]) {
                    front.emplace(distance + step, other, chunk);
                }
            }
        }
    };
    spread();
    for (std::uint32_t shard = 0; shard < paths.size(); ++shard) {
        if (chunkOf[shard] == noIndex) {
            front.emplace(0.0, shard, static_cast<std::uint32_t>(starts.size()));
            starts.push_back(shard);
            spread();
        }
    }
    return chunkOf;
}

void centerStarts(std::span<const MassProperties> shards, std::span<const std::uint32_t> chunkOf,
                  std::span<std::uint32_t> starts) {
    std::vector<MassProperties> chunks(starts.size());
    for (std::size_t shard = 0; shard < shards.size(); ++shard) {
        chunks[chunkOf[shard]] = combined(chunks[chunkOf[shard]], shards[shard]);
    }
    for (std::uint32_t shard = 0; shard < shards.size(); ++shard) {
        const Vec3 middle = chunks[chunkOf[shard]].center;
        std::uint32_t& start = starts[chunkOf[shard]];
        if (lengthSquared(shards[shard].center - middle) < lengthSquared(shards[start].center - middle)) {
            start = shard;
        }
    }
}

} // namespace

std::vector<std::uint32_t> gatherChunks(std::span<const MassProperties> shards,
                                        std::span<const SharedFace> faces, std::uint32_t count,
                                        Random random) {
    const ShardPaths paths = pathsThrough(shards, faces);
    std::vector<std::uint32_t> starts = drawStarts(shards, count, random);
    std::vector<std::uint32_t> chunkOf = growChunks(paths, starts);
    for (int round = 0; round < chunkRounds; ++round) {
        centerStarts(shards, chunkOf, starts);
        chunkOf = growChunks(paths, starts);
    }
    return chunkOf;
}

} // namespace rv
