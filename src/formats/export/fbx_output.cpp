#include "formats/export/fbx_output.hpp"

#include "formats/bytes.hpp"

namespace rv {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t writtenFbxVersion = 7400;
constexpr std::size_t fbxPrefixBytes = 13; ///< Before a record's name; all zero in the null record.

// Autodesk's reader wants these three to agree, by a rule that is not published. Open writers share this set.
constexpr auto fbxCreationTime = "1970-01-01 10:00:00:000"sv;
constexpr auto fbxFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr auto fbxFooterId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;

std::string fbxFooter(std::uint64_t position) {
    std::string footer(fbxFooterId);
    footer.append(4, '\0');
    footer.append(16 - (position + footer.size()) % 16, '\0');
    appendBytes(footer, writtenFbxVersion);
    footer.append(120, '\0');
    return footer.append("\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv);
}

} // namespace

std::string fbxObjectName(std::string name, std::string_view kind) {
    // Control characters would be taken for the separator.
    std::replace_if(
        name.begin(), name.end(), [](unsigned char letter) { return letter < ' '; }, '_');
    return concat(name, '\0', '\1', kind);
}

void FbxOutput::append(std::int32_t value) {
    appendBytes(properties_, 'I', value);
    ++propertyCount_;
}

void FbxOutput::append(std::int64_t value) {
    appendBytes(properties_, 'L', value);
    ++propertyCount_;
}

void FbxOutput::append(double value) {
    appendBytes(properties_, 'D', value);
    ++propertyCount_;
}

void FbxOutput::append(bool value) {
    appendBytes(properties_, 'C', static_cast<char>(value));
    ++propertyCount_;
}

void FbxOutput::append(std::string_view text, char type) {
    appendBytes(properties_, type, static_cast<std::uint32_t>(text.size()));
    properties_ += text;
    ++propertyCount_;
}

void FbxOutput::startArray(char type, std::uint64_t count, std::uint64_t bytes) {
    const std::uint32_t uncompressed = 0;
    appendBytes(properties_, type, static_cast<std::uint32_t>(count), uncompressed,
                static_cast<std::uint32_t>(bytes));
    ++propertyCount_;
    arrayBytes_ = bytes;
}

void FbxOutput::addIdentity() {
    add("FileId").append(fbxFileId, 'R');
    add("CreationTime", fbxCreationTime);
}

std::uint64_t FbxOutput::size() const {
    std::uint64_t bytes = fbxPrefixBytes + name_.size() + properties_.size() + arrayBytes_;
    for (const FbxOutput& child : children_) {
        bytes += child.size();
    }
    return bytes + (endsWithNull() ? fbxPrefixBytes : 0);
}

void FbxOutput::write(OutputFile& file) const {
    std::string prefix;
    appendBytes(prefix, static_cast<std::uint32_t>(file.position() + size()), propertyCount_,
                static_cast<std::uint32_t>(properties_.size() + arrayBytes_),
                static_cast<char>(name_.size()));
    file.write(prefix + name_ + properties_);
    if (writeArray_) {
        writeArray_(file);
    }
    for (const FbxOutput& child : children_) {
        child.write(file);
    }
    if (endsWithNull()) {
        file.write(std::string(fbxPrefixBytes, '\0'));
    }
}

void FbxOutput::writeFile(OutputFile& file) const {
    std::string header("Kaydara FBX Binary  \0\x1a\0"sv);
    appendBytes(header, writtenFbxVersion);
    checkMeshFileSize(header.size() + size(), "FBX");
    file.write(header);
    for (const FbxOutput& child : children_) {
        child.write(file);
    }
    file.write(std::string(fbxPrefixBytes, '\0'));
    file.write(fbxFooter(file.position()));
}

} // namespace rv
