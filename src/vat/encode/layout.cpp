#include "vat/encode/layout.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

#include <bit>

namespace rv::encoding {
namespace {

constexpr std::uint64_t usualWidth = 1024;
constexpr std::uint64_t halfUvTexels = 1024;    ///< As many texels as a 16-bit float UV tells apart.
constexpr std::uint64_t maxRowsPerFrame = 1980; ///< The bounds have no code for more.
constexpr std::uint64_t maxRowsOfLoneFrame = 4; ///< Materials hide a vertex whose lookup v is 0.1 or less.

std::uint64_t rowsFor(std::uint64_t pieces, std::uint64_t width) {
    return (pieces + width - 1) / width;
}

/// Finishes a refusal with the most pieces and the most frames that textures of `width` hold.
std::string whatWouldFit(std::uint64_t pieces, std::uint64_t frames, std::uint64_t width,
                         std::uint64_t side) {
    const std::uint64_t mostPieces = std::min(side / frames, maxRowsPerFrame) * width;
    const std::uint64_t rows = rowsFor(pieces, width);
    const std::uint64_t mostFrames = rows <= maxRowsPerFrame ? side / rows : 0;
    std::string text;
    if (mostFrames > 0) {
        text = concat(countText(mostFrames, "frame"), " of ", countText(pieces, "piece"));
    }
    if (mostPieces > 0) {
        text += concat(text.empty() ? "" : ", or ", countText(mostPieces, "piece"), " for ",
                       countText(frames, "frame"));
    }
    return text.empty() ? concat("at most ", side, " frames would fit") : text + " would fit";
}

std::uint64_t chooseWidth(std::uint64_t pieces, std::uint64_t frames, const OutputSettings& settings,
                          const TargetTraits& traits) {
    const std::uint64_t side = traits.maxTextureSide;
    const std::string limit = concat(traits.name, "'s texture limit of ", side, " a side");
    const std::string bake = concat(countText(pieces, "piece"), " over ", countText(frames, "frame"));
    const std::uint64_t width = settings.textureWidth.value_or(usualWidth);
    if (width == 0 || width > side) {
        throw Error(Fault::input,
                    concat("output.texture_width is ", width, "; it must be from 1 to ", limit));
    }
    const std::uint64_t mostRows = std::min(side / frames, maxRowsPerFrame);
    if (mostRows == 0 || rowsFor(pieces, side) > mostRows) {
        throw Error(Fault::input, concat("frames is ", frames, ", and ", bake, " would pass ", limit, "; ",
                                         whatWouldFit(pieces, frames, side, side)));
    }
    if (rowsFor(pieces, width) <= mostRows) {
        return width;
    }
    const std::uint64_t needed = std::bit_ceil(rowsFor(pieces, mostRows));
    if (settings.textureWidth) {
        throw Error(Fault::input,
                    concat("output.texture_width is ", width, ", at which ", bake, " would pass ", limit,
                           " or ", maxRowsPerFrame, " rows a frame; set it to ", needed, ", or else ",
                           whatWouldFit(pieces, frames, width, side)));
    }
    if (traits.importsUvsAsHalf()) {
        throw Error(Fault::input,
                    concat("output.texture_width is not set, and ", bake, " would pass ", limit, " at the ",
                           halfUvTexels, " columns that its half-float UVs can address; set it to ", needed,
                           " and switch on ", traits.fullPrecisionUvsSetting, " for the mesh, or else ",
                           whatWouldFit(pieces, frames, width, side)));
    }
    return needed;
}

} // namespace

Uv Layout::lookupOf(std::size_t piece) const {
    const std::size_t column = piece % width, row = piece / width;
    return {static_cast<float>((static_cast<double>(column) + 0.5) / width),
            static_cast<float>(1 - (static_cast<double>(row) + 0.5) / height())};
}

bool Layout::survivesHalfUvs() const {
    return width <= halfUvTexels && rowsPerFrame <= halfUvTexels;
}

Layout planLayout(std::uint64_t pieces, std::uint64_t frames, const OutputSettings& settings,
                  const TargetTraits& traits) {
    if (pieces == 0) {
        throw Error(Fault::input, "bodies holds nothing to bake; at least one body must be neither static "
                                  "nor left out with \"export\": false");
    }
    if (frames == 0) {
        throw Error(Fault::input, "frames is 0; a bake needs at least 1");
    }
    Layout layout;
    layout.width =
        static_cast<std::uint32_t>(std::min(pieces, chooseWidth(pieces, frames, settings, traits)));
    layout.pieces = static_cast<std::uint32_t>(pieces);
    layout.frames = static_cast<std::uint32_t>(frames);
    layout.rowsPerFrame = static_cast<std::uint32_t>(rowsFor(pieces, layout.width));
    if (frames == 1 && layout.rowsPerFrame > maxRowsOfLoneFrame) {
        throw Error(Fault::input, concat("frames is 1, and VAT materials would hide the last of its ",
                                         layout.rowsPerFrame, " texture rows; bake at least 2 frames"));
    }
    layout.imageWidth = settings.powerOfTwo ? std::bit_ceil(layout.width) : layout.width;
    layout.imageHeight = settings.powerOfTwo ? std::bit_ceil(layout.height()) : layout.height();
    return layout;
}

bool needsFullPrecisionUvs(const Layout& layout, const OutputSettings& settings, const TargetTraits& traits) {
    return traits.importsUvsAsHalf() &&
           (!layout.survivesHalfUvs() || pivotPrecisionOf(settings, traits) == PivotPrecision::maximum);
}

} // namespace rv::encoding
