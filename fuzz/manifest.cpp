// A manifest is either refused with an Error, or read into something that survives being written again.
#include "stored/manifest.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string text;
    try {
        text = rv::manifestText(rv::parseManifest({data, data + size}, "fuzz.vat.json"));
    } catch (const rv::Error&) {
        return 0;
    }
    if (rv::manifestText(rv::parseManifest(text, "again.vat.json")) != text) {
        std::abort();
    }
    return 0;
}
