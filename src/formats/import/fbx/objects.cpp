#include "formats/import/fbx/objects.hpp"

#include "formats/import/fbx/polygons.hpp"
#include "formats/import/mesh_builder.hpp"
#include "formats/import/text_cursor.hpp"

#include <set>

namespace rv {
namespace {

FbxPivots readFbxPivots(const FbxObjects& objects, const FbxRecord& model) {
    constexpr std::array<std::array<int, 3>, 7> orders{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}, {0, 1, 2}}};
    const auto choice = [&](std::string_view property, std::size_t choices) {
        const double value = objects.number(model, property, 0);
        if (value < 0 || value >= choices) {
            refuseFile(objects.file().path(), concat("node ", quote(objects.file().nameOf(model)),
                                                     " has the unknown ", property, ' ', value));
        }
        return static_cast<std::size_t>(value);
    };
    FbxPivots pivots{.rotationOffset = objects.vector(model, "RotationOffset"),
                     .rotationPivot = objects.vector(model, "RotationPivot"),
                     .scaleOffset = objects.vector(model, "ScalingOffset"),
                     .scalePivot = objects.vector(model, "ScalingPivot"),
                     .inherit = static_cast<FbxPivots::Inherit>(choice("InheritType", 3))};
    if (objects.number(model, "RotationActive", 0) != 0 &&
        objects.number(model, "RotationSpaceForLimitOnly", 0) == 0) {
        pivots.order = orders[choice("RotationOrder", orders.size())];
        pivots.preRotation = fromEulerDegrees(objects.vector(model, "PreRotation"));
        pivots.postRotation = fromEulerDegrees(objects.vector(model, "PostRotation"));
    }
    return pivots;
}

RigNode readFbxNode(const FbxObjects& objects, const FbxRecord& model, std::uint32_t parent) {
    const Vec3 t = objects.vector(model, "Lcl Translation"), r = objects.vector(model, "Lcl Rotation"),
               s = objects.vector(model, "Lcl Scaling", {1, 1, 1});
    RigNode node{objects.file().nameOf(model),
                 parent,
                 {t.x, t.y, t.z, r.x, r.y, r.z, 0, s.x, s.y, s.z},
                 readFbxPivots(objects, model)};
    node.geometry = {toMatrix(fromEulerDegrees(objects.vector(model, "GeometricRotation"))) *
                         Mat3::diagonal(objects.vector(model, "GeometricScaling", {1, 1, 1})),
                     objects.vector(model, "GeometricTranslation")};
    for (const FbxLink& geometry : objects.attachedTo(model, "Geometry")) {
        for (const FbxLink& deformer : objects.attachedTo(*geometry.object, "Deformer")) {
            node.skinned |= deformer.object->value(2).bytes == "Skin";
        }
    }
    return node;
}

class FbxHierarchyWalk {
public:
    explicit FbxHierarchyWalk(const FbxObjects& objects) : objects_(objects) {}

    FbxRig read(FlawLog& flaws) {
        addChildren(objects_.scene(), RigNode::noParent, 0, nullptr);
        for (const FbxRecord& object : objects_.all()) {
            const std::vector<FbxLink> geometries = objects_.attachedTo(object, "Geometry");
            if (object.name == "Model" && !seen_.contains(&object) &&
                std::any_of(geometries.begin(), geometries.end(),
                            [](const FbxLink& link) { return isFbxMesh(*link.object); })) {
                flaws.note(concat("node ", quote(objects_.file().nameOf(object))),
                           "is not connected to the scene, or lies in a cycle of parents; it is left out");
            }
        }
        return std::move(fbx_);
    }

private:
    [[noreturn]] void refuse(const FbxRecord& model, std::string_view problem) const {
        refuseFile(objects_.file().path(),
                   concat("node ", quote(objects_.file().nameOf(model)), ' ', problem));
    }

    bool isLodGroup(const FbxRecord& model) const {
        const std::vector<FbxLink> attributes = objects_.attachedTo(model, "NodeAttribute");
        return (attributes.empty() ? model : *attributes[0].object).value(2).bytes == "LodGroup";
    }

    void addChildren(const FbxRecord& owner, std::uint32_t parent, std::size_t depth,
                     const FbxRecord* lowerLevelOf) {
        const bool holdsLevels = isLodGroup(owner);
        for (const auto& [model, property] : objects_.attachedTo(owner, "Model")) {
            if (!property.empty()) {
                continue; // A camera's target, say, and not a child.
            }
            if (!seen_.insert(model).second) {
                refuse(*model, "has two parents, or lies in a cycle of them");
            }
            if (depth > Rig::depthLimit) {
                refuse(*model, concat("lies deeper than the limit of ", Rig::depthLimit));
            }
            fbx_.models.push_back(model);
            fbx_.rig.nodes.push_back(readFbxNode(objects_, *model, parent));
            fbx_.lowerLevelOf.push_back(lowerLevelOf);
            addChildren(*model, static_cast<std::uint32_t>(fbx_.models.size() - 1), depth + 1, lowerLevelOf);
            lowerLevelOf = holdsLevels && lowerLevelOf == nullptr ? &owner : lowerLevelOf;
        }
    }

    const FbxObjects& objects_;
    std::set<const FbxRecord*> seen_;
    FbxRig fbx_;
};

} // namespace

FbxObjects::FbxObjects(const FbxFile& file) : file_(file) {
    std::map<std::int64_t, const FbxRecord*> byId{{0, &scene()}};
    for (const FbxRecord& object : all()) {
        const bool isNew = byId.emplace(object.value().integer, &object).second;
        if (!isNew && (object.name == "Model" || object.name == "Geometry")) {
            refuseFile(file.path(), concat("the object ", quote(file.nameOf(object)),
                                           " has no number of its own; the file is damaged"));
        }
    }
    std::set<std::tuple<std::int64_t, std::int64_t, std::string_view>> met;
    for (const FbxRecord& connection : file.root()["Connections"].children) {
        const std::string_view kind = connection.value().bytes;
        if (kind == "PP" || kind == "PO") {
            continue; // From a property, which moves nothing.
        }
        const auto find = [&](const FbxValue& id) {
            if (id.type != 'D' || id.number != static_cast<double>(id.integer)) {
                refuseFile(file.path(),
                           "a connection does not join two numbered objects; the file is damaged");
            }
            return byId.find(id.integer);
        };
        const auto object = find(connection.value(1)), owner = find(connection.value(2));
        if (object == byId.end() || owner == byId.end()) {
            continue;
        }
        // Polygons pick their material by its place in the list, so there a repeat counts.
        const std::string_view property = kind == "OP" ? connection.value(3).bytes : "";
        if (object->second->name == "Material" || met.emplace(object->first, owner->first, property).second) {
            attached_[owner->second].push_back({object->second, property});
        }
    }
    for (const FbxRecord& kind : file.root()["Definitions"].children) {
        defaults_.emplace(kind.value().bytes, &kind["PropertyTemplate"]);
    }
}

std::vector<FbxLink> FbxObjects::attachedTo(const FbxRecord& owner, std::string_view kind) const {
    std::vector<FbxLink> links;
    if (const auto found = attached_.find(&owner); found != attached_.end()) {
        std::copy_if(found->second.begin(), found->second.end(), std::back_inserter(links),
                     [kind](const FbxLink& link) { return link.object->name == kind; });
    }
    return links;
}

const FbxRecord& FbxObjects::findProperty(const FbxRecord& object, std::string_view property) const {
    const FbxRecord& own = object.property(property);
    const auto defaults = defaults_.find(object.name);
    return own.exists() || defaults == defaults_.end() ? own : defaults->second->property(property);
}

double FbxObjects::numberIn(const FbxRecord& entry, std::size_t index, const FbxRecord& object) const {
    const FbxValue& value = entry.value(4 + index);
    if (value.type != 'D' || !(std::abs(value.number) <= largestModelNumber)) {
        refuseFile(file_.path(), concat("the property ", quote(entry.value().bytes), " of ", object.name, ' ',
                                        quote(file_.nameOf(object)), " must be a finite number within ",
                                        largestModelNumber));
    }
    return value.number;
}

double FbxObjects::number(const FbxRecord& object, std::string_view property, double fallback) const {
    const FbxRecord& entry = findProperty(object, property);
    return entry.exists() ? numberIn(entry, 0, object) : fallback;
}

Vec3 FbxObjects::vector(const FbxRecord& object, std::string_view property, Vec3 fallback) const {
    const FbxRecord& entry = findProperty(object, property);
    return entry.exists()
               ? Vec3{numberIn(entry, 0, object), numberIn(entry, 1, object), numberIn(entry, 2, object)}
               : fallback;
}

std::optional<double> FbxObjects::soundNumber(const FbxRecord& object, std::string_view property,
                                              std::size_t index) const {
    const FbxValue& value = findProperty(object, property).value(4 + index);
    return value.type == 'D' && std::abs(value.number) <= largestModelNumber ? std::optional(value.number)
                                                                             : std::nullopt;
}

FbxRig readFbxHierarchy(const FbxObjects& objects, FlawLog& flaws) {
    return FbxHierarchyWalk(objects).read(flaws);
}

} // namespace rv
