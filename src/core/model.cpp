#include "core/model.hpp"

#include "core/text.hpp"

namespace rv {

void renumberPieces(Model& model, std::uint32_t first, std::int64_t shift) {
    const auto renumber = [first, shift](std::uint32_t& piece) {
        if (piece >= first && piece != Joint::world) {
            piece = static_cast<std::uint32_t>(piece + shift);
        }
    };
    const auto renumberEnds = [&renumber](auto& links) {
        for (auto& link : links) {
            renumber(link.a);
            renumber(link.b);
        }
    };
    renumberEnds(model.bonds);
    renumberEnds(model.joints);
    for (DebrisPool& pool : model.debris) {
        renumberEnds(pool.faces);
        for (std::uint32_t& source : pool.sources) {
            renumber(source);
        }
    }
}

std::string describePiece(const Model& model, std::size_t piece) {
    const Piece& item = model.pieces[piece];
    const std::string number = piece < model.bakedCount ? concat("piece ", piece, ' ') : "";
    const std::string label = number + (item.name.empty() ? "" : quote(item.name) + ' ');
    return concat(label, label.empty() ? "" : "of ", "bodies[", item.body, ']');
}

} // namespace rv
