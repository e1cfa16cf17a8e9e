// The tables of the scene reference, in Markdown: one for the scene's own keys and one for each large part.
#include "scene/keys/keys.hpp"
#include "scene/materials.hpp"
#include "scene/schema.hpp"

namespace rv {
namespace scene {
namespace {

/// The forms that a value may take, with ranges and nested choices spelt out as one list.
void collectForms(const Syntax& syntax, std::vector<const Syntax*>& forms, bool& isRanged) {
    if (syntax.kind == Syntax::Kind::ranged) {
        isRanged = true;
        collectForms(*syntax.parts[0], forms, isRanged);
    } else if (syntax.kind == Syntax::Kind::either) {
        for (const SyntaxPtr& part : syntax.parts) {
            collectForms(*part, forms, isRanged);
        }
    } else {
        forms.push_back(&syntax);
    }
}

/// A million as 1e6, which is easier to take in.
std::string tableNumber(double value) {
    std::string text = numberText(value);
    const std::size_t zeros = text.size() - text.find_last_not_of('0') - 1;
    const std::size_t digits = text.size() - zeros;
    if (value < 1 || zeros < 5) {
        return text;
    }
    return concat(text[0], digits > 1 ? "." : "", text.substr(1, digits - 1), 'e', text.size() - 1);
}

std::string spanText(const Span& span) {
    const std::string from = span.low == -span.high ? "±" : tableNumber(span.low) + " to ";
    return concat(from, tableNumber(span.high), span.unit.empty() ? "" : " ", span.unit);
}

/// The cells for the form of a value and for its limits.
std::string valueCells(const Syntax& syntax) {
    std::vector<const Syntax*> forms;
    bool isRanged = false;
    collectForms(syntax, forms, isRanged);
    std::string text, limits;
    for (const Syntax* form : forms) {
        const bool isVector = form->words.ends_with(", [x, y, z]");
        const std::string words = form->kind == Syntax::Kind::record ? "an object" : form->words;
        text += concat(text.empty() ? "" : "; or ", isVector ? "[x, y, z]" : words);
        if (limits.empty() && form->span.high > form->span.low) {
            limits = spanText(form->span);
        }
    }
    return concat(text, isRanged ? " ↔" : "", " | ", limits);
}

void appendRow(std::string& table, const Key& key, const std::string& path) {
    const std::string fallback = key.fallback.empty() ? "" : concat('`', key.fallback, '`');
    table += concat("| `", path, "` | ", valueCells(*key.syntax), " | ", key.required ? "required" : fallback,
                    " | ", key.help, " |\n");
}

void appendRows(std::string& table, const Syntax& syntax, const std::string& path) {
    for (const Key& key : syntax.keys) {
        if (key.listedElsewhere) {
            continue;
        }
        const std::string own = path.empty() ? key.name : concat(path, '.', key.name);
        appendRow(table, key, own);
        appendRows(table, *key.syntax, own);
    }
    const bool ownsItems = syntax.kind == Syntax::Kind::list && !path.empty();
    const char* step = syntax.kind == Syntax::Kind::map ? ".NAME" : (ownsItems ? "[]" : "");
    for (std::size_t i = 0; i < (syntax.kind == Syntax::Kind::ranged ? 1 : syntax.parts.size()); ++i) {
        appendRows(table, *syntax.parts[i], path + step);
    }
}

std::string tableHeading(std::string_view title) {
    return concat("### ", title, "\n\n| Key | Value | Limits | Default | Meaning |\n|---|---|---|---|---|\n");
}

std::string materialRow(const std::string& name, const Substance& substance) {
    const Surface& surface = substance.surface;
    std::string row = "| " + name;
    for (const double value : {substance.density, surface.friction, surface.restitution,
                               surface.rollingResistance, substance.strength, substance.bendDegrees}) {
        row += " | " + tableNumber(value);
    }
    return row + " |\n";
}

std::string materialTable() {
    std::string table =
        "### Built-in materials\n\n"
        "| Name | Density (kg/m^3) | Friction | Restitution | Rolling resistance | Bond strength (Pa) "
        "| Bends to (degrees) |\n|---|---|---|---|---|---|---|\n" +
        materialRow("none", {});
    for (const NamedSubstance& each : builtInMaterials) {
        table += materialRow(concat('`', each.name, '`'), each.substance);
    }
    return table;
}

} // namespace
} // namespace scene

std::string sceneReference(std::span<const ForceKind> forceKinds) {
    using namespace scene;
    const std::map<std::string, std::string_view> ownTables{{"bodies", "Keys of a body"},
                                                            {"forces", "Keys of a force"},
                                                            {"joints", "Keys of a joint"},
                                                            {"output", "Keys of `output`"},
                                                            {"budget", "Keys of `budget`"}};
    const SyntaxPtr top = sceneType(forceKinds).syntax;
    std::string first = tableHeading("Keys of a scene"), rest;
    for (const Key& key : top->keys) {
        appendRow(first, key, key.name);
        if (const auto own = ownTables.find(key.name); own != ownTables.end()) {
            rest += '\n' + tableHeading(own->second);
            appendRows(rest, *key.syntax, "");
        } else {
            appendRows(first, *key.syntax, key.name);
        }
    }
    return concat(first, rest, '\n', materialTable());
}

} // namespace rv
