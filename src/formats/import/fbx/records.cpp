#include "formats/import/fbx/records.hpp"

#include "core/limits.hpp"
#include "formats/bytes.hpp"
#include "formats/files.hpp"
#include "formats/import/text_cursor.hpp"

#include <libdeflate.h>

namespace rv {
namespace {

constexpr std::size_t fbxDepthLimit = 32;
constexpr std::size_t fbxItemLimit =
    20'000'000; ///< Records and values, which take more room here than on disk.

void checkFbxGrowth(std::size_t depth, std::size_t items, const Path& file) {
    if (depth > fbxDepthLimit || items > fbxItemLimit) {
        refuseFile(file, concat("its records pass the limit of ", fbxDepthLimit, " levels or ", fbxItemLimit,
                                " values"));
    }
}

template <typename T>
FbxValue fbxNumber(T number) {
    return {'D', std::is_integral_v<T> ? static_cast<std::int64_t>(number) : 0, static_cast<double>(number)};
}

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
        if (!fits || at_ != end) {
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

/// A record is `Name: value, value { records }`, and an array is `*count { a: number, number }`.
class TextFbxParser {
public:
    TextFbxParser(std::string_view text, const Path& file, std::deque<std::string>& arrays)
        : text_(text), file_(file), arrays_(arrays) {}

    void parse(FbxRecord& root) {
        advance();
        readRecords(root, 0);
        expect("");
    }

private:
    [[noreturn]] void refuse(std::string_view wanted) const {
        const auto line = std::count(text_.begin(), text_.begin() + at_, '\n') + 1;
        refuseFile(file_,
                   concat("line ", line, ": found ", token_.empty() ? "the end of the file" : quote(token_),
                          " instead of ", wanted, "; this is not an FBX, or it is damaged or cut short"));
    }

    void advance() {
        const auto skipTo = [this](std::size_t found) { at_ = std::min(found, text_.size()); };
        skipTo(text_.find_first_not_of(" \t\r\n,", at_));
        while (at_ < text_.size() && text_[at_] == ';') {
            skipTo(text_.find_first_not_of(" \t\r\n,", text_.find_first_of("\r\n", at_)));
        }
        const std::size_t start = at_;
        if (at_ < text_.size() && text_[at_] == '"') {
            skipTo(std::min(text_.find('"', at_ + 1), text_.size()) + 1);
        } else {
            skipTo(text_.find_first_of(" \t\r\n,;{}:", at_));
            at_ += at_ < text_.size() && (at_ == start || text_[at_] == ':') ? 1 : 0;
        }
        token_ = text_.substr(start, at_ - start);
    }

    void expect(std::string_view token) {
        if (token_ != token) {
            refuse(token.empty() ? "a record" : quote(token));
        }
        advance();
    }

    bool atName() const { return token_.ends_with(':') && !token_.starts_with('"'); }

    void readRecords(FbxRecord& parent, std::size_t depth) {
        while (atName()) {
            checkFbxGrowth(depth, ++items_, file_);
            FbxRecord record{token_.substr(0, token_.size() - 1)};
            advance();
            while (!token_.empty() && !atName() && token_ != "{" && token_ != "}") {
                checkFbxGrowth(depth, ++items_, file_);
                record.values.push_back(token_.starts_with('*') ? readArray() : readValue());
            }
            if (token_ == "{") {
                advance();
                readRecords(record, depth + 1);
                expect("}");
            }
            parent.children.push_back(std::move(record));
        }
    }

    FbxValue readValue() {
        FbxValue value{.type = 'S', .bytes = token_};
        if (token_.starts_with('"')) {
            if (token_.size() < 2 || !token_.ends_with('"')) {
                refuse("text that ends with a quote");
            }
            value.bytes = token_.substr(1, token_.size() - 2);
        } else if (const std::optional<std::int64_t> integer = parseInteger(token_)) {
            value = fbxNumber(*integer);
        } else if (const std::optional<double> number = parseNumber(token_)) {
            value = fbxNumber(*number);
        }
        advance();
        return value;
    }

    FbxValue readArray() {
        const std::int64_t count = parseInteger(token_.substr(1)).value_or(-1);
        advance();
        expect("{");
        if (token_ == "a:") {
            advance();
        }
        std::string& array = arrays_.emplace_back();
        for (std::int64_t i = 0; i != count; ++i, advance()) {
            const std::optional<double> number = parseNumber(token_);
            if (!number) {
                refuse(concat("one of an array's ", count, " finite numbers"));
            }
            appendBytes(array, *number);
        }
        expect("}");
        return {.type = 'd', .bytes = array};
    }

    std::string_view text_, token_;
    const Path& file_;
    std::deque<std::string>& arrays_;
    std::size_t at_ = 0, items_ = 0;
};

const FbxRecord missingFbxRecord;
const FbxValue missingFbxValue;

} // namespace

std::size_t fbxElementBytes(char type) {
    return type == 'd' || type == 'l'
               ? 8
               : (type == 'f' || type == 'i' ? 4 : (type == 'b' || type == 'c' ? 1 : 0));
}

std::size_t FbxValue::size() const {
    return fbxElementBytes(type) == 0 ? 0 : bytes.size() / fbxElementBytes(type);
}

double FbxValue::operator[](std::size_t index) const {
    switch (type) {
    case 'd':
        return loadBytes<double>(&bytes[8 * index]);
    case 'l':
        return static_cast<double>(loadBytes<std::int64_t>(&bytes[8 * index]));
    case 'f':
        return loadBytes<float>(&bytes[4 * index]);
    case 'i':
        return loadBytes<std::int32_t>(&bytes[4 * index]);
    default:
        return bytes[index];
    }
}

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    const auto found = std::find_if(children.begin(), children.end(),
                                    [child](const FbxRecord& record) { return record.name == child; });
    return found == children.end() ? missingFbxRecord : *found;
}

const FbxValue& FbxRecord::value(std::size_t index) const {
    return index < values.size() ? values[index] : missingFbxValue;
}

const FbxRecord& FbxRecord::property(std::string_view property) const {
    for (const FbxRecord& entry : (*this)["Properties70"].children) {
        if (entry.value().bytes == property) {
            return entry;
        }
    }
    return missingFbxRecord;
}

FbxFile::FbxFile(std::string contents, const Path& file) : path_(file), contents_(std::move(contents)) {
    if (isBinary()) {
        BinaryFbxParser(contents_, file, arrays_).parse(root_);
    } else {
        contents_ = decodeText(std::move(contents_), file);
        TextFbxParser(contents_, file, arrays_).parse(root_);
    }
    const std::int64_t version = root_["FBXHeaderExtension"]["FBXVersion"].value().integer;
    if (version > 0 && version < 7100) {
        refuseFile(file, concat("this is FBX version ", version, "; export it as FBX 2011 (7100) or later"));
    }
    for (const std::string_view section : {"FBXHeaderExtension", "Objects", "Connections"}) {
        const auto isSection = [section](const FbxRecord& record) { return record.name == section; };
        if (std::count_if(root_.children.begin(), root_.children.end(), isSection) != 1) {
            refuseFile(file, concat("it must have one section ", section,
                                    "; this is not an FBX, or it is cut short"));
        }
    }
}

bool FbxFile::isBinary() const {
    return contents_.starts_with("Kaydara FBX Binary");
}

std::string_view FbxFile::rawNameOf(const FbxRecord& object) const {
    std::string_view name = object.value(1).type == 'S' ? object.value(1).bytes : "";
    if (const std::size_t colons = name.find("::"); !isBinary() && colons != std::string_view::npos) {
        name.remove_prefix(colons + 2);
    }
    return name.substr(0, name.find('\0'));
}

std::string FbxFile::nameOf(const FbxRecord& object) const {
    return decodeText(concat("  ", rawNameOf(object)), path_).substr(2); // Spaces rule out UTF-16.
}

} // namespace rv
