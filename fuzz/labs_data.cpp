// The Labs data JSON and Unity's material, through to the numbers hidden in the bounds that they state.
#include "core/error.hpp"
#include "stored/stated_parameters.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    for (const bool asMaterial : {false, true}) {
        try {
            const rv::StatedParameters stated =
                asMaterial ? rv::parseUnityMaterial(text, "fuzz.mat") : rv::parseLabsData(text, "fuzz.json");
            if (stated.bounds) {
                rv::decode::readBoundsNumbers(*stated.bounds, stated.axes.value_or(rv::decode::Axes::source));
            }
        } catch (const rv::Error&) {
            continue;
        }
    }
    return 0;
}
