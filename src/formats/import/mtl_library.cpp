#include "formats/import/mtl_library.hpp"

#include "core/limits.hpp"
#include "formats/files.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

const std::map<std::string_view, MapRole> mtlMapRoles{
    {"map_kd", MapRole::baseColor},  {"norm", MapRole::normal},      {"map_norm", MapRole::normal},
    {"map_kn", MapRole::normal},     {"bump", MapRole::normal},      {"map_bump", MapRole::normal},
    {"map_ka", MapRole::occlusion},  {"map_ao", MapRole::occlusion}, {"map_ke", MapRole::emissive},
    {"map_pr", MapRole::roughness},  {"map_ns", MapRole::roughness}, {"map_pm", MapRole::metallic},
    {"map_refl", MapRole::metallic}, {"map_d", MapRole::opacity}};

/// Keywords that give way to a more exact one for the same role.
bool isVagueMtlKeyword(std::string_view keyword) {
    return keyword.ends_with("bump") || keyword == "map_ka" || keyword == "map_ns" || keyword == "map_refl";
}

std::optional<float> nextMtlNumber(TextCursor& cursor) {
    const std::optional<double> number = parseNumber(cursor.word());
    return number && std::abs(*number) <= largestModelNumber ? std::optional(static_cast<float>(*number))
                                                             : std::nullopt;
}

/// One number stands for all three.
std::array<float, 3> nextMtlColor(TextCursor& cursor, float fallback) {
    const float red = nextMtlNumber(cursor).value_or(fallback);
    return {red, nextMtlNumber(cursor).value_or(red), nextMtlNumber(cursor).value_or(red)};
}

/// What follows a map's keyword: options, and then a file name that may have spaces in it.
struct MtlMapArguments {
    explicit MtlMapArguments(std::string_view text) : rest(trimmed(text)) {
        const std::set<std::string_view> withOneWord{"-blendu", "-blendv",  "-boost", "-cc",
                                                     "-texres", "-imfchan", "-type",  "-colorspace"};
        while (rest.starts_with('-')) {
            const std::string_view before = rest;
            const std::string option = lowerCase(take());
            if (option == "-s" || option == "-o") {
                takeNumbers(option == "-s" ? map.transform.scale : map.transform.offset);
            } else if (option == "-bm" || option == "-mm" || option == "-t") {
                std::array<double, 2> numbers{1, 1};
                takeNumbers(numbers);
                bumpScale = option == "-bm" ? static_cast<float>(numbers[0]) : bumpScale;
            } else if (option == "-clamp") {
                map.sampler.wrapU = map.sampler.wrapV =
                    lowerCase(take()) == "on" ? Sampler::Wrap::clamp : Sampler::Wrap::repeat;
            } else if (withOneWord.contains(option)) {
                take();
            } else {
                rest = before;
                break;
            }
        }
    }

    std::string_view peek() const { return rest.substr(0, rest.find_first_of(" \t")); }

    std::string_view take() {
        const std::string_view word = peek();
        rest = trimmed(rest.substr(word.size()));
        return word;
    }

    /// Up to three, of which the third is for solid textures.
    void takeNumbers(std::array<double, 2>& numbers) {
        for (std::size_t i = 0; i < 3 && peek() != rest && parseNumber(peek()); ++i) {
            const double number = parseNumber(take()).value_or(0);
            if (i < numbers.size() && std::abs(number) <= largestModelNumber) {
                numbers[i] = number;
            }
        }
    }

    std::string_view rest;
    TextureMap map;
    float bumpScale = 1;
};

} // namespace

// The names are separated by spaces, but exporters also write one name that has spaces in it.
void MtlLibrary::addFiles(std::string_view names) {
    const std::string lower = lowerCase(names);
    for (std::size_t start = 0; start < names.size();) {
        const std::size_t gap = lower.find(".mtl ", start);
        const std::size_t end = gap == std::string::npos ? names.size() : gap + 4;
        std::string name(trimmed(names.substr(start, end - start)));
        std::erase(name, '"');
        start = end;
        const Path stated = sideFilePath(reading_.model.path, name);
        if (files_.size() >= limits::imagesPerModel || !files_.insert(stated).second) {
            continue;
        }
        const std::optional<Path> file = reading_.findSideFile(name);
        std::error_code unknown;
        if (file || (isRelativeEverywhere(name) && !std::filesystem::exists(stated, unknown))) {
            reading_.model.filesRead.push_back(file.value_or(stated));
        }
        if (file) {
            readFile(*file);
        } else {
            reading_.flaws.note(concat("its material library ", quote(lastPathPart(name))),
                                "is missing, so the materials keep their names but are white");
        }
    }
}

void MtlLibrary::readFile(const Path& file) {
    std::string text;
    try {
        text = decodeText(rv::readFile(file, limits::modelFileBytes), file);
    } catch (const Error& error) {
        reading_.flaws.note(concat("a material library (", error.what(), ')'), "is left out");
    }
    std::erase_if(text, [](char letter) { return letter == '\0' || letter == '\x1A'; });
    TextCursor cursor(text, file);
    Definition* definition = nullptr;
    do {
        const std::string keyword = lowerCase(cursor.word());
        if (keyword == "newmtl") {
            definition = &definitions_[std::string(cursor.restOfLine())];
            definition->folder = folderOf(file);
            definition->isFromBlender = text.starts_with("# Blender");
            if (definitions_.size() > limits::materialsPerModel) {
                cursor.refuse(
                    concat("there are more materials than the limit of ", limits::materialsPerModel));
            }
        } else if (definition != nullptr) {
            readStatement(keyword, cursor, *definition);
        }
    } while (cursor.nextLine());
}

void MtlLibrary::readStatement(const std::string& keyword, TextCursor& cursor, Definition& definition) {
    static const std::map<std::string_view, std::optional<float> Definition::*> numbers{
        {"d", &Definition::dissolve},
        {"tr", &Definition::transparency},
        {"ns", &Definition::shininess},
        {"pr", &Definition::roughness},
        {"pm", &Definition::metallic}};
    constexpr std::size_t mostMaps = 64;
    if (const auto number = numbers.find(keyword); number != numbers.end()) {
        definition.*number->second = nextMtlNumber(cursor);
    } else if (keyword == "kd") {
        const auto [r, g, b] = nextMtlColor(cursor, 1);
        definition.material.color = {r, g, b, 1};
    } else if (keyword == "ke") {
        definition.material.shading.emissive = nextMtlColor(cursor, 0);
    } else if (keyword == "ka" || keyword == "ks") {
        const auto [r, g, b] = nextMtlColor(cursor, 0);
        (keyword == "ka" ? definition.ambient : definition.specular) = std::max({r, g, b});
    } else if (keyword == "illum") {
        definition.illumination = nextMtlNumber(cursor).value_or(2);
    } else if ((mtlMapRoles.contains(keyword) || keyword.starts_with("map_") || keyword == "disp") &&
               definition.maps.size() < mostMaps) {
        definition.maps.push_back({keyword, std::string(cursor.restOfLine())});
    }
}

void MtlLibrary::addMap(const MapStatement& statement, Definition& definition) {
    ClassicMaterial& material = definition.material;
    MtlMapArguments arguments(statement.arguments);
    std::string path(arguments.rest);
    std::erase(path, '"');
    const auto role = mtlMapRoles.find(statement.keyword);
    if (path.empty() || path == ".") { // Blender's way of saying that there is no file.
        return;
    }
    // Only Blender puts metalness where the others put a picture of the surroundings.
    if (role == mtlMapRoles.end() || (statement.keyword == "map_refl" && !definition.isFromBlender)) {
        noteForeignMap(reading_, material.name, quote(statement.keyword));
        return;
    }
    TextureMap& map = material.shading.map(role->second);
    if (map && isVagueMtlKeyword(statement.keyword)) {
        return;
    }
    arguments.map.image = reading_.linkedImage({path}, definition.folder);
    if (!arguments.map) {
        return;
    }
    map = arguments.map;
    if (role->second == MapRole::normal) {
        material.shading.normalScale = arguments.bumpScale;
        material.normalMayBeHeight = isVagueMtlKeyword(statement.keyword);
    }
}

Material MtlLibrary::finish(Definition definition) {
    constexpr double smoothestShininess = 1000;
    ClassicMaterial& material = definition.material;
    const float stated = 1 - definition.transparency.value_or(0);
    material.color.a = definition.dissolve.value_or(stated > 0 ? stated : 1);
    const bool shines = definition.illumination >= 2 && definition.specular > 0;
    const bool hasShininess = definition.shininess && (shines || definition.isFromBlender);
    material.shading.roughness = definition.roughness.value_or(
        hasShininess ? roughnessOfShininess(*definition.shininess, smoothestShininess) : 1);
    // Blender writes metalness as the ambient colour of a reflecting material.
    const bool reflects = definition.illumination == 3 || definition.illumination == 6;
    material.shading.metallic =
        definition.metallic.value_or(definition.isFromBlender && reflects ? definition.ambient : 0);
    for (std::size_t i = 0; reading_.wantsImages && i < definition.maps.size(); ++i) {
        addMap(definition.maps[i], definition);
    }
    return material.translate(reading_);
}

const Material& MtlLibrary::material(const std::string& name) {
    const auto [entry, isNew] = finished_.try_emplace(name);
    if (isNew) {
        const auto found = definitions_.find(name);
        Definition definition = found != definitions_.end() ? found->second : Definition{};
        definition.material.name = name;
        entry->second = finish(std::move(definition));
    }
    return entry->second;
}

} // namespace rv
