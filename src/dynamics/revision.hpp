// Which solver this is, as manifests record it.
#pragma once

#include <cstdint>

namespace rv {

/// Goes up with each release in which unchanged inputs may give other pieces or other motion. `verify` holds
/// a bake to its source only if this revision made it.
inline constexpr std::uint32_t solverRevision = 2;

} // namespace rv
