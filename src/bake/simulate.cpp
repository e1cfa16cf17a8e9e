#include "bake/simulate.hpp"

#include "bake/observed_motion.hpp"
#include "dynamics/simulator.hpp"
#include "formats/pose_table.hpp"

namespace rv {

Warnings simulateToTable(const Source& source, const Path& table, const ProgressObserver& progress) {
    return withSceneInErrors(source, [&] {
        const Timing& timing = source.model.timing;
        Simulator simulator(source.model);
        ObservedMotion motion(simulator, timing, progress);
        writeWholeFile(table, [&](OutputFile& file) {
            writePoseHeader(file);
            for (std::uint32_t frame = 0; frame < timing.frames; ++frame) {
                writePoseRows(file, motion.next(), timing);
            }
        });
        Warnings warnings = source.warnings;
        const Warnings found = simulator.warnings();
        warnings.insert(warnings.end(), found.begin(), found.end());
        return warnings;
    });
}

} // namespace rv
