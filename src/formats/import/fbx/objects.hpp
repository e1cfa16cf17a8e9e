// The objects of an FBX file and the connections between them.
#pragma once

#include "formats/flaw_log.hpp"
#include "formats/import/fbx/records.hpp"
#include "formats/import/rig.hpp"

#include <map>

namespace rv {

struct FbxLink {
    const FbxRecord* object = nullptr;
    std::string_view property; ///< Of the owner, if the link is to one.
};

class FbxObjects {
public:
    explicit FbxObjects(const FbxFile& file);

    const FbxFile& file() const { return file_; }
    /// Stands for the top of the scene in `attachedTo`.
    const FbxRecord& scene() const { return file_.root(); }
    const std::vector<FbxRecord>& all() const { return file_.root()["Objects"].children; }

    /// The objects of a kind, such as "Model", that are connected to `owner`, in the file's order.
    std::vector<FbxLink> attachedTo(const FbxRecord& owner, std::string_view kind) const;

    /// A property of `object`, or else the file's default for its kind, or else `fallback`. One that is no
    /// finite number is refused.
    double number(const FbxRecord& object, std::string_view property, double fallback) const;
    Vec3 vector(const FbxRecord& object, std::string_view property, Vec3 fallback = {}) const;
    /// One of a property's numbers, for those that can be done without: nothing if it is absent or unsound.
    std::optional<double> soundNumber(const FbxRecord& object, std::string_view property,
                                      std::size_t index = 0) const;

private:
    const FbxRecord& findProperty(const FbxRecord& object, std::string_view property) const;
    double numberIn(const FbxRecord& entry, std::size_t index, const FbxRecord& object) const;

    const FbxFile& file_;
    std::map<const FbxRecord*, std::vector<FbxLink>> attached_;
    std::map<std::string_view, const FbxRecord*> defaults_;
};

/// A rig with the model record behind each of its nodes, which come depth first.
struct FbxRig {
    Rig rig;
    std::vector<const FbxRecord*> models;
    /// For each node, the LOD group in which it lies on a level after the first, or null.
    std::vector<const FbxRecord*> lowerLevelOf;
};

FbxRig readFbxHierarchy(const FbxObjects& objects, FlawLog& flaws);
void readFbxAnimations(const FbxObjects& objects, FbxRig& fbx);

} // namespace rv
