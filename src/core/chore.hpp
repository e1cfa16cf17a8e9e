// What the program is busy with, for whoever shows progress.
#pragma once

#include <string_view>

namespace rv {

/// Lasts while it is in scope. Chores may nest, and be on several threads.
class Chore {
public:
    /// Such as "cutting shards". The text must outlive the program.
    explicit Chore(std::string_view name);
    ~Chore();
    Chore(const Chore&) = delete;
    Chore& operator=(const Chore&) = delete;

    /// The name of the one that began last, or empty if there is none.
    static std::string_view latest();

private:
    std::string_view name_;
};

} // namespace rv
