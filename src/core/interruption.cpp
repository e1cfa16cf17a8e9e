#include "core/interruption.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

namespace rv {
namespace {

std::atomic<bool> stopping = false;
std::atomic<int> threadsInSteps = 0;
thread_local int stepDepth = 0;

struct Unfinished {
    std::mutex mutex;
    std::uint64_t count = 0;
    std::map<std::uint64_t, std::function<void()>, std::greater<>> undo;
};

/// Never destroyed, since Ctrl-C may come while the process exits.
Unfinished& unfinished() {
    static auto* const list = new Unfinished;
    return *list;
}

[[noreturn]] void sleepForGood() {
    for (;;) {
        std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

} // namespace

Uninterrupted::Uninterrupted() {
    if (stepDepth++ > 0) {
        return;
    }
    ++threadsInSteps; // Before looking, so that abandonWork either sees this step or keeps it from starting.
    if (stopping) {
        --threadsInSteps;
        sleepForGood();
    }
}

Uninterrupted::~Uninterrupted() {
    if (--stepDepth == 0) {
        --threadsInSteps;
    }
}

TidyUp::TidyUp(std::function<void()> undo) {
    const Uninterrupted step;
    const std::lock_guard lock(unfinished().mutex);
    number_ = unfinished().count++;
    unfinished().undo.emplace(number_, std::move(undo));
}

TidyUp::~TidyUp() {
    const Uninterrupted step;
    std::unique_lock lock(unfinished().mutex);
    const auto entry = unfinished().undo.extract(number_);
    lock.unlock();
    entry.mapped()();
}

void noteInterruption() {
    stopping = true;
}

bool interrupted() {
    return stopping;
}

void haltIfInterrupted() {
    const Uninterrupted nothing;
}

void abandonWork() {
    noteInterruption();
    while (threadsInSteps > 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    const std::lock_guard lock(unfinished().mutex);
    for (const auto& [number, undo] : unfinished().undo) {
        undo();
    }
    unfinished().undo.clear();
}

} // namespace rv
