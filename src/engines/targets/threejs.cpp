// three.js. Its player reads the GLB and the data JSON, and needs no other file.
#include "engines/engine.hpp"

namespace rv::targets {

Engine threejs() {
    return {.traits = {.name = "threejs"}, .meshExtension = ".glb"};
}

} // namespace rv::targets
