#include "fsshare/storage/cold_start.hpp"

#include <algorithm>

#include "fsshare/storage/ballast.hpp"

namespace fsshare {

ColdStart::ColdStart(DiskCache cache, std::shared_ptr<Ballast> ballast, double speed)
    : cache_(std::move(cache)), ballast_(std::move(ballast)), speed_(speed) {}

Bytes ColdStart::distance() const {
    return ballast_ ? cache_.bytes.value_or(Bytes{0}) * 2 : Bytes{0};
}

Seconds ColdStart::longest_push() const {
    return Seconds(ballast_ ? distance().real() / speed_ : 0);
}

void ColdStart::touch(Data data, Bytes size) {
    if (!ballast_) return;
    forget(data);
    touches_.push_back({.data = data, .size = size, .ballast_before = ballast_read_});
    drop_what_is_out();
}

void ColdStart::forget(Data data) {
    std::erase_if(touches_, [data](const Touch& touch) { return touch.data == data; });
}

Bytes ColdStart::lacking_for(Data data) const {
    const auto own = std::ranges::find(touches_, data, &Touch::data);
    if (own == touches_.end()) return {};
    Bytes passed = ballast_read_ - own->ballast_before;
    for (auto later = own + 1; later != touches_.end(); ++later) passed += later->size;
    return distance() - std::min(passed, distance());
}

void ColdStart::push_out(Data data) {
    push(lacking_for(data));
}

void ColdStart::push_out_all() {
    push(distance());
}

void ColdStart::push(Bytes amount) {
    if (amount == Bytes{0}) return;
    ballast_->read_on(amount);
    ballast_read_ += amount;
    drop_what_is_out();
}

void ColdStart::drop_what_is_out() {
    while (!touches_.empty() && lacking_for(touches_.front().data) == Bytes{0})
        touches_.erase(touches_.begin());
}

}  // namespace fsshare
