// How a surface looks: glTF's metallic-roughness model, into which FBX and OBJ materials are translated.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace rv {

/// Linear, not premultiplied.
struct Color {
    float r = 1, g = 1, b = 1, a = 1;
    bool operator==(const Color&) const = default;
};

enum class ImageKind : std::uint8_t { png, jpeg, webp, ktx2, tga, bmp, dds, tiff, gif, psd, exr, hdr };

/// An image file as it was read. It is never decoded. formats/texture_image.hpp makes them.
struct TextureImage {
    std::string bytes;
    ImageKind kind = ImageKind::png;
    std::string hash;      ///< Of the bytes, in hexadecimal.
    std::string name;      ///< As the model calls it, without folder or extension. It is a user's text.
    std::string source;    ///< The path that it was read from; empty if it lay inside a model.
    bool hasAlpha = false; ///< By its header.
};

/// Takes a mesh's UV, with v up, to the image: scaled, then turned anticlockwise, then moved.
struct UvTransform {
    std::array<double, 2> offset{0, 0}, scale{1, 1};
    double rotation = 0; ///< rad
    bool operator==(const UvTransform&) const = default;
};

/// Numbered as in glTF and OpenGL.
struct Sampler {
    enum class Wrap : std::uint16_t { repeat = 10497, clamp = 33071, mirror = 33648 };
    enum class Filter : std::uint16_t {
        unstated = 0,
        nearest = 9728,
        linear = 9729,
        nearestMipmapNearest = 9984,
        linearMipmapNearest = 9985,
        nearestMipmapLinear = 9986,
        linearMipmapLinear = 9987,
    };

    Wrap wrapU = Wrap::repeat, wrapV = Wrap::repeat;
    Filter magnify = Filter::unstated, minify = Filter::unstated;
    bool operator==(const Sampler&) const = default;
};

/// One use of an image, on the mesh's only UV set.
struct TextureMap {
    std::shared_ptr<const TextureImage> image; ///< Null for none.
    UvTransform transform;
    Sampler sampler;

    explicit operator bool() const { return image != nullptr; }

    /// Images count as equal when their bytes are, wherever they came from.
    bool operator==(const TextureMap& other) const {
        return (image && other.image ? image->hash == other.image->hash : image == other.image) &&
               transform == other.transform && sampler == other.sampler;
    }
};

/// Each map multiplies its factor. The first five are glTF's; the rest are the grey images of FBX and OBJ.
enum class MapRole : std::uint8_t {
    baseColor,         ///< sRGB, with opacity in alpha.
    normal,            ///< In tangent space, with green along +v.
    metallicRoughness, ///< Roughness in green and metalness in blue.
    occlusion,         ///< In red.
    emissive,          ///< sRGB.
    roughness,
    metallic,
    opacity,
};
inline constexpr std::size_t mapRoleCount = 8;

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// All of a material but its name and base colour. The default is matt, opaque and untextured.
struct Shading {
    std::array<TextureMap, mapRoleCount> maps;
    float metallic = 0, roughness = 1;
    float normalScale = 1, occlusionStrength = 1;
    std::array<float, 3> emissive{0, 0, 0}; ///< Linear. It may pass 1.
    AlphaMode alphaMode = AlphaMode::opaque;
    float alphaCutoff = 0.5F; ///< For `mask`.
    float transmission = 0;   ///< The share of light that passes through, as in glass.
    float refractiveIndex = 1.5F;
    bool twoSided = false;
    bool unlit = false;

    TextureMap& map(MapRole role) { return maps[static_cast<std::size_t>(role)]; }
    const TextureMap& map(MapRole role) const { return maps[static_cast<std::size_t>(role)]; }
    bool operator==(const Shading&) const = default;
};

/// A material slot. Every shard copies its slots, so the bulk is shared.
struct Material {
    std::string name = "default";
    Color baseColor;
    std::shared_ptr<const Shading> sharedShading; ///< Null stands for the default.

    const Shading& shading() const {
        static const Shading plain;
        return sharedShading ? *sharedShading : plain;
    }

    void setShading(const Shading& value) {
        sharedShading = value == Shading{} ? nullptr : std::make_shared<const Shading>(value);
    }

    bool operator==(const Material& other) const {
        return name == other.name && baseColor == other.baseColor &&
               (sharedShading == other.sharedShading || shading() == other.shading());
    }
};

} // namespace rv
