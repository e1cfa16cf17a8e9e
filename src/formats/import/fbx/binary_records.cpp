// Parses the binary form of FBX.
#include "core/limits.hpp"
#include "formats/bytes.hpp"
#include "formats/import/fbx/parsers.hpp"
#include "formats/import/text_cursor.hpp"

#include <libdeflate.h>

#include <memory>

namespace rv {
namespace {

class BinaryFbxParser {
public:
    BinaryFbxParser(std::string_view bytes, const Path& file, std::deque<std::string>& arrays)
        : bytes_(bytes), file_(file), arrays_(arrays) {}

    void parse(FbxRecord& root) {
        constexpr std::size_t magicBytes = 23;
        take(magicBytes);
        wide_ = read<std::uint32_t>() >= 7500;
        while (readRecord(root, 0)) {
        }
    }

private:
    [[noreturn]] void refuse(std::string_view problem) const {
        refuseFile(file_, concat("byte ", at_, ": ", problem, "; the file is damaged or cut short"));
    }

    std::string_view take(std::uint64_t count) {
        if (count > bytes_.size() - at_) {
            refuse("a record runs past the end");
        }
        at_ += count;
        return bytes_.substr(at_ - count, count);
    }

    template <typename T>
    T read() {
        return loadBytes<T>(take(sizeof(T)).data());
    }

    std::uint64_t readLength() { return wide_ ? read<std::uint64_t>() : read<std::uint32_t>(); }

    /// False for the null record that ends a list.
    bool readRecord(FbxRecord& parent, std::size_t depth) {
        const std::uint64_t end = readLength(), count = readLength(), valueBytes = readLength();
        const std::string_view name = take(read<std::uint8_t>());
        if (end == 0 && count == 0 && valueBytes == 0 && name.empty()) {
            return false;
        }
        if (end > bytes_.size() || count > bytes_.size()) {
            refuse("a record runs past the end");
        }
        // Some writers leave the end at 0 in a record that has no others inside it.
        const bool statesEnd = end != 0;
        if (!isNeededFbxRecord(parent, depth, name)) {
            take(statesEnd ? end - at_ : valueBytes);
            return true;
        }
        items_ += count + 1;
        checkFbxGrowth(depth, items_, file_);
        FbxRecord record{name};
        const std::size_t start = at_;
        while (record.values.size() < count) {
            record.values.push_back(readValue());
        }
        const bool fits = at_ - start == valueBytes;
        while (fits && at_ < end && readRecord(record, depth + 1)) {
        }
        if (!fits || (statesEnd && at_ != end)) {
            refuse("a record does not have the length that it states");
        }
        parent.children.push_back(std::move(record));
        return true;
    }

    FbxValue readValue() {
        switch (const char type = read<char>()) {
        case 'B':
        case 'C':
        case 'Z':
            return fbxNumber(read<std::uint8_t>());
        case 'Y':
            return fbxNumber(read<std::int16_t>());
        case 'I':
            return fbxNumber(read<std::int32_t>());
        case 'L':
            return fbxNumber(read<std::int64_t>());
        case 'F':
            return fbxNumber(read<float>());
        case 'D':
            return fbxNumber(read<double>());
        case 'S':
        case 'R':
            return {.type = 'S', .bytes = take(read<std::uint32_t>())};
        default:
            return {.type = type, .bytes = readArray(fbxElementBytes(type))};
        }
    }

    std::string_view readArray(std::uint64_t elementBytes) {
        const std::uint64_t size = read<std::uint32_t>() * elementBytes;
        const auto encoding = read<std::uint32_t>();
        const std::string_view stored = take(read<std::uint32_t>());
        if (elementBytes == 0 || encoding > 1 ||
            (encoding == 0 ? size != stored.size() : size > stored.size() * bestDeflateRatio)) {
            refuse("a value has an unknown type or a wrong length");
        }
        if (encoding == 0) {
            return stored;
        }
        inflated_ += size;
        if (inflated_ > limits::modelFileBytes) {
            refuseFile(file_,
                       concat("it unpacks to more than the limit of ", bytesText(limits::modelFileBytes)));
        }
        std::string& array = arrays_.emplace_back(size, '\0');
        if (!inflater_ || libdeflate_zlib_decompress(inflater_.get(), stored.data(), stored.size(),
                                                     array.data(), size, nullptr) != LIBDEFLATE_SUCCESS) {
            refuse("an array cannot be unpacked");
        }
        return array;
    }

    std::string_view bytes_;
    const Path& file_;
    std::deque<std::string>& arrays_;
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_{
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
    std::size_t at_ = 0, items_ = 0;
    std::uint64_t inflated_ = 0;
    bool wide_ = false;
};

} // namespace

FbxRecord parseBinaryFbx(std::string_view contents, const Path& file, std::deque<std::string>& arrays) {
    FbxRecord root;
    BinaryFbxParser(contents, file, arrays).parse(root);
    return root;
}

} // namespace rv
