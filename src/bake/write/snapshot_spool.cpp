#include "bake/write/snapshot_spool.hpp"

namespace rv {

void SnapshotSpool::add(encoding::Snapshot& snapshot) {
    if (snapshot.colors != colors_) {
        colors_ = snapshot.colors;
        colorsAt_ = file_.size();
        file_.append(colors_->data(), colors_->size() * sizeof(Color));
    }
    entries_.push_back({file_.size(), colorsAt_});
    for (const encoding::Column* column : snapshot.columns()) {
        file_.append(column->data(), column->size() * sizeof(float));
    }
}

void SnapshotSpool::read(std::uint32_t frame, encoding::Snapshot& snapshot) {
    const Entry& entry = entries_[frame];
    if (entry.colorsAt != colorsAt_) {
        auto colors = std::make_shared<std::vector<Color>>(colors_->size());
        file_.read(entry.colorsAt, colors->data(), colors->size() * sizeof(Color));
        colors_ = colors;
        colorsAt_ = entry.colorsAt;
    }
    snapshot.colors = colors_;
    std::uint64_t position = entry.columnsAt;
    for (encoding::Column* column : snapshot.columns()) {
        file_.read(position, column->data(), column->size() * sizeof(float));
        position += column->size() * sizeof(float);
    }
}

} // namespace rv
