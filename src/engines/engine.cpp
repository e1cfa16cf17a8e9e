#include "engines/engine.hpp"

namespace rv {

// The build writes one RIGIDVAT_TARGET(NAME) for each file in targets/.
namespace targets {
#define RIGIDVAT_TARGET(name) Engine name();
#include "target_list.inc"
#undef RIGIDVAT_TARGET
} // namespace targets

const Engine& engineOf(Target target) {
    static const auto engines = [] {
        std::array<Engine, targetNames.size()> all;
#define RIGIDVAT_TARGET(name) all[static_cast<std::size_t>(Target::name)] = targets::name();
#include "target_list.inc"
#undef RIGIDVAT_TARGET
        return all;
    }();
    return engines[static_cast<std::size_t>(target)];
}

} // namespace rv
