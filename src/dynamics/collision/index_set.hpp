// A set of small numbers that gives them back in order, for far less than sorting them would cost.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace rv::sim {

class IndexSet {
public:
    /// For indices below `count`.
    explicit IndexSet(std::size_t count) : words_((count + 63) / 64) {}

    void insert(std::uint32_t index) { words_[index / 64] |= std::uint64_t{1} << (index % 64); }
    bool contains(std::uint32_t index) const { return (words_[index / 64] >> (index % 64) & 1) != 0; }
    bool empty() const {
        return std::all_of(words_.begin(), words_.end(), [](std::uint64_t word) { return word == 0; });
    }
    void clear() { std::fill(words_.begin(), words_.end(), 0); }

    /// Replaces `list` by the members, ascending.
    void listInto(std::vector<std::uint32_t>& list) const {
        list.clear();
        for (std::uint32_t word = 0; word < words_.size(); ++word) {
            for (std::uint64_t rest = words_[word]; rest != 0; rest &= rest - 1) {
                list.push_back(word * 64 + static_cast<std::uint32_t>(std::countr_zero(rest)));
            }
        }
    }

private:
    std::vector<std::uint64_t> words_;
};

} // namespace rv::sim
