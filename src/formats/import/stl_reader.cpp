// Reads STL, binary or text. Its facet normals are often wrong and say nothing new, so they are not kept.
#include "formats/bytes.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

constexpr std::size_t stlHeaderBytes = 84, stlFacetBytes = 50;

std::uint64_t claimedStlFacets(std::string_view bytes) {
    return bytes.size() < stlHeaderBytes ? 0 : loadBytes<std::uint32_t>(&bytes[stlHeaderBytes - 4]);
}

void readBinaryStl(std::string_view bytes, ModelReading& reading) {
    const ModelFile& model = reading.model;
    const std::uint64_t facets = claimedStlFacets(bytes), needed = stlHeaderBytes + facets * stlFacetBytes;
    // Padding and a few stray bytes at the end are common; a whole facet more means that the count is wrong.
    if (bytes.size() < needed ||
        (bytes.size() >= needed + stlFacetBytes && !isFilePadding(bytes.substr(needed)))) {
        refuseFile(model.path, concat("a binary STL of ", countText(facets, "triangle"), " takes ", needed,
                                      " bytes, but this has ", bytes.size(), "; it is damaged or cut short"));
    }
    ImportBudget budget(model.path);
    ImportBudget(model.path).spendTriangles(facets);
    MeshBuilder mesh(budget, "");
    for (std::size_t facet = 0; facet < facets; ++facet) {
        const auto vectors = loadBytes<std::array<Vec3f, 4>>(&bytes[stlHeaderBytes + facet * stlFacetBytes]);
        mesh.addPolygon(std::array{Corner{vectors[1].as<double>()}, Corner{vectors[2].as<double>()},
                                   Corner{vectors[3].as<double>()}});
    }
    addPlainNode(reading, "", mesh);
}

void expectStlWord(TextCursor& cursor, std::string_view found, std::string_view wanted) {
    if (lowerCase(found) != wanted) {
        cursor.unexpected(found, quote(wanted));
    }
}

void readStlFacet(TextCursor& cursor, MeshBuilder& mesh) {
    std::string_view word = cursor.nextWord();
    if (lowerCase(word) == "normal") {
        for (int skipped = 0; skipped < 4 && lowerCase(word) != "outer"; ++skipped) {
            word = cursor.nextWord();
        }
    }
    expectStlWord(cursor, word, "outer");
    expectStlWord(cursor, cursor.nextWord(), "loop");
    std::vector<Corner> corners;
    for (word = cursor.nextWord(); corners.size() < 3 || lowerCase(word) == "vertex";
         word = cursor.nextWord()) {
        expectStlWord(cursor, word, "vertex");
        Vec3& position = corners.emplace_back().position;
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = cursor.number(cursor.nextWord(), "a coordinate");
        }
    }
    expectStlWord(cursor, word, "endloop");
    expectStlWord(cursor, cursor.nextWord(), "endfacet");
    mesh.addPolygon(corners);
}

/// The first word of the next line that belongs to the format. Programs add others, for colours say.
std::string_view nextStlStatement(TextCursor& cursor, FlawLog& flaws) {
    for (std::string_view word = cursor.nextWord();; word = cursor.nextWord()) {
        const std::string lower = lowerCase(word);
        const auto has = [&lower](const char* part) { return lower.find(part) != std::string::npos; };
        if (word.empty() || has("solid") || has("facet") || has("outer") || has("loop") || has("vertex")) {
            return word;
        }
        flaws.note(concat(cursor.place(), " (", quote(word), ')'), "is no STL statement, and is skipped");
        cursor.restOfLine();
    }
}

/// Each solid is a node.
void readTextStl(std::string_view text, ModelReading& reading) {
    ImportBudget budget(reading.model.path);
    TextCursor cursor(text, reading.model.path);
    const auto next = [&] { return nextStlStatement(cursor, reading.flaws); };
    for (std::string_view word = next(); !word.empty(); word = next()) {
        expectStlWord(cursor, word, "solid");
        const std::string_view name = cursor.restOfLine();
        MeshBuilder mesh(budget, name);
        for (word = next(); lowerCase(word) == "facet"; word = next()) {
            readStlFacet(cursor, mesh);
        }
        expectStlWord(cursor, word, "endsolid");
        cursor.restOfLine();
        addPlainNode(reading, name, mesh);
    }
}

/// A binary file may start with "solid" too, so this looks for what follows that in text.
bool isTextStl(std::string_view bytes) {
    if (bytes.size() == stlHeaderBytes + claimedStlFacets(bytes) * stlFacetBytes) {
        return false;
    }
    std::string start = lowerCase(bytes.substr(0, 2048));
    const bool hasZeros = std::erase(start, '\0') > 0; // As UTF-16 has.
    const auto has = [&start](const char* word) { return start.find(word) != std::string::npos; };
    return has("solid") && (!hasZeros || has("vertex") || has("endsolid"));
}

} // namespace

void readStl(std::string contents, ModelReading& reading) {
    if (isTextStl(contents)) {
        readTextStl(reading.text(std::move(contents)), reading);
    } else {
        readBinaryStl(contents, reading);
    }
}

} // namespace rv
