#include "formats/import/fbx/records.hpp"

#include "formats/bytes.hpp"
#include "formats/files.hpp"
#include "formats/import/fbx/parsers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

const FbxRecord missingFbxRecord;
const FbxValue missingFbxValue;

} // namespace

bool isNeededFbxRecord(const FbxRecord& parent, std::size_t depth, std::string_view name) {
    const auto isAmong = [name](std::initializer_list<std::string_view> names) {
        return std::find(names.begin(), names.end(), name) != names.end();
    };
    if (depth == 0) {
        return isAmong(
            {"FBXHeaderExtension", "GlobalSettings", "Definitions", "Objects", "Connections", "Takes"});
    }
    if (parent.name == "Objects") {
        return name.starts_with("Animation") || isAmong({"Model", "NodeAttribute", "Geometry", "Deformer",
                                                         "Material", "Texture", "LayeredTexture", "Video"});
    }
    if (parent.name == "Geometry") {
        return isAmong({"Vertices", "PolygonVertexIndex", "Indexes", "LayerElementNormal",
                        "LayerElementTangent", "LayerElementBinormal", "LayerElementColor", "LayerElementUV",
                        "LayerElementMaterial"});
    }
    if (parent.name == "Deformer") {
        return isAmong({"Properties70", "DeformPercent", "FullWeights"});
    }
    return parent.name != "NodeAttribute" && name != "SceneInfo";
}

void checkFbxGrowth(std::size_t depth, std::size_t items, const Path& file) {
    constexpr std::size_t depthLimit = 32, itemLimit = 20'000'000; // Items take more room here than on disk.
    if (depth > depthLimit || items > itemLimit) {
        refuseFile(file,
                   concat("its records pass the limit of ", depthLimit, " levels or ", itemLimit, " values"));
    }
}

std::size_t fbxElementBytes(char type) {
    return type == 'd' || type == 'l'
               ? 8
               : (type == 'f' || type == 'i' ? 4 : (type == 'b' || type == 'c' ? 1 : 0));
}

std::size_t FbxValue::size() const {
    return fbxElementBytes(type) == 0 ? 0 : bytes.size() / fbxElementBytes(type);
}

double FbxValue::operator[](std::size_t index) const {
    switch (type) {
    case 'd':
        return loadBytes<double>(&bytes[8 * index]);
    case 'l':
        return static_cast<double>(loadBytes<std::int64_t>(&bytes[8 * index]));
    case 'f':
        return loadBytes<float>(&bytes[4 * index]);
    case 'i':
        return loadBytes<std::int32_t>(&bytes[4 * index]);
    default:
        return bytes[index];
    }
}

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    const auto found = std::find_if(children.begin(), children.end(),
                                    [child](const FbxRecord& record) { return record.name == child; });
    return found == children.end() ? missingFbxRecord : *found;
}

const FbxValue& FbxRecord::value(std::size_t index) const {
    return index < values.size() ? values[index] : missingFbxValue;
}

const FbxRecord& FbxRecord::property(std::string_view property) const {
    for (const FbxRecord& entry : (*this)["Properties70"].children) {
        if (entry.value().bytes == property) {
            return entry;
        }
    }
    return missingFbxRecord;
}

FbxFile::FbxFile(std::string contents, const Path& file) : path_(file), contents_(std::move(contents)) {
    if (!isBinary()) {
        contents_ = decodeText(std::move(contents_), file);
        contents_.erase(contents_.find_last_not_of(filePadding) + 1);
    }
    root_ = (isBinary() ? parseBinaryFbx : parseTextFbx)(contents_, file, arrays_);
    const std::int64_t version = root_["FBXHeaderExtension"]["FBXVersion"].value().integer;
    if (version > 0 && version < 7100) {
        refuseFile(file, concat("this is FBX version ", version, "; export it as FBX 2011 (7100) or later"));
    }
    for (const std::string_view section : {"FBXHeaderExtension", "Objects", "Connections"}) {
        const auto isSection = [section](const FbxRecord& record) { return record.name == section; };
        if (std::count_if(root_.children.begin(), root_.children.end(), isSection) != 1) {
            refuseFile(file, concat("it must have one section ", section,
                                    "; this is not an FBX, or it is cut short"));
        }
    }
}

bool FbxFile::isBinary() const {
    return contents_.starts_with("Kaydara FBX Binary");
}

std::string_view FbxFile::rawNameOf(const FbxRecord& object) const {
    std::string_view name = object.value(1).type == 'S' ? object.value(1).bytes : "";
    if (const std::size_t colons = name.find("::"); !isBinary() && colons != std::string_view::npos) {
        name.remove_prefix(colons + 2);
    }
    return name.substr(0, name.find('\0'));
}

std::string FbxFile::nameOf(const FbxRecord& object) const {
    return decodeName(rawNameOf(object), path_);
}

} // namespace rv
