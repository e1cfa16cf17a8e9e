// A scene is either refused with an Error, or builds into pieces whose numbers are all finite. The first line
// of the input is one `--set`, if it holds an equals sign.
#include "dynamics/force_catalogue.hpp"
#include "scene/asked_for.hpp"
#include "scene/build_model.hpp"
#include "scene/contents.hpp"

#include <cstdlib>

namespace {

/// Large scenes are valid, but would slow the search to a crawl.
bool isQuickToBuild(const rv::Scene& scene) {
    std::uint64_t work = 10 * rv::piecesAskedFor(scene);
    for (const rv::scene::Body& body : scene.contents->bodies) {
        const auto& fracture = body.options().fracture;
        work += body.copies() * body.shape.segments * (fracture ? fracture->settings.pieces : 1);
    }
    return work < 1000;
}

void checkPieces(const rv::Model& model) {
    for (const rv::Piece& piece : model.pieces) {
        const rv::Mat3& inertia = piece.inertia;
        const rv::Vec3 sum =
            piece.position + piece.orientation.xyz() + piece.velocity + inertia.x + inertia.y + inertia.z;
        if (!isFinite(sum) || !(piece.mass > 0) || !std::isfinite(piece.mass)) {
            std::abort();
        }
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string text(data, data + size);
    // An absolute path could name a device or a pipe of this machine, so such input is passed over.
    if (text.find("\"/") != std::string::npos || text.find("=/") != std::string::npos ||
        text.find("\"\\") != std::string::npos || text.find("=\\") != std::string::npos) {
        return 0;
    }
    rv::LoadOptions options{{}, rv::forceKinds()};
    if (const std::string line = text.substr(0, text.find('\n')); line.find('=') != std::string::npos) {
        options.overrides.push_back(line);
        text.erase(0, line.size());
    }
    // With no slash, a path cannot leave the folder of sample models, which rules and animation need.
    const bool hasSlash =
        std::any_of(data, data + size, [](int byte) { return byte == '/' || byte == '\\'; });
    const rv::Path folder = hasSlash ? "no such folder" : "fuzz/seeds/model";
    try {
        const rv::SceneFile file = rv::SceneFile::fromText(text, folder, options);
        const rv::Scene scene = file.load(file.variants().back().id);
        if (isQuickToBuild(scene)) {
            rv::Warnings warnings;
            checkPieces(rv::buildModel(scene, warnings));
        }
    } catch (const rv::Error&) {
        return 0;
    }
    return 0;
}
