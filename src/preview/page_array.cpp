// Differences, byte planes, deflate and base64, a block at a time.
#include "preview/page_array.hpp"

#include "core/parallel.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <new>
#include <vector>

namespace rv {
namespace {

constexpr std::size_t arrayBlockWords = 1U << 20U;
constexpr int arrayDeflateLevel = 1; ///< Higher levels gain a few per cent at several times the cost.

using ByteStream = std::vector<std::uint8_t>;

ByteStream differencePlanes(const std::vector<std::uint32_t>& words, std::size_t stride) {
    ByteStream planes(words.size() * 4);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::uint32_t difference = words[i] - (i < stride ? 0 : words[i - stride]);
        for (std::size_t plane = 0; plane < 4; ++plane) {
            planes[plane * words.size() + i] = static_cast<std::uint8_t>(difference >> (8 * plane));
        }
    }
    return planes;
}

ByteStream zlibStream(const ByteStream& bytes) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(arrayDeflateLevel), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    ByteStream stream(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
    stream.resize(
        libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    return stream;
}

template <typename Bytes>
std::string base64Of(const Bytes& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::size_t group = 0;
        for (std::size_t i = 0; i < count; ++i) {
            group |= std::size_t{static_cast<std::uint8_t>(bytes[at + i])} << (16 - 8 * i);
        }
        for (std::size_t i = 0; i <= count; ++i) {
            text[at / 3 * 4 + i] = digits[(group >> (18 - 6 * i)) & 63U];
        }
    }
    return text;
}

} // namespace

void writePageArray(OutputFile& page, const PageArray& array) {
    const std::size_t blockRecords = std::max<std::size_t>(arrayBlockWords / array.recordWords, 1);
    const auto blocksAtOnce = static_cast<std::size_t>(threadCount());
    for (std::size_t first = 0; first < array.records;) {
        std::vector<std::vector<std::uint32_t>> blocks;
        while (first < array.records && blocks.size() < blocksAtOnce) {
            const std::size_t count = std::min(blockRecords, array.records - first);
            array.read(first, count, blocks.emplace_back(count * array.recordWords).data());
            first += count;
        }
        std::vector<std::string> texts(blocks.size());
        parallelForEach(blocks.size(), [&](std::size_t i) {
            texts[i] = base64Of(zlibStream(differencePlanes(blocks[i], array.recordWords)));
        });
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            page.write(concat(R"(<script type="text/plain" data-array=")", array.name, R"(" data-words=")",
                              blocks[i].size(), R"(" data-stride=")", array.recordWords, R"(">)"));
            page.write(texts[i]);
            page.write("</script>\n");
        }
    }
}

void writePageBytes(OutputFile& page, std::string_view id, std::string_view bytes) {
    page.write(concat(R"(<script type="text/plain" id=")", id, R"(">)"));
    page.write(base64Of(bytes));
    page.write("</script>\n");
}

std::string pageJsonTag(std::string_view id) {
    return concat(R"(<script type="application/json" id=")", id, R"(">)");
}

void writePageJson(OutputFile& page, std::string_view id, std::string_view json) {
    std::string escaped = pageJsonTag(id);
    for (const char letter : json) {
        escaped += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
    }
    page.write(escaped);
    page.write("</script>\n");
}

std::string tightJson(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace rv
