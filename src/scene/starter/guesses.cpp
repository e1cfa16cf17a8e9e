#include "scene/starter/guesses.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace rv::scene {
namespace {

/// Words with a space before and after each.
struct Vocabulary {
    std::string_view material, substances, things;
};

constexpr std::array<Vocabulary, 9> vocabularies{{
    {"glass", " glass crystal glazing ", " bottle pane potion flask jar goblet "},
    {"ice", " ice snow frost ", " icicle "},
    {"wood", " wood wooden timber oak pine birch walnut plywood bark plank ",
     " barrel keg crate box chest trunk table chair stool bench shelf shelves bed door fence pallet ladder "
     "log "
     "cart wagon catapult trebuchet ballista siege torch "},
    {"brick", " brick masonry terracotta ", " chimney "},
    {"concrete", " concrete cement plaster asphalt ", " slab barrier "},
    {"ceramic", " ceramic porcelain clay china pottery ", " vase pot plate bowl cup mug jug urn teapot "},
    {"steel", " steel metal iron aluminium aluminum chrome copper brass bronze gold silver ",
     " sword coin key "},
    {"plastic", " plastic rubber cloth fabric leather wax ", " banner flag candle "},
    {"stone", " stone rock marble granite sandstone slate ",
     " wall pillar column tower statue stairs floor "},
}};

constexpr std::string_view vesselWords =
    " barrel keg crate box chest trunk bottle potion flask jar vase pot jug urn ";

/// "OakPlank_02" has "oak" and "plank".
std::vector<std::string> wordsOfName(std::string_view name) {
    const auto isUpper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    std::vector<std::string> words;
    char before = ' ';
    for (const char letter : name) {
        if (isUpper(letter) || isLower(letter)) {
            if (!isLower(before) ? !isUpper(before) : isUpper(letter)) {
                words.emplace_back();
            }
            words.back() += lowerCase({&letter, 1});
        }
        before = letter;
    }
    return words;
}

bool listsWord(std::string_view list, const std::string& word) {
    return list.find(concat(' ', word, ' ')) != std::string_view::npos ||
           (word.ends_with('s') &&
            list.find(concat(' ', word.substr(0, word.size() - 1), ' ')) != std::string_view::npos);
}

/// The first word that is known decides.
std::optional<MaterialGuess> guessByWords(std::span<const std::string> names,
                                          std::string_view Vocabulary::*list) {
    for (const std::string& name : names) {
        for (const std::string& word : wordsOfName(name)) {
            for (const Vocabulary& vocabulary : vocabularies) {
                if (listsWord(vocabulary.*list, word)) {
                    return MaterialGuess{vocabulary.material, concat("the word ", quote(word))};
                }
            }
        }
    }
    return std::nullopt;
}

std::optional<MaterialGuess> guessByLook(const Material& slot) {
    constexpr float clearAlpha = 0.9F; // Cut-outs, such as leaves, have their alpha in an image.
    const Shading& shading = slot.shading();
    if (shading.transmission > 0 ||
        (shading.alphaMode == AlphaMode::blend && slot.baseColor.a < clearAlpha)) {
        return MaterialGuess{"glass", "its transparency"};
    }
    // A glTF that says nothing of a material makes it metallic, but also fully rough.
    if (shading.metallic > 0.5F && shading.roughness < 1 && !shading.map(MapRole::metallicRoughness) &&
        !shading.map(MapRole::metallic)) {
        return MaterialGuess{"steel", "its metallic look"};
    }
    return std::nullopt;
}

} // namespace

MaterialGuess guessMaterial(const Material& slot, std::span<const std::string> names) {
    std::vector<std::string> own{slot.name};
    if (const TextureMap& map = slot.shading().map(MapRole::baseColor)) {
        own.push_back(map.image->name);
    }
    for (const std::optional<MaterialGuess>& guess :
         {guessByWords(own, &Vocabulary::substances), guessByLook(slot),
          guessByWords(own, &Vocabulary::things), guessByWords(names, &Vocabulary::substances),
          guessByWords(names, &Vocabulary::things)}) {
        if (guess) {
            return *guess;
        }
    }
    return {"stone", "nothing in particular"};
}

bool namesVessel(std::string_view name) {
    const std::vector<std::string> words = wordsOfName(name);
    return std::any_of(words.begin(), words.end(),
                       [](const std::string& word) { return listsWord(vesselWords, word); });
}

} // namespace rv::scene
