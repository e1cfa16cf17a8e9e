// Ctrl-C. No stage has to look out for it: a thread of its own undoes what is unfinished and ends the
// process.
#pragma once

#include <cstdint>
#include <functional>

namespace rv {

/// Marks a short step on disk that Ctrl-C waits for. After Ctrl-C, a thread that would begin one goes no
/// further. They may nest, but must not wait for another thread.
class Uninterrupted {
public:
    Uninterrupted();
    ~Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
};

/// Calls `undo` once: when it goes out of scope, or on another thread at Ctrl-C, the latest first.
/// `undo` must not throw.
class TidyUp {
public:
    explicit TidyUp(std::function<void()> undo);
    ~TidyUp();
    TidyUp(const TidyUp&) = delete;
    TidyUp& operator=(const TidyUp&) = delete;

private:
    std::uint64_t number_;
};

/// Safe in a signal handler.
void noteInterruption();
bool interrupted();

/// After Ctrl-C this never returns, so that the thread does and says no more while the process ends.
void haltIfInterrupted();

/// For the thread that ends the process: waits for the steps in hand, and runs each TidyUp.
void abandonWork();

} // namespace rv
