// Reads Wavefront OBJ.
#include "core/limits.hpp"
#include "formats/import/mtl_library.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

#include <set>

namespace rv {
namespace {

/// Statements that do not change the polygons.
const std::set<std::string_view> harmlessObjKeywords{
    "s",     "l",    "p",      "vp",     "mg",       "lod",      "bevel",      "cstype",   "deg",   "curv",
    "curv2", "trim", "hole",   "scrv",   "sp",       "con",      "bmat",       "step",     "ctech", "stech",
    "end",   "parm", "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

/// A vertex or face with a damaged keyword cannot be skipped as a stray line can: later numbers would shift.
bool looksLikeObjGeometry(std::string_view keyword) {
    std::string letters = lowerCase(keyword);
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    return letters == "v" || letters == "vt" || letters == "vn" || letters == "f" ||
           parseAnyNumber(keyword.substr(0, keyword.find('/'))) || keyword.find('\0') != std::string::npos;
}

class ObjReader {
public:
    ObjReader(std::string_view text, ModelReading& reading)
        : text_(text), reading_(reading), budget_(reading.model.path), library_(reading) {}

    /// Two passes, because a face may come before its vertices or its material library.
    void read() {
        forEachStatement(&ObjReader::readDefinition);
        nodeKeyword_ = objects_ > 1 || (objects_ == 1 && groups_ <= 1) ? "o" : "g";
        nodes_.emplace_back("", MeshBuilder(budget_, ""));
        forEachStatement(&ObjReader::readElement);
        for (auto& [name, mesh] : nodes_) {
            addPlainNode(reading_, name, mesh);
        }
    }

private:
    void forEachStatement(void (ObjReader::*handle)(std::string_view, TextCursor&)) {
        TextCursor cursor(text_, reading_.model.path);
        do {
            if (const std::string_view keyword = cursor.word(); !keyword.empty()) {
                (this->*handle)(keyword, cursor);
            }
            while (!cursor.word().empty()) { // A statement that was passed over may go on in the next line.
            }
        } while (cursor.nextLine());
    }

    /// What is missing or no number reads as NaN, which the mesh's builder mends.
    static float readAttribute(std::string_view word) {
        return static_cast<float>(parseAnyNumber(word).value_or(std::numeric_limits<double>::quiet_NaN()));
    }

    void readPoint(TextCursor& cursor) {
        Vec3& position = positions_.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = cursor.word();
            position[axis] = cursor.anyNumber(word, "a coordinate");
            if (!std::isfinite(position[axis])) {
                unusablePoints_.try_emplace(positions_.size() - 1, cursor, word);
            }
        }
        std::array<float, 4> extra{1, 1, 1, 1};
        std::size_t count = 0;
        for (std::string_view word = cursor.word(); !word.empty(); word = cursor.word()) {
            if (count == extra.size()) {
                cursor.unexpected(word, "the end of the vertex");
            }
            extra[count++] = static_cast<float>(cursor.anyNumber(word, "a vertex colour"));
        }
        if (count >= 3) { // One extra number is a weight, which only curves use.
            colors_.resize(positions_.size());
            colors_.back() = {extra[0], extra[1], extra[2], extra[3]};
        }
    }

    void readDefinition(std::string_view keyword, TextCursor& cursor) {
        if (keyword == "v") {
            readPoint(cursor);
        } else if (keyword == "vn") {
            normals_.push_back(
                {readAttribute(cursor.word()), readAttribute(cursor.word()), readAttribute(cursor.word())});
        } else if (keyword == "vt") {
            const std::string_view u = cursor.word(), v = cursor.word();
            uvs_.push_back({readAttribute(u), v.empty() ? 0 : readAttribute(v)});
        } else if (keyword == "o" || keyword == "g") {
            ++(keyword == "o" ? objects_ : groups_);
        } else if (keyword == "mtllib") {
            library_.addFiles(cursor.restOfLine());
        } else if (keyword == "surf") {
            reading_.flaws.note(
                cursor.place(),
                "is a curved surface, and is left out; convert it to polygons before exporting");
        } else if (keyword != "f" && keyword != "usemtl" && !harmlessObjKeywords.contains(keyword)) {
            if (looksLikeObjGeometry(keyword)) {
                cursor.unexpected(keyword, "an OBJ statement such as v or f; the file may be damaged");
            }
            reading_.flaws.note(concat(cursor.place(), " (", quote(keyword), ')'),
                                "is no OBJ statement, and is skipped");
        }
    }

    void readElement(std::string_view keyword, TextCursor& cursor) {
        if (keyword == "f") {
            readFace(cursor);
        } else if (keyword == "v" || keyword == "vt" || keyword == "vn") {
            ++defined_[keyword == "v" ? 0 : (keyword == "vt" ? 1 : 2)];
        } else if (keyword == "usemtl") {
            material_ = &library_.material(std::string(cursor.restOfLine()));
        } else if (keyword == nodeKeyword_) {
            // A group can be taken up again; objects that share a name stay apart.
            const std::string_view name = cursor.restOfLine();
            node_ =
                keyword == "o" ? nodes_.size() : groupNodes_.try_emplace(name, nodes_.size()).first->second;
            if (node_ > limits::pieces) {
                cursor.refuse(concat("there are more objects or groups than the limit of ", limits::pieces));
            }
            if (node_ == nodes_.size()) {
                nodes_.emplace_back(name, MeshBuilder(budget_, name));
            }
        }
    }

    /// `kind` is 0, 1 or 2 for a position, a UV or a normal. A negative index counts back from the latest.
    std::optional<std::size_t> resolve(std::string_view text, int kind) const {
        const std::size_t count = std::array{positions_.size(), uvs_.size(), normals_.size()}[kind];
        const std::int64_t number = parseInteger(text).value_or(0);
        const std::int64_t index = number < 0 ? defined_[kind] + number : number - 1;
        return index >= 0 && index < static_cast<std::int64_t>(count) ? std::optional<std::size_t>(index)
                                                                      : std::nullopt;
    }

    Corner readCorner(const std::array<std::string_view, 3>& fields, const TextCursor& cursor,
                      MeshBuilder& mesh) {
        const std::optional<std::size_t> point = resolve(fields[0], 0), uv = resolve(fields[1], 1),
                                         normal = resolve(fields[2], 2);
        if (!point) {
            cursor.unexpected(fields[0],
                              concat("the number of one of the file's ", positions_.size(), " vertices"));
        }
        if (const auto unusable = unusablePoints_.find(*point); unusable != unusablePoints_.end()) {
            const auto& [definition, word] = unusable->second;
            definition.unexpected(word, "a coordinate (a finite number, such as -1.5)");
        }
        if ((!uv && !fields[1].empty()) || (!normal && !fields[2].empty())) {
            reading_.flaws.note(cursor.place(),
                                "names a UV or a normal that the file lacks, and goes without");
        }
        mesh.hasUvs |= uv.has_value();
        return {.position = positions_[*point],
                .point = static_cast<std::uint32_t>(*point),
                .normal = normal ? normals_[*normal] : Vec3f{},
                .uv = uv ? uvs_[*uv] : Uv{},
                .color = *point < colors_.size() ? colors_[*point] : Color{}};
    }

    void readFace(TextCursor& cursor) {
        MeshBuilder& mesh = nodes_[node_].second;
        corners_.clear();
        std::pair<bool, bool> form;
        for (std::string_view word = cursor.word(); !word.empty(); word = cursor.word()) {
            std::array<std::string_view, 3> fields;
            std::string_view rest = word;
            for (std::string_view& field : fields) {
                field = rest.substr(0, rest.find('/'));
                rest.remove_prefix(std::min(rest.size(), field.size() + 1));
            }
            // Where the file ends, an odd corner or a short face shows that it was cut.
            const std::pair present{!fields[1].empty(), !fields[2].empty()};
            if (!rest.empty() || (!corners_.empty() && present != form && cursor.atEnd())) {
                cursor.unexpected(word, "a corner written like the others of its face");
            }
            form = present;
            corners_.push_back(readCorner(fields, cursor, mesh));
        }
        if (corners_.size() < 3 && cursor.atEnd()) {
            cursor.unexpected("", "at least three corners for a face");
        }
        if (corners_.size() < 3) {
            reading_.flaws.note(cursor.place(), "is a face of fewer than three corners, and is skipped");
            return;
        }
        mesh.hasColors = !colors_.empty();
        mesh.useMaterial(material_ != nullptr ? *material_ : library_.material(""));
        mesh.addPolygon(corners_);
    }

    std::string_view text_;
    ModelReading& reading_;
    ImportBudget budget_;
    MtlLibrary library_;

    std::vector<Vec3> positions_;
    std::vector<Color> colors_;
    std::vector<Uv> uvs_;
    std::vector<Vec3f> normals_;
    /// Those that are not finite, with where that stands. They do no harm unless a face uses them.
    std::map<std::size_t, std::pair<TextCursor, std::string_view>> unusablePoints_;
    std::size_t objects_ = 0, groups_ = 0;

    std::string_view nodeKeyword_;
    std::vector<std::pair<std::string_view, MeshBuilder>> nodes_;
    std::map<std::string_view, std::size_t> groupNodes_;
    std::size_t node_ = 0;
    const Material* material_ = nullptr;
    std::array<std::int64_t, 3> defined_{}; ///< Positions, UVs and normals above the current line.
    std::vector<Corner> corners_;
};

} // namespace

void readObj(std::string contents, ModelReading& reading) {
    ObjReader(reading.text(std::move(contents)), reading).read();
}

} // namespace rv
