// The records of a binary FBX 7.4 file, for writing.
//
// A record starts with the offset of its end. Arrays are described by their length and produced only as they
// are written, so every offset is known beforehand and the file goes out in order.
#pragma once

#include "formats/export/placed_part.hpp"

#include <functional>
#include <list>

namespace rv {

/// An object's name and class, as the file joins them.
std::string fbxObjectName(std::string name, std::string_view kind);

class FbxOutput {
public:
    /// Appends a record inside this one. Its properties are int32_t, int64_t, double, bool or text.
    template <typename... Properties>
    FbxOutput& add(std::string_view name, const Properties&... properties) {
        FbxOutput& child = children_.emplace_back();
        child.name_ = name;
        (child.append(properties), ...);
        return child;
    }

    /// Appends a record of `count` values, int32_t or double, which `produce` is to supply.
    template <typename T>
    void addArray(std::string_view name, std::uint64_t count, std::function<void(ValueStream<T>&)> produce) {
        FbxOutput& child = add(name);
        child.startArray(std::is_same_v<T, double> ? 'd' : 'i', count, count * sizeof(T));
        child.writeArray_ = [produce = std::move(produce)](OutputFile& file) {
            ValueStream<T> stream(file);
            produce(stream);
            stream.flush();
        };
    }

    /// Appends the file's identifier and creation time, which readers check against the footer.
    void addIdentity();

    /// Writes the records inside this one as a whole file.
    void writeFile(OutputFile& file) const;

private:
    void append(std::int32_t value);
    void append(std::int64_t value);
    void append(double value);
    void append(bool value);
    void append(const char* text) { append(std::string_view(text)); }
    void append(std::string_view text, char type = 'S');
    void startArray(char type, std::uint64_t count, std::uint64_t bytes);

    bool endsWithNull() const { return !children_.empty() || propertyCount_ == 0; }
    std::uint64_t size() const;
    void write(OutputFile& file) const;

    std::string name_;
    std::string properties_;
    std::uint32_t propertyCount_ = 0;
    std::uint64_t arrayBytes_ = 0;
    std::function<void(OutputFile&)> writeArray_;
    std::list<FbxOutput> children_; ///< A list, so that references from `add` stay valid.
};

} // namespace rv
