#include "formats/files.hpp"

#include "core/error.hpp"
#include "core/system.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <random>
#include <system_error>
#include <vector>

namespace rv {
namespace {

/// Small enough to stay in cache between being hashed and being copied.
constexpr std::size_t fileBlockBytes = 256 << 10;

struct StreamCloser {
    void operator()(std::FILE* stream) const {
        if (stream != stdin && stream != stdout) {
            std::fclose(stream);
        }
    }
};
using OwnedStream = std::unique_ptr<std::FILE, StreamCloser>;

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

[[noreturn]] void failToWrite(const Path& file) {
    throw Error(Fault::resource, concat("cannot write ", file, ": ", lastSystemError()));
}

/// Hands `take` the file block by block.
template <typename Take>
void readBlocks(const Path& file, Take take) {
    const OwnedStream stream(file == "-" ? stdin : os::openFile(file, false));
    const auto block = std::make_unique_for_overwrite<char[]>(fileBlockBytes);
    while (stream && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
        take(std::string_view(block.get(), std::fread(block.get(), 1, fileBlockBytes, stream.get())));
    }
    if (!stream || std::ferror(stream.get()) != 0) {
        throw Error(Fault::input, concat("cannot read ", file, ": ", lastSystemError()));
    }
}

class Hasher {
public:
    Hasher() { XXH3_128bits_reset(&state_); }

    void add(const void* data, std::size_t size) {
        XXH3_128bits_update(&state_, data, size);
        bytes_ += size;
    }

    Digest digest() const {
        XXH128_canonical_t canonical{};
        XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest(&state_));
        Digest result{bytes_, {}};
        for (const unsigned char byte : canonical.digest) {
            result.hash += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        }
        return result;
    }

private:
    XXH3_state_t state_{};
    std::uint64_t bytes_ = 0;
};

} // namespace

std::string readFile(const Path& file, std::uint64_t maxBytes) {
    const auto checkSize = [&](std::uint64_t size) {
        if (size > maxBytes) {
            throw Error(Fault::input, concat(file, " is larger than the limit of ", bytesText(maxBytes),
                                             " for such a file"));
        }
    };
    std::string contents;
    std::error_code unknown;
    if (const std::uint64_t size = std::filesystem::file_size(file, unknown); !unknown) {
        checkSize(size);
        contents.reserve(size);
    }
    readBlocks(file, [&](std::string_view block) {
        checkSize(contents.size() + block.size());
        contents += block;
    });
    return contents;
}

Digest digestOf(std::string_view contents) {
    Hasher hasher;
    hasher.add(contents.data(), contents.size());
    return hasher.digest();
}

Digest digestOfFile(const Path& file) {
    Hasher hasher;
    readBlocks(file, [&hasher](std::string_view block) { hasher.add(block.data(), block.size()); });
    return hasher.digest();
}

struct OutputFile::State {
    Path file;
    Path shownAs;
    std::vector<char> pending;
    OwnedStream stream;
    std::uint64_t position = 0;
    Hasher hasher;
    bool inOrder = true;
    std::optional<Digest> digest;

    void send(const char* data, std::size_t size) {
        if (inOrder) {
            hasher.add(data, size);
        }
        if (size > 0 && std::fwrite(data, 1, size, stream.get()) != size) {
            failToWrite(shownAs);
        }
    }

    void flush() {
        send(pending.data(), pending.size());
        pending.clear();
    }
};

OutputFile::OutputFile(const Path& file, const Path& shownAs) : state_(std::make_unique<State>()) {
    state_->file = file;
    state_->shownAs = file == "-" ? "standard output" : (shownAs.empty() ? file : shownAs);
    state_->stream.reset(file == "-" ? stdout : os::openFile(file, true));
    if (!state_->stream) {
        failToWrite(state_->shownAs);
    }
    if (file != "-") {
        std::setvbuf(state_->stream.get(), nullptr, _IONBF, 0);
    }
}

OutputFile::~OutputFile() = default;

void OutputFile::write(const void* data, std::size_t size) {
    const auto* bytes = static_cast<const char*>(data);
    std::vector<char>& pending = state_->pending;
    // Whole blocks at aligned offsets cost the system about a fifth less than ragged ones.
    for (std::size_t done = 0; done < size;) {
        const std::size_t count = std::min(size - done, fileBlockBytes - pending.size());
        if (count == fileBlockBytes) {
            state_->send(bytes + done, count);
        } else {
            pending.insert(pending.end(), bytes + done, bytes + done + count);
        }
        if (pending.size() == fileBlockBytes) {
            state_->flush();
        }
        done += count;
    }
    state_->position += size;
}

std::uint64_t OutputFile::position() const {
    return state_->position;
}

void OutputFile::seek(std::uint64_t position) {
    if (position == state_->position) {
        return;
    }
    state_->flush();
    if (!os::seek(state_->stream.get(), position)) {
        failToWrite(state_->shownAs);
    }
    state_->position = position;
    state_->inOrder = false;
}

Digest OutputFile::close() {
    if (!state_->digest) {
        state_->flush();
        std::FILE* stream = state_->stream.release();
        if ((stream == stdout ? std::fflush(stream) : std::fclose(stream)) != 0) {
            failToWrite(state_->shownAs);
        }
        state_->pending.shrink_to_fit();
        state_->digest = state_->inOrder ? state_->hasher.digest() : digestOfFile(state_->file);
    }
    return *state_->digest;
}

ScratchFile::ScratchFile(const Path& folder)
    : folder_(folder), stream_(os::openScratchFile(folder / concat(".scratch-", std::random_device()()))) {
    if (stream_ == nullptr) {
        failToWrite(folder_);
    }
}

ScratchFile::~ScratchFile() {
    std::fclose(stream_);
}

void ScratchFile::append(const void* data, std::size_t size) {
    if (size > 0 && (!os::seek(stream_, size_) || std::fwrite(data, 1, size, stream_) != size)) {
        failToWrite(folder_);
    }
    size_ += size;
}

void ScratchFile::read(std::uint64_t position, void* data, std::size_t size) {
    // The seek flushes what was appended, so this is where a full disk may show.
    if (size > 0 && (!os::seek(stream_, position) || std::fread(data, 1, size, stream_) != size)) {
        failToWrite(folder_);
    }
}

} // namespace rv
