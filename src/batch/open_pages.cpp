#include "batch/open_pages.hpp"

#include "formats/staged_output.hpp"
#include "preview/preview.hpp"

#include <thread>
#include <utility>

namespace rv {
namespace {

// Windows refuses to replace a file while a browser or a virus scanner is reading it.
constexpr int newsAttempts = 5;
constexpr std::chrono::milliseconds newsRetryPause{20};

} // namespace

OpenPages::OpenPages(const BatchRequest& request)
    : folder_(request.folder), overlays_(request.overlays), removal_([this] {
          for (const auto& [name, page] : pages_) {
              std::error_code absent;
              std::filesystem::remove(folder_ / toPath(newsFileName(name)), absent);
          }
      }) {}

void OpenPages::tellOfStart() {
    for (auto& [name, page] : pages_) {
        page.news.baking = true;
        publish(name);
    }
}

void OpenPages::tellOf(const JobOutcome& outcome) {
    const Uninterrupted whole;
    const bool hasPage = !outcome.preview.empty() ||
                         isPreviewOf(folder_ / toPath(previewFileName(outcome.name)), outcome.name);
    if (hasPage) {
        pages_[outcome.name].source = outcome.source;
    }
    for (auto& [name, page] : pages_) {
        // A scene that cannot be read has not said what its bakes are called.
        const bool mayBeIts = !outcome.manifest && outcome.variant.empty() && page.source == outcome.source;
        if (name == outcome.name || mayBeIts) {
            if (!outcome.preview.empty() && outcome.manifest) {
                page.news.stamp = pageStamp(*outcome.manifest, overlays_);
            }
            page.news.baking = false;
            page.news.error = outcome.failure ? outcome.failure->what() : "";
            page.news.warnings = outcome.manifest ? outcome.manifest->warnings : Warnings{};
            publish(name);
        }
    }
}

void OpenPages::tellOfEnd(const std::string& error) {
    for (auto& [name, page] : pages_) {
        if (std::exchange(page.news.baking, false)) {
            page.news.error =
                error.empty() ? concat("no scene makes a bake named ", quote(name), " any more") : error;
            publish(name);
        }
    }
}

/// News that cannot be written is no reason to stop baking.
void OpenPages::publish(const std::string& name) const {
    const Uninterrupted whole;
    for (int attempt = 0; attempt < newsAttempts; ++attempt) {
        try {
            writeWholeFile(folder_ / toPath(newsFileName(name)),
                           [&](OutputFile& file) { file.write(newsScript(pages_.at(name).news)); });
            return;
        } catch (const Error&) {
            std::this_thread::sleep_for(newsRetryPause);
        }
    }
}

} // namespace rv
