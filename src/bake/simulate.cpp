#include "bake/simulate.hpp"

#include "core/chore.hpp"
#include "formats/pose_table.hpp"
#include "source/reel.hpp"

namespace rv {

Warnings simulateToTable(const Source& source, const Path& table, const ProgressObserver& progress) {
    const Chore chore("simulating");
    return withSceneInErrors(source, [&] {
        const Takes takes = source.takes();
        Reel reel(takes, false, {.progress = progress});
        writeWholeFile(table, [&](OutputFile& file) {
            writePoseHeader(file);
            for (std::uint32_t frame = 0; frame < takes.timeline.frames(); ++frame) {
                writePoseRows(file, reel.next(), source.model.timing);
            }
        });
        Warnings warnings = source.warnings;
        warnings.insert(warnings.end(), reel.warnings().begin(), reel.warnings().end());
        return warnings;
    });
}

} // namespace rv
