#include "source/source.hpp"

#include "core/chore.hpp"
#include "dynamics/force_catalogue.hpp"
#include "dynamics/revision.hpp"
#include "formats/materials.hpp"
#include "scene/build_model.hpp"
#include "scene/contents.hpp"
#include "source/merging.hpp"
#include "source/version.hpp"

namespace rv {
namespace {

std::string chooseVariant(const OpenScene& scene, const std::string& wanted) {
    const std::vector<Variant>& variants = scene.contents.variants();
    std::string offered;
    for (const Variant& variant : variants) {
        if (variant.id == wanted || (wanted.empty() && variants.size() == 1)) {
            return variant.id;
        }
        if (offered.size() < 200) {
            offered += concat(offered.empty() ? "" : ", ", quote(variant.id));
        }
    }
    const std::string problem = wanted.empty() ? concat(" has ", countText(variants.size(), "variant"))
                                               : concat(" has no variant ", quote(wanted));
    const std::string remedy =
        variants[0].id.empty() ? "it declares none" : "choose one with --variant, such as " + offered;
    throw Error(Fault::input, concat(sceneLabel(scene.file), problem, "; ", remedy));
}

void removeMaps(Model& model) {
    std::map<std::shared_ptr<const Shading>, std::shared_ptr<const Shading>> plain; // Shards share theirs.
    const auto removeFrom = [&plain](Mesh& mesh) {
        for (Material& material : mesh.materials) {
            const auto [entry, isNew] = plain.try_emplace(material.sharedShading);
            if (isNew) {
                entry->second = withoutMaps(material).sharedShading;
            }
            material.sharedShading = entry->second;
        }
    };
    for (Shape& shape : model.shapes) {
        removeFrom(shape.mesh);
        std::for_each(shape.dressed.begin(), shape.dressed.end(), removeFrom);
    }
}

/// With all but its provenance.
Source loadVariant(const OpenScene& scene, const std::string& variant, const SceneCheck& checkFirst) {
    const Chore chore("building the scene");
    Source source{scene.file, scene.contents.load(variant)};
    if (checkFirst) {
        withSceneInErrors(source,
                          [&] { checkFirst(source.scene, source.scene.contents->world.timing.frames); });
    }
    source.model = buildModel(source.scene, source.warnings);
    if (!source.scene.output.textures) {
        removeMaps(source.model);
    }
    return source;
}

} // namespace

OpenScene openScene(const Path& file, const std::vector<std::string>& overrides) {
    if (std::error_code unknown; std::filesystem::is_directory(file, unknown)) {
        throw Error(Fault::input,
                    concat(file, " is a folder; only bake and verify take folders, so name one scene"));
    }
    if (lowerCase(toText(file.extension())) == ".csv") {
        throw Error(
            Fault::input,
            concat(file,
                   " is a table, which holds no shapes; name it as \"poses\" in a scene that has them"));
    }
    return {file, overrides, std::filesystem::file_time_type::clock::now(),
            SceneFile::open(file, {overrides, forceKinds()})};
}

OpenScene openSceneText(std::string text, const Path& folder, const std::vector<std::string>& overrides) {
    return {{},
            overrides,
            std::filesystem::file_time_type::clock::now(),
            SceneFile::fromText(std::move(text), folder, {overrides, forceKinds()})};
}

std::vector<Variant> bakesOf(const OpenScene& scene) {
    return scene.contents.mergesVariants() ? std::vector<Variant>{{{}, scene.contents.name()}}
                                           : scene.contents.variants();
}

Takes Source::takes() const {
    if (!merged) {
        return singleTake(model, scene.output.clips);
    }
    Takes all{{&model}, merged->ids, merged->timeline};
    for (const Model& later : merged->laterModels) {
        all.models.push_back(&later);
    }
    return all;
}

Source loadSource(const OpenScene& scene, const std::string& variant, const SceneCheck& checkFirst) {
    Source source = variant.empty() && scene.contents.mergesVariants()
                        ? mergeVariants(scene, loadVariant, checkFirst)
                        : loadVariant(scene, chooseVariant(scene, variant), checkFirst);
    source.provenance = {std::string(buildVersion()),
                         {},
                         source.scene.variant,
                         scene.overrides,
                         recordInputs(source.scene.files, scene.file, scene.openedAt),
                         solverRevision};
    return source;
}

Source loadSource(const Path& file, const std::vector<std::string>& overrides, const std::string& variant) {
    return loadSource(openScene(file, overrides), variant);
}

std::string sceneLabel(const Path& file, const std::string& variant) {
    const std::string name = isNamedFile(file) ? toText(file) : (file.empty() ? "scene" : "standard input");
    return variant.empty() ? name : concat(name, " (variant ", variant, ')');
}

} // namespace rv
