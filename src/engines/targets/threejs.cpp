// three.js: its player, as one module that needs nothing but three.
#include "engines/engine.hpp"
#include "engines/player_files.hpp"

namespace rv::targets {
namespace {

void writeThreeFiles(const EncodedBake& bake, StagedOutput& output, Warnings& /*warnings*/) {
    output.create(concat("threejs/", bake.name, "_player.js"))
        .write(replaced(playerText("three/rigidvat.js"), "import { vatCore } from \"./vat_core.js\";\n",
                        '\n' + replaced(playerText("three/vat_core.js"), "export const", "const")));
}

} // namespace

Engine threejs() {
    return {.traits = {.name = "threejs"}, .meshExtension = ".glb", .writeFiles = writeThreeFiles};
}

} // namespace rv::targets
