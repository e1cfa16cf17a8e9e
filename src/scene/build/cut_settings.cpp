#include "scene/build/cut_settings.hpp"

#include "formats/texture_image.hpp"

namespace rv::scene {
namespace {

struct BreakTraits {
    Relief relief = Relief::jagged;
    double spread = 0;
    bool planks = false;
};

/// In the order of BreaksLike.
constexpr std::array<BreakTraits, 3> breakTraits{
    {{Relief::jagged, 0.6, false}, {Relief::torn, 0.3, true}, {Relief::smooth, 0.5, false}}};

void readInsideImage(const Body& keys, const Value& stated, SceneContents& contents) {
    const auto& fracture = keys.options().fracture;
    if (!fracture || !fracture->insideTexture || contents.insideImages.contains(*fracture->insideTexture)) {
        return;
    }
    const Path& file = *fracture->insideTexture;
    contents.insideImages[file] = withPlace([&] { return stated["fracture"]["inside_texture"].place(); },
                                            [&] { return loadTextureImage(file); });
    contents.files.push_back(file);
}

} // namespace

FractureSettings settingsOfCut(const Body& keys, const SceneContents& contents) {
    const BodyFracture& stated = *keys.options().fracture;
    const BreakTraits& traits = breakTraits[static_cast<std::size_t>(keys.substance.breaksLike)];
    FractureSettings settings = stated.settings;
    settings.spread = stated.spread.value_or(stated.natural ? traits.spread : 0);
    settings.planks = stated.natural && traits.planks;
    if (settings.rough) {
        settings.rough->relief = traits.relief;
        settings.rough->lods = contents.output.lods;
    }
    if (!keys.isBaked()) {
        settings.rough.reset();
        settings.insideDepth = settings.insideOpening = false;
    }
    if (stated.insideTexture && contents.output.textures) {
        Shading shading;
        shading.map(MapRole::baseColor).image = contents.insideImages.at(*stated.insideTexture);
        settings.insideMaterial.setShading(shading);
    }
    return settings;
}

void readInsideImages(SceneContents& contents, const Value& bodies) {
    for (std::size_t index = 0; contents.output.textures && index < contents.bodies.size(); ++index) {
        const Body& body = contents.bodies[index];
        const Value stated = bodies[index];
        readInsideImage(body, stated, contents);
        for (std::size_t rule = 0; rule < body.options().rules.size(); ++rule) {
            readInsideImage(body.options().rules[rule], stated["rules"][rule], contents);
        }
    }
}

} // namespace rv::scene
