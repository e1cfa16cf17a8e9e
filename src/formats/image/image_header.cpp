#include "formats/image/image_header.hpp"

#include "formats/bytes.hpp"

namespace rv {
namespace {

using namespace std::string_view_literals;

/// Past the end it reads 0, which no header takes for sound.
template <typename T>
T headerField(std::string_view bytes, std::size_t at) {
    return at + sizeof(T) <= bytes.size() ? loadBytes<T>(&bytes[at]) : T{};
}

std::optional<ImageHeader> pngHeader(std::string_view bytes) {
    constexpr std::size_t firstChunk = 8, chunkFraming = 12;
    constexpr unsigned colourBit = 2, alphaBit = 4;
    const auto colourType = headerField<std::uint8_t>(bytes, 25);
    ImageHeader header{ImageKind::png, (colourType & alphaBit) != 0, (colourType & colourBit) == 0};
    bool hasPixels = false;
    for (std::uint64_t at = firstChunk; at + chunkFraming <= bytes.size();
         at += chunkFraming + reverseBytes(headerField<std::uint32_t>(bytes, at))) {
        const std::string_view type = bytes.substr(at + 4, 4);
        if ((at == firstChunk) != (type == "IHDR")) {
            break;
        }
        if (type == "IEND" && hasPixels) {
            return header;
        }
        header.hasAlpha |= type == "tRNS";
        hasPixels |= type == "IDAT";
    }
    return std::nullopt;
}

std::optional<ImageHeader> jpegHeader(std::string_view bytes) {
    constexpr unsigned mark = 0xFF, startOfScan = 0xDA;
    std::optional<ImageHeader> header;
    for (std::size_t at = 2; headerField<std::uint8_t>(bytes, at) == mark;) {
        const unsigned marker = headerField<std::uint8_t>(bytes, at + 1);
        if (marker == startOfScan) {
            return bytes.find("\xFF\xD9", at) != std::string_view::npos ? header : std::nullopt;
        }
        // The markers from C0 to CF start a frame, but for three that hold tables.
        if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            header = {ImageKind::jpeg, false, headerField<std::uint8_t>(bytes, at + 9) == 1};
        }
        at += marker == mark ? 1 : 2 + reverseBytes(headerField<std::uint16_t>(bytes, at + 2));
    }
    return std::nullopt;
}

std::optional<ImageHeader> webpHeader(std::string_view bytes) {
    if (bytes.substr(8, 7) != "WEBPVP8" || headerField<std::uint32_t>(bytes, 4) > bytes.size() - 8) {
        return std::nullopt;
    }
    const char form = headerField<char>(bytes, 15);
    const bool hasAlpha =
        form != ' ' && (headerField<std::uint8_t>(bytes, form == 'X' ? 20 : 24) & 0x10) != 0;
    return ImageHeader{ImageKind::webp, hasAlpha};
}

std::optional<ImageHeader> bmpHeader(std::string_view bytes) {
    const auto infoBytes = headerField<std::uint32_t>(bytes, 14);
    const bool sound = infoBytes >= 12 && infoBytes <= 124 &&
                       headerField<std::uint32_t>(bytes, 2) <= bytes.size() &&
                       headerField<std::uint32_t>(bytes, 10) < bytes.size();
    return sound ? std::optional(ImageHeader{ImageKind::bmp}) : std::nullopt;
}

std::optional<ImageHeader> tgaHeader(std::string_view bytes) {
    constexpr unsigned packedBit = 8, grey = 3, headerBytes = 18;
    const unsigned type = headerField<std::uint8_t>(bytes, 2), bits = headerField<std::uint8_t>(bytes, 16);
    const unsigned colours = type & ~packedBit;
    const std::uint64_t pixels =
        std::uint64_t{headerField<std::uint16_t>(bytes, 12)} * headerField<std::uint16_t>(bytes, 14);
    const bool sound = headerField<std::uint8_t>(bytes, 1) <= 1 && colours >= 1 && colours <= grey &&
                       pixels > 0 && (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32) &&
                       ((type & packedBit) != 0 || headerBytes + pixels * ((bits + 7) / 8) <= bytes.size());
    return sound ? std::optional(ImageHeader{ImageKind::tga, bits == 32, colours == grey}) : std::nullopt;
}

} // namespace

std::optional<ImageHeader> readImageHeader(std::string_view bytes, bool isNamedTga) {
    constexpr std::size_t shortestImage = 19;
    if (bytes.size() < shortestImage) {
        return std::nullopt;
    }
    for (const auto& [signature, read] : {std::pair{"\x89PNG\r\n\x1A\n"sv, &pngHeader},
                                          {"\xFF\xD8\xFF"sv, &jpegHeader},
                                          {"RIFF"sv, &webpHeader},
                                          {"BM"sv, &bmpHeader}}) {
        if (bytes.starts_with(signature)) {
            return read(bytes);
        }
    }
    for (const auto& [signature, kind] : {std::pair{"\xABKTX 20\xBB\r\n\x1A\n"sv, ImageKind::ktx2},
                                          {"DDS \x7C\0\0\0"sv, ImageKind::dds},
                                          {"II*\0"sv, ImageKind::tiff},
                                          {"MM\0*"sv, ImageKind::tiff},
                                          {"GIF87a"sv, ImageKind::gif},
                                          {"GIF89a"sv, ImageKind::gif},
                                          {"8BPS\0\1"sv, ImageKind::psd},
                                          {"v/1\1\2"sv, ImageKind::exr},
                                          {"#?RADIANCE\n"sv, ImageKind::hdr},
                                          {"#?RGBE\n"sv, ImageKind::hdr}}) {
        if (bytes.starts_with(signature)) {
            return ImageHeader{kind};
        }
    }
    return isNamedTga ? tgaHeader(bytes) : std::nullopt;
}

} // namespace rv
