#include "fsshare/experiments/files/timed_window.hpp"

#include <algorithm>
#include <utility>

#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/runner/counter_readings.hpp"
#include "fsshare/runner/usage_readings.hpp"

namespace fsshare::files {

TimedWindow::TimedWindow(const Target& target, Direction direction, Company* company)
    : target_(target),
      direction_(direction),
      company_(company),
      counters_(target.counters, Counted::with_threads) {}

void TimedWindow::read_traffic(Moment& moment) const {
    moment.device = target_.monitor.activity();
    moment.disk = target_.monitor.disk_activity();
    moment.from_storage = bytes_from_storage();
}

// Streams with a rate build up their queue over several blocks, which a short trial would never see.
void TimedWindow::lead_in() {
    company_->start();
    pause_for(std::clamp(company_->period() * 3, Seconds(0.3), Seconds(3)));
    company_before_ = company_->tally();
    company_from_storage_ = company_->from_storage();
}

// The usage is read nearest to the timing, so that it does not count the reading of the others.
void TimedWindow::start(const std::function<void()>& last) {
    const bool is_paced = company_ != nullptr && company_->period() > Seconds{};
    if (is_paced) lead_in();
    migrations_.emplace();
    read_traffic(start_);
    if (last) last();
    start_.usage = process_usage();
    if (is_paced) start_.company = company_->tally();
    if (company_ != nullptr && !is_paced) company_->start();
    counters_.start();
    watch_ = {};
}

void TimedWindow::lap() {
    lap_.time = watch_.elapsed();
    if (company_ != nullptr) lap_.company = company_->tally();
    lap_.usage = process_usage();
    lap_.counts = counters_.counts();
    lap_.device = target_.monitor.activity();
}

void TimedWindow::stop(const std::function<void()>& first) {
    end_.time = watch_.elapsed();
    counters_.stop();
    if (company_ != nullptr) end_.company = company_->tally();
    end_.usage = process_usage();
    if (first) first();
    // Before the process's count, so that a read in between cannot make ours look smaller than it is.
    if (company_ != nullptr) company_from_storage_ = company_->from_storage() - company_from_storage_;
    read_traffic(end_);
    end_.counts = counters_.counts();
    if (migrations_) end_.migrations = migrations_->so_far();
    if (company_ == nullptr) return;
    company_in_all_ = company_->tally();
    company_->stop();
}

void TimedWindow::add_company(Fields& readings, const Moment& end) const {
    readings.set(reading::background_bytes, end.company.moved - start_.company.moved);
    readings.set(reading::background_due, end.company.due - start_.company.due);
    if (company_->period() > Seconds{})
        readings.set(reading::background_lag, end.company.longest_lag.count());
    readings.set(reading::background_read, company_from_storage_);
    // What was in flight at the start reaches the disk inside the window.
    readings.set(reading::background_written,
                 company_in_all_.written - std::min(company_before_.written, company_before_.moved));
    readings.set(reading::background_flushes, static_cast<std::int64_t>(company_in_all_.flushes));
}

Measurement TimedWindow::whole(const char* measure, Fields readings) const {
    return until(end_, measure, std::move(readings));
}

Measurement TimedWindow::until_lap(const char* measure, Fields readings) const {
    return until(lap_, measure, std::move(readings));
}

Measurement TimedWindow::until(const Moment& end, const char* measure, Fields readings) const {
    // Our I/O is told from a stranger's over the whole window, as buffered data reaches the disk only at its
    // end.
    readings.set(reading::storage,
                 start_.from_storage && end_.from_storage
                     ? std::max(*end_.from_storage - *start_.from_storage, company_from_storage_) -
                           company_from_storage_
                     : Value());
    if (company_ != nullptr) add_company(readings, end);
    if (target_.image_home != nullptr && start_.device && end_.device) {
        readings.set(reading::image_read, end_.device->read - start_.device->read);
        readings.set(reading::image_written, end_.device->written - start_.device->written);
        readings.set(reading::image_flushes,
                     static_cast<std::int64_t>(end_.device->others - start_.device->others));
    }
    if (start_.disk && end_.disk) {
        readings.set(reading::disk_read, end_.disk->read - start_.disk->read);
        readings.set(reading::disk_written, end_.disk->written - start_.disk->written);
    }
    if (start_.device && end.device && (target_.monitor.surely_counts() || start_.device != end_.device)) {
        const auto requests =
            direction_ == Direction::read ? &DeviceActivity::reads : &DeviceActivity::writes;
        readings.set(reading::requests,
                     static_cast<std::int64_t>((*end.device).*requests - (*start_.device).*requests));
        readings.set(reading::device_read, end.device->read - start_.device->read);
        readings.set(reading::device_written, end.device->written - start_.device->written);
    }
    add_usage(readings, start_.usage, end.usage, end.migrations);
    add_counts(readings, target_.counters, end.counts);
    return {.measure = measure, .time = end.time, .readings = std::move(readings)};
}

}  // namespace fsshare::files
