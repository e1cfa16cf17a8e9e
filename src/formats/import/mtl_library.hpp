// The materials of an OBJ, from the MTL files that it names.
#pragma once

#include "formats/import/classic_material.hpp"

#include <set>

namespace rv {

class TextCursor;

class MtlLibrary {
public:
    explicit MtlLibrary(ModelReading& reading) : reading_(reading) {}

    /// Reads the files of an `mtllib` statement. A missing one is a flaw.
    void addFiles(std::string_view names);

    /// White if no file defines it. Its images are read now, so those of unused materials never are.
    const Material& material(const std::string& name);

private:
    struct MapStatement {
        std::string keyword, arguments;
    };
    struct Definition {
        ClassicMaterial material;
        Path folder;
        std::vector<MapStatement> maps;
        std::optional<float> dissolve, transparency, shininess, roughness, metallic;
        float ambient = 0, specular = 0, illumination = 2;
        bool isFromBlender = false;
    };

    void readFile(const Path& file);
    static void readStatement(const std::string& keyword, TextCursor& cursor, Definition& definition);
    void addMap(const MapStatement& statement, Definition& definition);
    Material finish(Definition definition);

    ModelReading& reading_;
    std::set<Path> files_;
    std::map<std::string, Definition> definitions_;
    std::map<std::string, Material> finished_;
};

} // namespace rv
