// The stated limits, well above real use. Input past one is refused before memory is taken for it.
#pragma once

#include <cstdint>

namespace rv::limits {

inline constexpr std::uint64_t pieces = 1'000'000;
inline constexpr std::uint64_t frames = 1'000'000;     ///< Simulated ones, so start_frame counts.
inline constexpr std::uint64_t triangles = 20'000'000; ///< In one model file, and in one bake.
inline constexpr std::uint64_t shardsPerBody = 100'000;
inline constexpr std::uint64_t textureSide = 16'384;
inline constexpr std::uint64_t jsonBytes = 256ULL << 20;
inline constexpr std::uint64_t jsonDepth = 64;
inline constexpr std::uint64_t jsonValues = 20'000'000; ///< In one scene; each takes memory, however short.
inline constexpr std::uint64_t bases = 64;              ///< Files under one scene.
inline constexpr std::uint64_t modelFileBytes = 1ULL << 30;
inline constexpr std::uint64_t imageBytes = 256ULL << 20;       ///< Of one texture image.
inline constexpr std::uint64_t imageBytesPerModel = 1ULL << 30; ///< Of all its images together.
inline constexpr std::uint64_t imagesPerModel = 4096;           ///< Those that it names, found or not.
inline constexpr std::uint64_t materialsPerModel = 65'536;
inline constexpr std::uint64_t variants = 10'000;
inline constexpr std::uint64_t clips = 256; ///< In one bake, merged variants included.
inline constexpr std::uint64_t clipNameBytes = 160;
inline constexpr std::uint64_t retimeKeys = 10'000;
inline constexpr std::uint64_t playedEvents = 10'000'000; ///< A retime that turns round repeats them.
inline constexpr std::uint64_t bakesPerBatch = 100'000;
inline constexpr std::uint64_t stepsPerFrame = 100'000; ///< Bounds the work that a fast spin can ask for.
inline constexpr std::uint64_t stepsPerFrameOfAll = 250'000'000; ///< Some seconds of work.
inline constexpr std::uint64_t piecesInOneSpot = 100; ///< At time 0; their contacts go by the square.
inline constexpr std::uint64_t joints = 100'000;      ///< Each joint of a chain counts.
inline constexpr std::uint64_t jointWork = 200'000;   ///< Of one mechanism: see elimination.hpp.
inline constexpr double scatterLayers = 100; ///< How often colliding copies may fill a scatter's room.
inline constexpr double secondsWithContacts = 86'400; ///< Their steps are short however long a frame is.
inline constexpr double coordinate = 1e6;             ///< m, for any position or size in a scene.

} // namespace rv::limits
