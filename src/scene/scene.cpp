#include "scene/scene.hpp"

#include "formats/files.hpp"
#include "scene/json/layers.hpp"
#include "scene/keys/keys.hpp"
#include "scene/label.hpp"
#include "scene/names.hpp"
#include "scene/resolve.hpp"
#include "scene/variants.hpp"

#include <algorithm>
#include <set>

namespace rv {
namespace scene {
namespace {

bool isPreambleKey(std::string_view key) {
    const std::vector<Key>& keys = preambleType().syntax->keys;
    return std::any_of(keys.begin(), keys.end(),
                       [&](const Key& each) { return each.name == headOfPath(key); });
}

/// The same for all paths to one file.
Path identityOf(const Path& file) {
    std::error_code error;
    const Path canonical = std::filesystem::weakly_canonical(file, error);
    return error ? file.lexically_normal() : canonical;
}

std::string readSceneText(const Path& file) {
    return decodeText(readFile(file, limits::jsonBytes), file);
}

} // namespace

/// A scene's files and overrides, parsed and laid over each other. Messages start at the key.
class SceneLayers {
public:
    SceneLayers(const Path& file, const Path& folder, const LoadOptions& options)
        : origins_{{"", folder}, {"--set", folder}}, forceKinds_(options.forceKinds) {
        if (!file.empty()) {
            files_.push_back(file);
            chain_.push_back(file);
        }
        for (const std::string& text : options.overrides) {
            const Json change =
                withPlace([&] { return "--set " + quote(text); },
                          [&] { return parseOverride(decodeText(text, {}), overrideOrigin, store_); });
            (isPreambleKey(change.first->key) ? preambleOverrides_ : overrides_).push_back(change);
        }
    }

    void addScene(std::string text, const std::string& defaultName) {
        addRoot(parseJson(std::move(text), 0, store_), defaultName);
    }

    void addModel(const Path& file) {
        Json name = store_.makeText(toText(file.filename()), 0);
        name.key = "bodies.0.shape.mesh";
        addRoot(applyChanges(parseJson(R"({"bodies": [{"animation": true}]})", 0, store_),
                             store_.makeGroup(Json::Kind::object, {&name, 1}, 0), store_),
                toText(file.stem()));
    }

    bool isAbstract() const { return isAbstract_; }
    const std::vector<Variant>& variants() const { return variants_.variants(); }

    const std::string& name() const { return name_; }
    bool mergesVariants() const { return asksToMerge_ && !variants().front().id.empty(); }

    Scene load(std::string_view variant, const std::string& label) const {
        JsonStore store;
        Json document = document_;
        for (const std::vector<Json>& layer : {variants_.changesOf(variant), overrides_}) {
            for (const Json& changes : layer) {
                document = applyChanges(document, changes, store);
            }
        }
        const Value root(document, origins_);
        auto contents = std::make_shared<SceneContents>(sceneType(forceKinds_).read(root));
        contents->label = label;
        checkMerging(*contents);
        resolveScene(*contents, root);

        Scene result{variant.empty() ? name_ : concat(name_, '_', variant),
                     std::string(variant),
                     contents->output,
                     contents->budget,
                     files_,
                     contents};
        std::set<Path> listed(files_.begin(), files_.end());
        std::copy_if(contents->files.begin(), contents->files.end(), std::back_inserter(result.files),
                     [&listed](const Path& file) { return listed.insert(file).second; });
        return result;
    }

private:
    static constexpr std::uint16_t overrideOrigin = 1;

    void addRoot(const Json& json, const std::string& defaultName) {
        const Preamble preamble = addLayer(json, preambleOverrides_);
        isAbstract_ = preamble.isAbstract;
        name_ = preamble.name.empty() ? defaultName : preamble.name;
        if (const std::string fault = fileNameFault(name_); !fault.empty()) {
            throw Error(Fault::input, concat("the bake would be called ", quote(name_), ", after its file; ",
                                             fault, R"(. Give the scene a "name")"));
        }
        statedVariants_.key = "variants";
        const Json holder = store_.makeGroup(Json::Kind::object, {&statedVariants_, 1}, 0);
        variants_ = VariantTable(name_, Value(holder, origins_)[0], store_);
        asksToMerge_ = readMerging();
    }

    /// It decides what a batch bakes, so it is read ahead of the other keys, and with no variant applied.
    bool readMerging() {
        Json document = document_;
        for (const Json& change : overrides_) {
            const std::string_view path = change.first->key;
            if (path == "output" ||
                (headOfPath(path) == "output" && path.find("merge_variants") != path.npos)) {
                document = applyChanges(document, change, store_);
            }
        }
        const Json* output = document.find("output");
        const Json* merge = output != nullptr ? output->find("merge_variants") : nullptr;
        return merge != nullptr && merge->is(Json::Kind::flag) && flag().read(Value(*merge, origins_));
    }

    void checkMerging(SceneContents& contents) const {
        if (contents.output.mergeVariants != asksToMerge_) {
            throw Error(Fault::input,
                        "output.merge_variants cannot be set in a variant; state it beside them");
        }
        if (asksToMerge_ && !mergesVariants()) {
            contents.warnings.emplace_back("output.merge_variants has no effect: the scene has no variants");
        }
    }

    /// Lays a file's bases over the document, and then the file.
    Preamble addLayer(const Json& json, const std::vector<Json>& overrides) {
        if (!json.is(Json::Kind::object)) {
            Value(json, origins_).refuse(R"(it must be an object, as in {"bodies": [...]})");
        }
        std::vector<Json> heading, changes;
        for (const Json& member : json.children()) {
            (isPreambleKey(member.key) ? heading : changes).push_back(member);
        }
        // The version goes first, so that a newer scene is refused as such and not for what is new in it.
        std::stable_partition(heading.begin(), heading.end(),
                              [](const Json& each) { return each.key == "version"; });
        bool statesVariants = json.find("variants") != nullptr;
        std::erase_if(heading, [](const Json& each) { return each.is(Json::Kind::null); });
        Json stated = store_.makeGroup(Json::Kind::object, heading, json.origin);
        for (const Json& change : overrides) {
            stated = applyChanges(stated, change, store_);
            statesVariants = statesVariants || headOfPath(change.first->key) == "variants";
        }
        Preamble preamble = preambleType().read(Value(stated, origins_));
        for (const Path& base : preamble.bases) {
            addBase(base);
        }
        if (statesVariants) {
            statedVariants_ = preamble.variants;
        }
        document_ =
            applyChanges(document_, store_.makeGroup(Json::Kind::object, changes, json.origin), store_);
        return preamble;
    }

    void addBase(const Path& file) {
        const Path identity = identityOf(file);
        const auto isSame = [&identity](const Path& other) { return identityOf(other) == identity; };
        if (std::any_of(chain_.begin(), chain_.end(), isSame)) {
            std::string cycle;
            for (const Path& link : chain_) {
                cycle += concat(link, " -> ");
            }
            throw Error(Fault::input,
                        concat("extends makes a cycle, ", cycle, file, "; no scene can be its own base"));
        }
        if (std::any_of(files_.begin(), files_.end(), isSame)) {
            return;
        }
        if (origins_.size() - overrideOrigin > limits::bases) {
            throw Error(Fault::input,
                        concat("extends leads to more than ", limits::bases, " files, which is the limit"));
        }
        const auto origin = static_cast<std::uint16_t>(origins_.size());
        origins_.push_back({toText(file), file.parent_path()});
        files_.push_back(file);
        chain_.push_back(file);
        std::string text = withPlace([] { return "extends"; }, [&] { return readSceneText(file); });
        addLayer(withPlace([&] { return file; }, [&] { return parseJson(std::move(text), origin, store_); }),
                 {});
        chain_.pop_back();
    }

    JsonStore store_;
    std::vector<Origin> origins_;
    std::span<const ForceKind> forceKinds_;
    std::vector<Path> files_;
    std::vector<Path> chain_; ///< From the scene to the base being read.
    std::vector<Json> overrides_, preambleOverrides_;
    Json document_, statedVariants_;
    std::string name_;
    bool isAbstract_ = false;
    bool asksToMerge_ = false;
    VariantTable variants_;
};

} // namespace scene

struct SceneFile::State {
    std::string label;
    scene::SceneLayers layers;

    template <typename Fill>
    static SceneFile make(const std::string& label, const Path& file, const Path& folder,
                          const LoadOptions& options, Fill fill) {
        return scene::withLabel(label, [&] {
            auto state = std::make_shared<State>(State{label, scene::SceneLayers(file, folder, options)});
            fill(state->layers);
            return SceneFile(state);
        });
    }
};

SceneFile SceneFile::open(const Path& file, const LoadOptions& options) {
    if (isModelFile(file)) {
        return State::make(toText(file), file, file.parent_path(), options,
                           [&](scene::SceneLayers& layers) { layers.addModel(file); });
    }
    const bool piped = file == "-";
    std::string text = scene::readSceneText(file);
    return State::make(piped ? "standard input" : toText(file), piped ? Path() : file, file.parent_path(),
                       options, [&](scene::SceneLayers& layers) {
                           layers.addScene(std::move(text), piped ? "scene" : toText(file.stem()));
                       });
}

SceneFile SceneFile::fromText(std::string text, const Path& folder, const LoadOptions& options) {
    if (text.size() > limits::jsonBytes) {
        throw Error(Fault::input, concat("scene: it is ", bytesText(text.size()), " long; the limit is ",
                                         bytesText(limits::jsonBytes)));
    }
    text = decodeText(std::move(text), "scene");
    return State::make("scene", {}, folder, options,
                       [&](scene::SceneLayers& layers) { layers.addScene(std::move(text), "scene"); });
}

bool SceneFile::isAbstract() const {
    return state_->layers.isAbstract();
}

const std::vector<Variant>& SceneFile::variants() const {
    return state_->layers.variants();
}

bool SceneFile::mergesVariants() const {
    return state_->layers.mergesVariants();
}

const std::string& SceneFile::name() const {
    return state_->layers.name();
}

Scene SceneFile::load(std::string_view variant) const {
    const std::string label =
        variant.empty() ? state_->label : concat(state_->label, ", variant ", quote(variant));
    return scene::withLabel(label, [&] { return state_->layers.load(variant, label); });
}

} // namespace rv
