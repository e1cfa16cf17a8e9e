#include "formats/import/gltf/schema.hpp"

namespace rv {
namespace {
namespace gltf_rules {

using Kind = GltfRule::Kind;
using Rules = std::vector<GltfRule>;

GltfRule whole(const char* key) {
    return {Kind::whole, key};
}
GltfRule number(const char* key) {
    return {Kind::number, key};
}
GltfRule text(const char* key) {
    return {Kind::text, key};
}
GltfRule index(const char* key, const char* target) {
    return {Kind::index, key, target};
}
GltfRule numbers(const char* key, std::size_t length) {
    return {Kind::numbers, key, "", length};
}
GltfRule object(const char* key, Rules members) {
    return {Kind::object, key, "", 0, std::move(members)};
}
GltfRule list(const char* key, const GltfRule& item) {
    return {Kind::list, key, "", 0, {item}};
}
GltfRule objects(const char* key, Rules members) {
    return list(key, object("", std::move(members)));
}
GltfRule need(GltfRule rule) {
    rule.required = true;
    return rule;
}
GltfRule spare(GltfRule rule) {
    rule.dispensable = true;
    return rule;
}

GltfRule textureUse(const char* key) {
    const GltfRule transform = object("KHR_texture_transform", {numbers("offset", 2), number("rotation"),
                                                                numbers("scale", 2), whole("texCoord")});
    return object(key, {need(index("index", "textures")), whole("texCoord"), number("scale"),
                        number("strength"), object("extensions", {transform})});
}

GltfRule materials() {
    const GltfRule pbr =
        object("pbrMetallicRoughness",
               {numbers("baseColorFactor", 4), number("metallicFactor"), number("roughnessFactor"),
                textureUse("baseColorTexture"), textureUse("metallicRoughnessTexture")});
    const GltfRule extensions = object(
        "extensions", {object("KHR_materials_pbrSpecularGlossiness",
                              {numbers("diffuseFactor", 4), number("glossinessFactor"),
                               textureUse("diffuseTexture"), textureUse("specularGlossinessTexture")}),
                       object("KHR_materials_emissive_strength", {number("emissiveStrength")}),
                       object("KHR_materials_transmission", {number("transmissionFactor")}),
                       object("KHR_materials_ior", {number("ior")}), object("KHR_materials_unlit", {})});
    return objects("materials",
                   {text("name"), pbr, textureUse("normalTexture"), textureUse("occlusionTexture"),
                    textureUse("emissiveTexture"), numbers("emissiveFactor", 3), text("alphaMode"),
                    number("alphaCutoff"), GltfRule{Kind::flag, "doubleSided"}, extensions});
}

GltfRule textures() {
    const GltfRule source = index("source", "images");
    return objects("textures", {source, index("sampler", "samplers"),
                                object("extensions", {object("EXT_texture_webp", {source}),
                                                      object("KHR_texture_basisu", {source}),
                                                      object("MSFT_texture_dds", {source})})});
}

GltfRule document() {
    const GltfRule name = spare(text("name")), view = index("bufferView", "bufferViews"),
                   offset = whole("byteOffset"), weights = spare(numbers("weights", 0));
    const GltfRule type = need(whole("componentType")), count = need(whole("count")),
                   bytes = need(whole("byteLength"));
    // The first rule is for the position, and the second for every other attribute.
    const GltfRule attributes{Kind::dictionary,
                              "attributes",
                              "",
                              0,
                              {index("POSITION", "accessors"), spare(index("", "accessors"))}};
    const GltfRule sparse = object("sparse", {count, need(object("indices", {need(view), offset, type})),
                                              need(object("values", {need(view), offset}))});
    const GltfRule primitives = objects("primitives", {need(attributes), index("indices", "accessors"),
                                                       spare(index("material", "materials")), whole("mode")});
    const GltfRule samplers =
        objects("samplers", {need(index("input", "accessors")), need(index("output", "accessors")),
                             text("interpolation")});
    const GltfRule channels =
        objects("channels", {need(whole("sampler")),
                             need(object("target", {need(index("node", "nodes")), need(text("path"))}))});
    return object(
        "",
        {need(object("asset", {need(text("version"))})), spare(index("scene", "scenes")),
         objects("scenes", {list("nodes", index("", "nodes"))}),
         objects("nodes", {name, index("mesh", "meshes"), spare(index("skin", "skins")),
                           list("children", index("", "nodes")), numbers("translation", 3),
                           numbers("rotation", 4), numbers("scale", 3), numbers("matrix", 16), weights}),
         objects("meshes", {name, need(primitives), weights}),
         objects("accessors",
                 {view, offset, type, count, need(text("type")), {Kind::flag, "normalized"}, sparse}),
         objects("bufferViews", {need(index("buffer", "buffers")), offset, bytes, whole("byteStride")}),
         objects("buffers", {text("uri"), bytes}),
         objects("animations", {name, need(samplers), need(channels)}), spare(materials()), spare(textures()),
         spare(objects("images", {name, text("uri"), view})),
         spare(objects("samplers", {whole("magFilter"), whole("minFilter"), whole("wrapS"), whole("wrapT")})),
         list("extensionsRequired", text(""))});
}

} // namespace gltf_rules
} // namespace

GltfRule gltfSchema() {
    return gltf_rules::document();
}

} // namespace rv
