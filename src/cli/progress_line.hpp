// The line on a terminal that says what is being done, and how far it has come.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace rv::cli {

/// A thread of its own redraws it while there is a Chore, so it never stands still, whatever the work.
class ProgressLine {
public:
    /// With too few columns for a bar, as off a terminal, nothing is drawn.
    explicit ProgressLine(int columns);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void setShare(double share);
    /// Starts the clock for the next work.
    void restart();
    double secondsElapsed() const;

    /// Clears the line, and keeps it away while `print` runs.
    void aside(const std::function<void()>& print);

private:
    using Clock = std::chrono::steady_clock;

    void draw();
    void clear();

    std::size_t columns_;
    std::mutex mutex_;
    std::condition_variable ending_;
    bool ends_ = false;
    Clock::time_point start_ = Clock::now();
    double share_ = 0;
    double firstShareAt_ = 0; ///< s. The time left is judged from then, since loading has no share.
    std::size_t drawnColumns_ = 0;
    std::thread drawer_;
};

} // namespace rv::cli
