#include "core/chore.hpp"

#include <mutex>
#include <vector>

namespace rv {
namespace {

struct ChoreList {
    std::mutex mutex;
    std::vector<const Chore*> chores;
};

ChoreList& choreList() {
    static ChoreList list;
    return list;
}

} // namespace

Chore::Chore(std::string_view name) : name_(name) {
    const std::lock_guard lock(choreList().mutex);
    choreList().chores.push_back(this);
}

Chore::~Chore() {
    const std::lock_guard lock(choreList().mutex);
    std::erase(choreList().chores, this);
}

std::string_view Chore::latest() {
    const std::lock_guard lock(choreList().mutex);
    return choreList().chores.empty() ? std::string_view() : choreList().chores.back()->name_;
}

} // namespace rv
