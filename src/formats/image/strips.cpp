#include "formats/image/strips.hpp"

#include "core/parallel.hpp"

#include <algorithm>
#include <cstring>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rv {
namespace {

constexpr std::size_t tinyImageBytes = 64 << 10;   ///< Up to here, compressing takes no time worth saving.
constexpr std::size_t knownStripBytes = 1 << 20;   ///< The most compressed data that is kept for reuse.
constexpr std::size_t waitingStripBytes = 2 << 20; ///< Raw data gathered for one parallel pass.
constexpr double repeatingShare = 0.7;             ///< Of a strip, from which `auto` compresses it.

// Rough costs of one byte, in nanoseconds; only their ratios matter. The quickest bakes spend about the first
// on each byte of a texture, so that is what `auto` may add.
constexpr double creditPerByte = 1.3, repeatCost = 1.2, noveltyCost = 22;

/// The share of a strip that repeats something within the compressor's reach.
double sampleRepeats(std::string_view strip, const StripFormat& format) {
    constexpr std::size_t samples = 128, run = 16, texel = 4;
    if (strip.size() < samples * run) {
        return 1;
    }
    const std::size_t places = (strip.size() - run) / texel;
    std::size_t repeats = 0;
    for (std::uint64_t sample = 1; sample <= samples; ++sample) {
        // Multiples of the golden ratio spread evenly, and fall in step with no row or channel length.
        const std::uint64_t fraction = (sample * 0x9e3779b9) & 0xffffffff;
        const std::size_t at = (fraction * places >> 32) * texel;
        const auto repeatsAt = [&](std::size_t distance) {
            return distance <= at && std::memcmp(&strip[at], &strip[at - distance], run) == 0;
        };
        bool found = repeatsAt(texel);
        for (std::size_t back = 1; !found && back <= std::min(format.lookBack, format.rows); ++back) {
            found = repeatsAt(back * format.rowBytes);
        }
        repeats += found ? 1 : 0;
    }
    return static_cast<double>(repeats) / samples;
}

} // namespace

StripWriter::StripWriter(const ImageFormat& image, StripFormat format)
    : format_(std::move(format)), compression_(image.compression),
      strip_(format_.rowBytes * format_.rows, '\0') {
    if (compression_ == Compression::automatic && format_.rowBytes * image.height <= tinyImageBytes) {
        compression_ = Compression::zip;
    }
}

char* StripWriter::nextRow() {
    if (filled_ == strip_.size()) {
        endStrip();
    }
    filled_ += format_.rowBytes;
    return &strip_[filled_ - format_.rowBytes];
}

void StripWriter::finish() {
    endStrip();
    writeWaiting();
}

void StripWriter::endStrip() {
    const std::string_view raw(strip_.data(), filled_);
    filled_ = 0;
    const auto writeNow = [&](std::string_view packed) {
        writeWaiting();
        format_.write(raw, packed);
    };
    const bool automatic = compression_ == Compression::automatic;
    const double repeats = automatic ? sampleRepeats(raw, format_) : 1;
    credit_ += creditPerByte * raw.size();
    if (compression_ == Compression::none || repeats < repeatingShare) {
        writeNow({});
        return;
    }
    const XXH128_hash_t bits = XXH3_128bits(raw.data(), raw.size());
    const Hash hash{bits.low64, bits.high64};
    const auto isSame = [&hash](const Waiting& strip) { return strip.hash == hash; };
    if (known_.contains(hash) || std::any_of(waiting_.begin(), waiting_.end(), isSame)) {
        writeWaiting();
    }
    if (const auto known = known_.find(hash); known != known_.end()) {
        format_.write(raw, known->second);
        return;
    }
    if (automatic && credit_ < 0) {
        writeNow({});
        return;
    }
    credit_ -= (repeats * repeatCost + (1 - repeats) * noveltyCost) * raw.size();
    waiting_.push_back({hash, std::string(raw), {}});
    if (waiting_.size() > 1 && waiting_.size() * strip_.size() >= waitingStripBytes) {
        writeWaiting();
    }
}

void StripWriter::writeWaiting() {
    if (waiting_.empty()) {
        return;
    }
    parallelForEach(waiting_.size(),
                    [this](std::size_t i) { waiting_[i].packed = format_.compress(waiting_[i].raw); });
    for (const Waiting& strip : waiting_) {
        format_.write(strip.raw, strip.packed);
        if (knownBytes_ > knownStripBytes) {
            known_.clear();
            knownBytes_ = 0;
        }
        knownBytes_ += strip.packed.size();
        known_.emplace(strip.hash, strip.packed);
    }
    waiting_.clear();
}

} // namespace rv
