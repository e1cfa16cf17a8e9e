// Numbers the distinct values of a sequence in the order in which they first appear.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace rv {

/// Values are compared by their bytes, so `T` must have no padding.
template <typename T>
class Distinct {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0);

public:
    Distinct() = default;
    /// With room for so many.
    explicit Distinct(std::size_t count) : slots_(std::bit_ceil(2 * count + 1), vacant) {
        values_.reserve(count);
    }

    /// The index of `value` in `values()`, to which it is added if it is new.
    std::uint32_t add(const T& value) {
        if (2 * values_.size() >= slots_.size()) {
            slots_.assign(slots_.empty() ? 64 : 2 * slots_.size(), vacant);
            for (std::uint32_t i = 0; i < values_.size(); ++i) {
                slotOf(values_[i]) = i;
            }
        }
        std::uint32_t& slot = slotOf(value);
        if (slot == vacant) {
            slot = static_cast<std::uint32_t>(values_.size());
            values_.push_back(value);
        }
        return slot;
    }

    const std::vector<T>& values() const { return values_; }

private:
    static constexpr std::uint32_t vacant = ~0U;

    std::uint32_t& slotOf(const T& value) {
        const auto* const bytes = reinterpret_cast<const char*>(&value);
        std::uint64_t hash = 0;
        for (std::size_t at = 0; at < sizeof(T); at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, bytes + at, 4);
            hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
        }
        for (hash >>= 32;; ++hash) {
            std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
            if (slot == vacant ||
                std::memcmp(reinterpret_cast<const char*>(&values_[slot]), bytes, sizeof(T)) == 0) {
                return slot;
            }
        }
    }

    std::vector<T> values_;
    std::vector<std::uint32_t> slots_;
};

} // namespace rv
