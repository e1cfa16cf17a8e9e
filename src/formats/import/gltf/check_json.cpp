// Checks a glTF's JSON against the part of the schema that a bake reads, and copies only that part.
#include "core/limits.hpp"
#include "formats/import/gltf/document.hpp"
#include "formats/import/gltf/schema.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

class GltfChecker {
public:
    GltfChecker(const GltfJson& root, const Path& file, FlawLog& flaws)
        : root_(root), file_(file), flaws_(flaws) {}

    std::map<std::size_t, std::string> damagedClips;

    /// `isSpare` says that the value lies within something dispensable.
    GltfJson copy(const GltfJson& value, const GltfRule& rule, bool isSpare) {
        using Kind = GltfRule::Kind;
        const auto isNumber = [](const GltfJson& item) { return item.is_number(); };
        switch (rule.kind) {
        case Kind::whole:
        case Kind::index:
            return copyWhole(value, rule);
        case Kind::number:
            require(value.is_number(), value, "a number");
            return value;
        case Kind::numbers:
            require(value.is_array() && (rule.length == 0 || value.size() == rule.length) &&
                        std::all_of(value.begin(), value.end(), isNumber),
                    value, "a list of numbers of the right length");
            return value;
        case Kind::text:
            require(value.is_string(), value, "text");
            return value;
        case Kind::flag:
            require(value.is_boolean(), value, "true or false");
            return value;
        case Kind::object:
            return copyObject(value, rule, isSpare);
        default:
            return rule.kind == Kind::list ? copyList(value, rule, isSpare) : copyDictionary(value, rule);
        }
    }

private:
    void require(bool holds, const GltfJson& value, std::string_view wanted) const {
        if (holds) {
            return;
        }
        std::string place;
        for (const std::string& step : path_) {
            place += concat(place.empty() ? "" : ".", step);
        }
        refuseFile(file_, concat(place.empty() ? "the document" : place, " is ",
                                 value.is_null() ? "missing"
                                                 : (value.is_number() ? value.dump()
                                                                      : concat("a JSON ", value.type_name())),
                                 "; it must be ", wanted));
    }

    GltfJson copyWhole(const GltfJson& value, const GltfRule& rule) const {
        const double number = value.is_number() ? value.get<double>() : -1;
        require(number >= 0 && number < 0x1p32 && number == std::floor(number), value,
                "a whole number from 0 to 2^32");
        if (rule.kind == GltfRule::Kind::index) {
            const auto target = root_.find(rule.target);
            const std::size_t size = target != root_.end() && target->is_array() ? target->size() : 0;
            if (number >= size) {
                require(false, value, concat("the index of one of the ", size, ' ', rule.target));
            }
        }
        return static_cast<std::uint64_t>(number);
    }

    /// Copies the value at one more step of the path. Null if it is wrong and `forgive` takes the problem.
    template <typename Forgive>
    GltfJson copyAt(std::string step, const GltfJson& value, const GltfRule& rule, bool isSpare,
                    Forgive forgive) {
        const std::size_t depth = path_.size();
        path_.push_back(std::move(step));
        GltfJson result;
        try {
            require(!value.is_null() || !rule.required, value, "given");
            result = copy(value, rule, isSpare);
        } catch (const Error& error) {
            if (!forgive(problemOf(error, file_))) {
                throw;
            }
        }
        path_.resize(depth);
        return result;
    }

    GltfJson copyAt(std::string step, const GltfJson& value, const GltfRule& rule, bool isSpare) {
        isSpare |= rule.dispensable;
        return copyAt(std::move(step), value, rule, isSpare, [&](const std::string& problem) {
            const bool forgiven = isSpare && !rule.required;
            if (forgiven) {
                flaws_.note(concat("a value (", problem, ')'), "is wrong, and is passed over");
            }
            return forgiven;
        });
    }

    GltfJson copyObject(const GltfJson& value, const GltfRule& rule, bool isSpare) {
        static const GltfJson absent;
        require(value.is_object(), value, "an object");
        GltfJson result = GltfJson::object();
        for (const GltfRule& member : rule.members) {
            const GltfJson& source = value.contains(member.key) ? value[member.key] : absent;
            if (source.is_null() && !member.required) {
                continue;
            }
            if (GltfJson kept = copyAt(member.key, source, member, isSpare); !kept.is_null()) {
                result[member.key] = std::move(kept);
            }
        }
        return result;
    }

    /// An item that is left out leaves an empty object, so that the others keep their indices.
    GltfJson copyList(const GltfJson& value, const GltfRule& rule, bool isSpare) {
        require(value.is_array(), value, "a list");
        const bool holdsClips = std::string_view(rule.key) == "animations";
        GltfJson result = GltfJson::array();
        for (std::size_t i = 0; i < value.size(); ++i) {
            const auto setAside = [this, i](const std::string& problem) {
                return damagedClips.emplace(i, problem).second;
            };
            GltfJson kept = holdsClips ? copyAt(concat(i), value[i], rule.members[0], false, setAside)
                                       : copyAt(concat(i), value[i], rule.members[0], isSpare);
            if (kept.is_null()) {
                kept = GltfJson::object();
                if (value[i].contains("name") && value[i]["name"].is_string()) {
                    kept["name"] = value[i]["name"];
                }
            }
            result.push_back(std::move(kept));
        }
        return result;
    }

    GltfJson copyDictionary(const GltfJson& value, const GltfRule& rule) {
        require(value.is_object(), value, "an object");
        GltfJson result = GltfJson::object();
        for (const auto& item : value.items()) {
            const GltfRule& itemRule = rule.members[item.key() == rule.members[0].key ? 0 : 1];
            if (GltfJson kept = copyAt(quote(item.key()), item.value(), itemRule, false); !kept.is_null()) {
                result[item.key()] = std::move(kept);
            }
        }
        return result;
    }

    const GltfJson& root_;
    const Path& file_;
    FlawLog& flaws_;
    std::vector<std::string> path_;
};

/// Extensions that change only the look, or that the accessors handle, can be ignored safely.
void checkGltfExtensions(const GltfJson& root, const Path& file) {
    const auto refuse = [&file](const std::string& name) {
        refuseFile(
            file,
            concat(
                "the file needs the extension ", quote(name),
                ", which cannot be read; export it again without that (no compression or GPU instancing)"));
    };
    const auto namesIn = [&root](const char* key) {
        std::vector<std::string> names;
        for (const GltfJson& item : root.value(key, GltfJson::array())) {
            names.push_back(item.is_string() ? item.get<std::string>() : "");
        }
        return names;
    };
    constexpr std::array harmless{"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                  "MSFT_texture_",  "KHR_lights_",  "KHR_mesh_quantization"};
    for (const std::string& name : namesIn("extensionsRequired")) {
        if (std::none_of(harmless.begin(), harmless.end(),
                         [&name](const char* start) { return name.starts_with(start); })) {
            refuse(name);
        }
    }
    for (const std::string& name : namesIn("extensionsUsed")) {
        // Though optional, these hold geometry or motion that would go missing.
        if (name == "EXT_mesh_gpu_instancing" || name == "KHR_animation_pointer") {
            refuse(name);
        }
    }
}

/// Before it is parsed, since each value takes memory however short it is.
void checkGltfGrowth(std::string_view json, const Path& file) {
    std::int64_t depth = 0;
    std::uint64_t commas = 0;
    bool inString = false;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char letter = json[at];
        if (inString || letter == '"') {
            at += letter == '\\' ? 1 : 0;
            inString ^= letter == '"';
        } else if (letter == ',' && ++commas > limits::jsonValues) {
            refuseFile(file, concat("its JSON has more values than the limit of ", limits::jsonValues));
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') &&
                   ++depth > static_cast<std::int64_t>(limits::jsonDepth)) {
            refuseFile(file, concat("its JSON is nested deeper than the limit of ", limits::jsonDepth));
        }
    }
}

/// Python's writer puts NaN and Infinity, which JSON lacks, where the bounds of such data go. They become
/// null.
std::string withoutNonFiniteWords(std::string_view json) {
    std::string result;
    bool inString = false;
    for (std::size_t at = 0; at < json.size();) {
        std::size_t word = 0;
        for (const std::string_view spelling : {"NaN", "Infinity", "-Infinity"}) {
            word = !inString && json.substr(at).starts_with(spelling) ? spelling.size() : word;
        }
        const std::size_t step = word > 0 ? word : (inString && json[at] == '\\' ? 2 : 1);
        inString ^= json[at] == '"';
        result += word > 0 ? "null" : json.substr(at, step);
        at += step;
    }
    return result;
}

} // namespace

CheckedGltf checkGltfJson(std::string json, const Path& file, FlawLog& flaws) {
    if (json.size() > limits::jsonBytes) {
        refuseFile(file, concat("its JSON is larger than the limit of ", bytesText(limits::jsonBytes),
                                "; use a GLB"));
    }
    checkGltfGrowth(json, file);
    json.erase(json.find_last_not_of(filePadding) + 1);
    if (json.find("NaN") != std::string::npos || json.find("Infinity") != std::string::npos) {
        json = withoutNonFiniteWords(json);
    }
    GltfJson root;
    try {
        root = GltfJson::parse(json);
    } catch (const GltfJson::exception& failure) {
        const std::string_view what = failure.what();
        const std::size_t start = what.find("] ") + 2;
        refuseFile(file, concat("this is not a glTF, or it is damaged: ",
                                what.substr(start, what.find("; last read") - start)));
    }
    if (root.is_object()) {
        checkGltfExtensions(root, file);
    }
    GltfChecker checker(root, file, flaws);
    GltfJson kept = checker.copy(root, gltfSchema(), false);
    if (const std::string version = kept["asset"]["version"]; !version.starts_with("2")) {
        refuseFile(file, concat("this is glTF ", quote(version), "; version 2 is needed"));
    }
    CheckedGltf checked{.damagedClips = std::move(checker.damagedClips)};
    for (const char* list : {"materials", "textures", "images", "samplers"}) {
        checked.looks[list] = std::move(kept[list]);
        kept.erase(list);
    }
    for (const GltfJson& buffer : kept["buffers"]) {
        checked.buffers.push_back({buffer.value("uri", ""), buffer["byteLength"].get<std::uint64_t>()});
    }
    kept.erase("buffers");
    checked.json = kept.dump();
    return checked;
}

} // namespace rv
