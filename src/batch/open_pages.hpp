// Keeps the pages of a watched batch told of what becomes of their scenes.
#pragma once

#include "batch/run.hpp"
#include "core/interruption.hpp"
#include "preview/page_news.hpp"

#include <map>

namespace rv {

/// The files that it writes are gone when it is, or at Ctrl-C. Call it from one thread at a time.
class OpenPages {
public:
    explicit OpenPages(const BatchRequest& request);

    void tellOfStart();
    void tellOf(const JobOutcome& outcome);
    /// `error` is one that stopped the whole batch, or is empty.
    void tellOfEnd(const std::string& error);

private:
    struct Page {
        Path source;
        PageNews news;
    };

    void publish(const std::string& name) const;

    Path folder_;
    bool overlays_;
    std::map<std::string, Page> pages_; ///< By the name of the bake.
    TidyUp removal_;
};

} // namespace rv
