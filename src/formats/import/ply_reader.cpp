// Reads PLY: text, or binary of either byte order.
#include "formats/bytes.hpp"
#include "formats/import/classic_material.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

struct PlyType {
    std::string_view name, alias;
    std::size_t bytes;
    double (*load)(const char*, bool bigEndian);
    double white; ///< The value of a colour at full strength.
};

template <typename T>
constexpr PlyType plyType(std::string_view name, std::string_view alias, double white) {
    const auto load = [](const char* bytes, bool bigEndian) {
        std::array<char, sizeof(T)> raw = loadBytes<std::array<char, sizeof(T)>>(bytes);
        return static_cast<double>(std::bit_cast<T>(bigEndian ? reverseBytes(raw) : raw));
    };
    return {name, alias, sizeof(T), load, white};
}

constexpr std::array plyTypes{
    plyType<std::int8_t>("char", "int8", 127),      plyType<std::uint8_t>("uchar", "uint8", 255),
    plyType<std::int16_t>("short", "int16", 32767), plyType<std::uint16_t>("ushort", "uint16", 65535),
    plyType<std::int32_t>("int", "int32", 255),     plyType<std::uint32_t>("uint", "uint32", 255),
    plyType<float>("float", "float32", 1),          plyType<double>("double", "float64", 1)};

struct PlyProperty {
    std::string name;
    const PlyType* type = nullptr;
    const PlyType* countType = nullptr; ///< Set for a list.
    std::vector<double> values;
    std::vector<std::size_t> listEnds; ///< In `values`.

    std::span<const double> list(std::size_t item) const {
        const std::size_t start = item == 0 ? 0 : listEnds[item - 1];
        return std::span(values).subspan(start, listEnds[item] - start);
    }
};

struct PlyElement {
    std::string name;
    std::uint64_t count = 0;
    std::vector<PlyProperty> properties;

    const PlyProperty* find(std::initializer_list<std::string_view> names, bool list = false) const {
        for (const PlyProperty& property : properties) {
            if (std::count(names.begin(), names.end(), property.name) > 0 &&
                (property.countType != nullptr) == list) {
                return &property;
            }
        }
        return nullptr;
    }
};

/// All the elements of a file, as columns of numbers.
class PlyTable {
public:
    PlyTable(std::string_view bytes, const Path& file, FlawLog& flaws)
        : bytes_(bytes), file_(file), cursor_(bytes, file) {
        readHeader(flaws);
        for (PlyElement& element : elements_) {
            for (std::uint64_t item = 0; item < element.count && !element.properties.empty(); ++item) {
                readItem(element);
            }
        }
        const std::string_view rest = isText() ? cursor_.nextWord() : bytes_.substr(at_);
        if (isText() ? parseAnyNumber(rest).has_value() : !isFilePadding(rest)) {
            const Warnings strays = flaws.warnings();
            refuseFile(file, concat("there is more data than the header announces; ",
                                    strays.empty() ? "the file is damaged" : strays[0]));
        }
        if (isText() && !rest.empty()) {
            flaws.note(cursor_.place(), "follows the data, and is skipped with all after it");
        }
    }

    /// The image that the header names, as scanners and MeshLab write it.
    std::string_view textureFile() const { return textureFile_; }

    const PlyElement& element(std::string_view name) const {
        for (const PlyElement& candidate : elements_) {
            if (candidate.name == name) {
                return candidate;
            }
        }
        refuseFile(file_,
                   concat("the file has no ", quote(name), " element; a mesh is needed, not a point cloud"));
    }

private:
    bool isText() const { return format_ == "ascii"; }

    const PlyType* typeNamed(std::string_view name) const {
        for (const PlyType& type : plyTypes) {
            if (lowerCase(name) == type.name || lowerCase(name) == type.alias) {
                return &type;
            }
        }
        cursor_.unexpected(name, "a type such as float or uchar");
    }

    void readProperty() {
        PlyProperty& property = elements_.back().properties.emplace_back();
        std::string_view type = cursor_.word();
        if (lowerCase(type) == "list") {
            property.countType = typeNamed(cursor_.word());
            type = cursor_.word();
        }
        property.type = typeNamed(type);
        property.name = lowerCase(cursor_.word());
    }

    void readHeader(FlawLog& flaws) {
        if (const std::string_view magic = cursor_.nextWord(); lowerCase(magic) != "ply") {
            cursor_.unexpected(magic, "\"ply\"");
        }
        const auto nextKeyword = [this] { return lowerCase(cursor_.nextWord()); };
        for (std::string word = nextKeyword(); word != "end_header"; word = nextKeyword()) {
            if (word == "format") {
                format_ = lowerCase(cursor_.word());
            } else if (word == "element") {
                const std::string_view name = cursor_.word(), count = cursor_.word();
                if (parseInteger(count).value_or(-1) < 0) {
                    cursor_.unexpected(count, "a count");
                }
                elements_.push_back({lowerCase(name), static_cast<std::uint64_t>(*parseInteger(count))});
            } else if (word == "property" && !elements_.empty()) {
                readProperty();
            } else if (word.empty()) {
                cursor_.unexpected(word, "\"end_header\"");
            } else if (word != "comment" && word != "obj_info") {
                flaws.note(concat(cursor_.place(), " (", quote(word), ')'),
                           "does not belong in a PLY header, and is skipped");
            } else if (cursor_.word() == "TextureFile") {
                ++textureFiles_;
                textureFile_ = cursor_.restOfLine();
            }
            cursor_.nextLine();
        }
        if (!isText() && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
            cursor_.unexpected(format_, "the format ascii, binary_little_endian or binary_big_endian");
        }
        if (textureFiles_ > 1) {
            flaws.note("the header", "names several images, which are left out; join them into one");
            textureFile_ = {};
        }
        cursor_.nextLine();
        at_ = cursor_.offset();
    }

    double readValue(const PlyType& type, const PlyElement& element) {
        if (isText()) {
            return cursor_.anyNumber(cursor_.nextWord(), "a value that the header announces");
        }
        if (type.bytes > bytes_.size() - at_) {
            refuseFile(file_, concat("the file ends within its ", element.count, " elements ",
                                     quote(element.name), "; it is cut short"));
        }
        at_ += type.bytes;
        return type.load(&bytes_[at_ - type.bytes], format_ == "binary_big_endian");
    }

    void readItem(PlyElement& element) {
        for (PlyProperty& property : element.properties) {
            const double count = property.countType != nullptr ? readValue(*property.countType, element) : 1;
            if (!(count >= 0 && count <= bytes_.size()) || count != std::floor(count)) {
                refuseFile(file_, concat("a list of ", quote(property.name), " has the length ", count));
            }
            for (auto left = static_cast<std::size_t>(count); left > 0; --left) {
                property.values.push_back(readValue(*property.type, element));
            }
            if (property.countType != nullptr) {
                property.listEnds.push_back(property.values.size());
            }
        }
    }

    std::string_view bytes_;
    const Path& file_;
    TextCursor cursor_;
    std::size_t at_ = 0; ///< In a binary file.
    std::string format_;
    std::string_view textureFile_;
    std::size_t textureFiles_ = 0;
    std::vector<PlyElement> elements_;
};

using PlyColorColumns = std::array<const PlyProperty*, 4>;

PlyColorColumns plyColorColumns(const PlyElement& element) {
    return {element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
            element.find({"blue", "b", "diffuse_blue"}), element.find({"alpha", "a", "diffuse_alpha"})};
}

Color plyColor(const PlyColorColumns& columns, std::size_t item) {
    const auto channel = [item](const PlyProperty* column) {
        return column != nullptr ? static_cast<float>(column->values[item] / column->type->white) : 1;
    };
    return {channel(columns[0]), channel(columns[1]), channel(columns[2]), channel(columns[3])};
}

std::vector<Corner> plyVertices(const PlyElement& vertex, const Path& file, MeshBuilder& mesh) {
    const std::array position{vertex.find({"x"}), vertex.find({"y"}), vertex.find({"z"})};
    const std::array normal{vertex.find({"nx"}), vertex.find({"ny"}), vertex.find({"nz"})};
    const std::array uv{vertex.find({"s", "u", "texture_u", "texture_s"}),
                        vertex.find({"t", "v", "texture_v", "texture_t"})};
    const PlyColorColumns color = plyColorColumns(vertex);
    if (std::count(position.begin(), position.end(), nullptr) > 0) {
        refuseFile(file, "its vertices lack one of the properties x, y and z");
    }
    mesh.hasUvs = uv[0] != nullptr;
    mesh.hasColors = color[0] != nullptr;
    std::vector<Corner> corners(vertex.count);
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        const auto at = [i](const PlyProperty* column) { return column != nullptr ? column->values[i] : 0; };
        corners[i] = {.position = {at(position[0]), at(position[1]), at(position[2])},
                      .point = i,
                      .normal = Vec3{at(normal[0]), at(normal[1]), at(normal[2])}.as<float>(),
                      .uv = {static_cast<float>(at(uv[0])), static_cast<float>(at(uv[1]))},
                      .color = plyColor(color, i)};
    }
    return corners;
}

void addPlyFaces(const PlyElement& face, std::span<const Corner> vertices, ModelReading& reading,
                 MeshBuilder& mesh) {
    const Path& file = reading.model.path;
    const PlyProperty* const indices = face.find({"vertex_indices", "vertex_index"}, true);
    const PlyProperty* const uvs = face.find({"texcoord"}, true);
    const PlyColorColumns color = plyColorColumns(face);
    if (indices == nullptr) {
        refuseFile(file, "its faces lack the list vertex_indices");
    }
    mesh.hasUvs |= uvs != nullptr;
    mesh.hasColors |= color[0] != nullptr;
    std::vector<Corner> corners;
    for (std::size_t i = 0; i < face.count; ++i) {
        corners.clear();
        const std::span<const double> faceUvs = uvs != nullptr ? uvs->list(i) : std::span<const double>();
        for (const double index : indices->list(i)) {
            if (!(index >= 0 && index < vertices.size()) || index != std::floor(index)) {
                refuseFile(file, concat("face ", i, " uses vertex ", exactText(index), ", but there are ",
                                        vertices.size()));
            }
            Corner& corner = corners.emplace_back(vertices[static_cast<std::size_t>(index)]);
            if (const std::size_t end = 2 * corners.size(); end <= faceUvs.size()) {
                corner.uv = {static_cast<float>(faceUvs[end - 2]), static_cast<float>(faceUvs[end - 1])};
            }
            if (color[0] != nullptr) {
                corner.color = plyColor(color, i);
            }
        }
        if (corners.size() < 3) {
            reading.flaws.note(concat("face ", i), "has fewer than three corners, and is skipped");
        } else {
            mesh.addPolygon(corners);
        }
    }
}

void usePlyTexture(std::string_view path, ModelReading& reading, MeshBuilder& mesh) {
    ClassicMaterial material;
    material.shading.map(MapRole::baseColor).image =
        reading.linkedImage({decodeName(path, reading.model.path)}, folderOf(reading.model.path));
    if (material.shading.map(MapRole::baseColor)) {
        mesh.useMaterial(material.translate(reading));
    }
}

} // namespace

void readPly(std::string contents, ModelReading& reading) {
    constexpr std::size_t longestHeader = 1 << 16;
    const Path& file = reading.model.path;
    const std::string start = lowerCase(std::string_view(contents).substr(0, longestHeader));
    if (std::min(start.find("binary_little_endian"), start.find("binary_big_endian")) >=
        start.find("end_header")) {
        contents = reading.text(std::move(contents));
    }
    const PlyTable table(contents, file, reading.flaws);
    ImportBudget budget(file);
    MeshBuilder mesh(budget, "");
    if (reading.wantsImages && !table.textureFile().empty()) {
        usePlyTexture(table.textureFile(), reading, mesh);
    }
    const PlyElement& faces = table.element("face");
    addPlyFaces(faces, plyVertices(table.element("vertex"), file, mesh), reading, mesh);
    addPlainNode(reading, "", mesh);
}

} // namespace rv
