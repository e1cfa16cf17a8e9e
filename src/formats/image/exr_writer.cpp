// Writes scanline OpenEXR files.
//
// The OpenEXR library compresses every chunk or none. The format also lets a ZIP file hold raw chunks, which
// is what makes `auto` cheap, so the few bytes of framing are written here. The tests read them with the
// library.
#include "formats/bytes.hpp"
#include "formats/image/codecs.hpp"
#include "formats/image/strips.hpp"

#include <half.h>
#include <libdeflate.h>
#include <new>

namespace rv {
namespace {

constexpr std::uint32_t zipChunkRows = 16;

std::size_t exrRowBytes(const ImageFormat& format) {
    return std::size_t{format.width} * 4 * (format.type == PixelType::half ? 2 : 4);
}

std::string exrHeader(const ImageFormat& format) {
    std::string header("v/1\x01\x02\0\0\0", 8);
    const auto attribute = [&header](std::string_view name, std::string_view type, const std::string& value) {
        header += concat(name, '\0', type, '\0');
        appendBytes(header, static_cast<std::uint32_t>(value.size()));
        header += value;
    };
    const auto bytesOf = [](const auto&... values) {
        std::string bytes;
        appendBytes(bytes, values...);
        return bytes;
    };
    std::string channels;
    for (const char name : {'A', 'B', 'G', 'R'}) {
        const std::int32_t pixelType = format.type == PixelType::half ? 1 : 2, flags = 0, sampling = 1;
        channels += bytesOf(name, '\0', pixelType, flags, sampling, sampling);
    }
    const std::string window = bytesOf(0U, 0U, format.width - 1, format.height - 1);
    const char noCompression = 0, zipCompression = 3, increasingY = 0;
    attribute("channels", "chlist", channels + '\0');
    attribute("compression", "compression",
              bytesOf(format.compression == Compression::none ? noCompression : zipCompression));
    attribute("dataWindow", "box2i", window);
    attribute("displayWindow", "box2i", window);
    attribute("lineOrder", "lineOrder", bytesOf(increasingY));
    attribute("pixelAspectRatio", "float", bytesOf(1.0F));
    attribute("screenWindowCenter", "v2f", bytesOf(0.0F, 0.0F));
    attribute("screenWindowWidth", "float", bytesOf(1.0F));
    return header + '\0';
}

/// A scanline holds its channels one after another, in the order of their names.
RowPlanes inExrOrder(const RowPlanes& row) {
    return {row[3], row[2], row[1], row[0]};
}

void packExrRow(const RowPlanes& row, const ImageFormat& format, char* out) {
    for (const float* plane : inExrOrder(row)) {
        if (format.type == PixelType::float32) {
            std::memcpy(out, plane, format.width * sizeof(float));
            out += format.width * sizeof(float);
            continue;
        }
        for (const float value : std::span(plane, format.width)) {
            const std::uint16_t bits = imath_float_to_half(value);
            std::memcpy(out, &bits, sizeof bits);
            out += sizeof bits;
        }
    }
}

/// The format's filter: even bytes, then odd ones, each as its difference from the one before, plus 128.
std::string zipFilter(std::string_view raw) {
    std::string filtered(raw.size(), '\0');
    const std::size_t half = raw.size() / 2;
    char* const even = filtered.data();
    char* const odd = even + half;
    even[0] = raw[0];
    odd[0] = static_cast<char>(raw[1] - raw[raw.size() - 2] + 128);
    for (std::size_t i = 1; i < half; ++i) {
        even[i] = static_cast<char>(raw[2 * i] - raw[2 * i - 2] + 128);
        odd[i] = static_cast<char>(raw[2 * i + 1] - raw[2 * i - 1] + 128);
    }
    return filtered;
}

std::string zipChunk(std::string_view raw, int level) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    const std::string filtered = zipFilter(raw);
    // Readers take a chunk of the full size to be raw, so the result must be shorter than that.
    std::string packed(raw.size() - 1, '\0');
    packed.resize(libdeflate_zlib_compress(compressor.get(), filtered.data(), filtered.size(), packed.data(),
                                           packed.size()));
    return packed;
}

/// Every offset is known in advance, so the file is written strictly in order.
class PlainExrWriter final : public ImageWriter {
public:
    PlainExrWriter(OutputFile& file, const ImageFormat& format) : file_(file), format_(format) {
        std::string header = exrHeader(format);
        const std::uint64_t first = header.size() + format.height * sizeof(std::uint64_t);
        for (std::uint64_t row = 0; row < format.height; ++row) {
            appendBytes(header, first + row * (sizeof(Prefix) + exrRowBytes(format)));
        }
        file.write(header);
    }

    void writeRow(const RowPlanes& row) override {
        const Prefix prefix{row_++, static_cast<std::uint32_t>(exrRowBytes(format_))};
        file_.write(prefix.data(), sizeof prefix);
        if (format_.type == PixelType::float32) {
            for (const float* plane : inExrOrder(row)) {
                file_.write(plane, format_.width * sizeof(float));
            }
        } else {
            halves_.resize(exrRowBytes(format_));
            packExrRow(row, format_, halves_.data());
            file_.write(halves_);
        }
    }

    void finish() override {}

private:
    using Prefix = std::array<std::uint32_t, 2>; ///< The number of a row, and its bytes.

    OutputFile& file_;
    ImageFormat format_;
    std::string halves_;
    std::uint32_t row_ = 0;
};

class ZipExrWriter final : public ImageWriter {
public:
    ZipExrWriter(OutputFile& file, const ImageFormat& format)
        : file_(file), format_(format), strips_(format, stripFormat()) {
        file.write(exrHeader(format));
        tablePosition_ = file.position();
        const std::size_t chunks = (format.height + zipChunkRows - 1) / zipChunkRows;
        file.write(std::string(chunks * sizeof(std::uint64_t), '\0'));
    }

    void writeRow(const RowPlanes& row) override { packExrRow(row, format_, strips_.nextRow()); }

    void finish() override {
        strips_.finish();
        file_.seek(tablePosition_);
        file_.write(offsets_.data(), offsets_.size() * sizeof(std::uint64_t));
    }

private:
    StripFormat stripFormat() {
        const std::size_t rowBytes = exrRowBytes(format_);
        const int level = format_.compression == Compression::zip ? 4 : 1;
        // The filter halves the distance between rows.
        return {rowBytes, zipChunkRows, deflateReach / (rowBytes / 2),
                [level](std::string_view raw) { return zipChunk(raw, level); },
                [this](std::string_view raw, std::string_view packed) {
                    writeChunk(packed.empty() ? raw : packed);
                }};
    }

    void writeChunk(std::string_view data) {
        const std::array prefix{static_cast<std::uint32_t>(offsets_.size() * zipChunkRows),
                                static_cast<std::uint32_t>(data.size())};
        offsets_.push_back(file_.position());
        file_.write(prefix.data(), sizeof prefix);
        file_.write(data);
    }

    OutputFile& file_;
    ImageFormat format_;
    StripWriter strips_;
    std::uint64_t tablePosition_ = 0;
    std::vector<std::uint64_t> offsets_;
};

} // namespace

std::unique_ptr<ImageWriter> startExr(OutputFile& file, const ImageFormat& format) {
    if (format.compression == Compression::none) {
        return std::make_unique<PlainExrWriter>(file, format);
    }
    return std::make_unique<ZipExrWriter>(file, format);
}

} // namespace rv
