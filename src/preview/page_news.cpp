#include "preview/page_news.hpp"

#include "preview/page_array.hpp"
#include "stored/manifest.hpp"

namespace rv {

std::string pageStamp(const Manifest& manifest, bool overlays) {
    Json parts{overlays, manifest.provenance.programVersion, manifest.provenance.overrides};
    for (const auto* records : {&manifest.provenance.inputs, &manifest.files}) {
        for (const FileRecord& record : *records) {
            parts.push_back(record.digest.hash);
        }
    }
    return digestOf(tightJson(parts)).hash;
}

std::string newsScript(const PageNews& news) {
    const Json json{
        {"stamp", news.stamp}, {"baking", news.baking}, {"error", news.error}, {"warnings", news.warnings}};
    return concat("rigidvatNews(", tightJson(json), ");\n");
}

} // namespace rv
