#include "cli/progress_line.hpp"

#include "core/chore.hpp"
#include "core/interruption.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cstdio>

namespace rv::cli {
namespace {

constexpr std::chrono::milliseconds redrawTime{100};
constexpr std::size_t barColumns = 20;

} // namespace

ProgressLine::ProgressLine(int columns) : columns_(static_cast<std::size_t>(std::max(columns - 1, 0))) {
    if (columns_ > barColumns) {
        drawer_ = std::thread([this] {
            std::unique_lock lock(mutex_);
            while (!ending_.wait_for(lock, redrawTime, [this] { return ends_; }) && !interrupted()) {
                draw();
            }
        });
    }
}

ProgressLine::~ProgressLine() {
    aside([this] { ends_ = true; });
    ending_.notify_one();
    if (drawer_.joinable()) {
        drawer_.join();
    }
}

void ProgressLine::setShare(double share) {
    const std::lock_guard lock(mutex_);
    firstShareAt_ = share_ > 0 ? firstShareAt_ : secondsElapsed();
    share_ = std::clamp(share, 0.0, 1.0);
}

void ProgressLine::restart() {
    aside([this] {
        start_ = Clock::now();
        share_ = 0;
    });
}

double ProgressLine::secondsElapsed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
}

void ProgressLine::aside(const std::function<void()>& print) {
    const std::lock_guard lock(mutex_);
    clear();
    print();
}

void ProgressLine::draw() {
    const std::string_view chore = Chore::latest();
    if (chore.empty()) {
        return;
    }
    const double elapsed = secondsElapsed(), measured = elapsed - firstShareAt_;
    const auto filled = static_cast<std::size_t>(share_ * barColumns);
    std::string line =
        concat('[', std::string(filled, '#'), std::string(barColumns - filled, '.'), "] ",
               static_cast<int>(share_ * 100), "% ", chore, ", ", static_cast<long>(elapsed), " s");
    if (measured > 1 && share_ > 0.02 && share_ < 1) {
        line += concat(", ", static_cast<long>(measured * (1 - share_) / share_ + 1), " s left");
    }
    drawnColumns_ = std::clamp(line.size(), drawnColumns_, columns_);
    line.resize(drawnColumns_, ' ');
    std::fprintf(stderr, "\r%s", line.c_str());
}

void ProgressLine::clear() {
    if (drawnColumns_ > 0) {
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawnColumns_), "");
        drawnColumns_ = 0;
    }
}

} // namespace rv::cli
