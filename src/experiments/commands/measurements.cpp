#include "measurements.hpp"

#include <algorithm>
#include <span>

#include "fsshare/base/text.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/runner/counter_readings.hpp"
#include "fsshare/runner/usage_readings.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

Seconds span_of(const std::vector<Outcome>& outcomes) {
    return std::ranges::max(outcomes, {}, &Outcome::end).end -
           std::ranges::min(outcomes, {}, &Outcome::start).start;
}

/// The servers' waits and I/O count as the commands'.
void add_accounts(Fields& readings, std::span<const Outcome> outcomes, std::span<const Outcome> servers,
                  const Texts& counters) {
    Outcome sum;
    for (const auto& group : {outcomes, servers}) {
        for (const Outcome& outcome : group) {
            sum.cpu_wait += outcome.cpu_wait;
            sum.disk_wait += outcome.disk_wait;
            sum.in_all.read += outcome.in_all.read;
            sum.in_all.written += outcome.in_all.written;
        }
    }
    std::vector<std::optional<double>> counts(counted_events(counters).size(), 0.0);
    for (const Outcome& outcome : outcomes) {
        for (const auto time : {&Usage::user_time, &Usage::system_time})
            sum.usage.*time += outcome.usage.*time;
        for (const auto count : {&Usage::voluntary_switches, &Usage::involuntary_switches,
                                 &Usage::minor_faults, &Usage::major_faults})
            sum.usage.*count += outcome.usage.*count;
        sum.in_all.moved += outcome.in_all.moved;
        sum.in_all.calls += outcome.in_all.calls;
        for (std::size_t index = 0; index < counts.size(); ++index) {
            const std::optional<double>& own = outcome.counts.at(index);
            std::optional<double>& count = counts[index];
            count = own && count ? std::optional(*own + *count) : std::nullopt;
        }
    }
    add_usage(readings, {.time = std::ranges::min(outcomes, {}, &Outcome::began).began}, sum.usage,
              std::nullopt);
    add_counts(readings, counters, counts);
    readings.set(reading::cpu_wait, sum.cpu_wait.count());
    readings.set(reading::disk_wait, sum.disk_wait.count());
    readings.set(reading::read_bytes, sum.in_all.read);
    readings.set(reading::written_bytes, sum.in_all.written);
    readings.set(reading::moved_bytes, sum.in_all.moved);
    readings.set(reading::calls, static_cast<std::int64_t>(sum.in_all.calls));
}

/// Company that a remedy holds back may well get nothing done.
bool is_idle(const Outcome& company, bool has_remedy) {
    const TreeProgress& done = company.progress;
    return company.start_up.activity == Activity::nothing ||
           (!has_remedy && !company.was_awake && done.moved + done.read + done.written == Bytes{0} &&
            done.cpu_time < company.time_of_progress / 100);
}

void add_company(Fields& readings, const Start& start, bool has_remedy) {
    Bytes written;
    for (const Outcome& outcome : start.restrained()) written += outcome.in_all.written;
    if (start.timed.size() + start.company.size() > 1) readings.set(reading::company_written, written);
    if (start.company.empty()) {
        if (start.timed.size() > 1)
            readings.set(reading::company_seconds, span_of(start.restrained()).count());
        return;
    }
    double rate = 0;
    double cpus = 0;
    std::int64_t restarts = 0;
    Bytes storage;
    for (const Outcome& outcome : start.company) {
        rate += outcome.progress.moved.real() / outcome.time_of_progress.count();
        cpus += outcome.progress.cpu_time / outcome.time_of_progress;
        restarts += outcome.restarts;
        storage += outcome.in_all.read + outcome.in_all.written;
    }
    readings.set(reading::company_rate, rate);
    readings.set(reading::company_cpus, cpus);
    readings.set(reading::company_restarts, restarts);
    readings.set(reading::company_storage, storage);
    readings.set(reading::company_idle,
                 std::int64_t{std::ranges::all_of(
                     start.company, [has_remedy](const Outcome& own) { return is_idle(own, has_remedy); })});
}

double overlap_of(const Outcome& own, const Start& start) {
    double overlap = 0;
    for (const Outcome& other : start.timed) {
        if (&other != &own) overlap = std::max(overlap, Seconds(other.end - own.start) / own.time());
    }
    for (const Outcome& other : start.company) overlap = std::max(overlap, other.running / other.time());
    return std::min(overlap, 1.0);
}

/// Among timed commands, one may be over before another has got going.
std::optional<double> overlap_of_work(const Outcome& own, const Start& start) {
    std::optional<double> overlap;
    for (const Outcome& other : start.timed) {
        if (&other == &own || !other.at_work || !start.company.empty()) continue;
        overlap =
            std::max(overlap.value_or(0), std::min(1.0, Seconds(own.end - *other.at_work) / own.time()));
    }
    return overlap;
}

void add_leftovers(Fields& readings, const Start& start) {
    Texts names{start.left_by_prepare};
    for (const Outcome& outcome : start.timed) names.emplace_back(outcome.leftovers.text());
    std::erase(names, "");
    if (!names.empty()) readings.set(reading::leftovers, join(names, ", "));
}

/// Commands show the storage's speed only if they spend much of their time waiting for it.
Traffic traffic_of(const Measurement& total) {
    const Bytes read = total.readings.get<Bytes>(reading::read_bytes);
    const Bytes written = total.readings.get<Bytes>(reading::written_bytes);
    if (std::max(read, written) < 1_MiB || total.readings.number(reading::disk_wait) < total.time.count() / 4)
        return {};
    return {.phase = read > written ? Phase::read : Phase::write, .bytes = std::max(read, written)};
}

void add_overlaps(Fields& readings, const Outcome& outcome, const Start& start, bool has_remedy,
                  bool is_first) {
    // A command that a remedy holds back is meant to outlast the first.
    const bool is_held_back = has_remedy && start.company.empty() && !is_first;
    if (start.timed.size() + start.company.size() > 1 && !is_held_back)
        readings.set(reading::overlap, overlap_of(outcome, start));
    if (const std::optional<double> overlap = overlap_of_work(outcome, start); overlap && !has_remedy)
        readings.set(reading::overlap_of_work, *overlap);
}

TreeProgress own_traffic_of(const Start& start) {
    std::vector<Outcome> all = start.timed;
    all.insert(all.end(), start.company.begin(), start.company.end());
    if (start.server) all.push_back(*start.server);
    TreeProgress own;
    for (const Outcome& outcome : all) {
        own.read += outcome.in_all.read;
        own.written += outcome.in_all.written;
        own.write_calls += outcome.in_all.write_calls;
    }
    return own;
}

/// Sizes and counts add up, and the disk was quiet only if it always was.
void add_up(Fields& sum, const Fields& readings) {
    for (const auto& [name, value] : readings) {
        if (const auto* size = std::get_if<Bytes>(&value)) {
            sum.set(name, *size + sum.known<Bytes>(name).value_or(Bytes{0}));
        } else if (const auto* count = std::get_if<std::int64_t>(&value)) {
            sum.set(name, *count + sum.known<std::int64_t>(name).value_or(0));
        } else if (sum.known<bool>(name) != false) {
            sum.set(name, value);
        }
    }
}

}  // namespace

std::vector<Outcome> Start::restrained() const {
    return company.empty() ? std::vector(timed.begin() + 1, timed.end()) : company;
}

void add_traffic(Start& start, Bytes disk_read, Bytes disk_written) {
    const TreeProgress own = own_traffic_of(start);
    start.readings.set(reading::disk_read, disk_read);
    start.readings.set(reading::disk_written, disk_written);
    start.readings.set(reading::own_read, own.read);
    start.readings.set(reading::own_written, own.written);
    start.readings.set(reading::own_write_calls, static_cast<std::int64_t>(own.write_calls));
}

std::vector<Measurement> measurements_of(const std::vector<Start>& starts, const Texts& counters,
                                         const std::vector<OwnFigure>& figures, bool has_remedy) {
    std::vector<Measurement> measurements;
    Measurement total{.measure = measure::total, .readings = {}};
    std::vector<Outcome> all;
    std::vector<Outcome> servers;
    Bytes written;
    for (const Start& start : starts) {
        Fields shared = start.readings;
        add_company(shared, start, has_remedy);
        add_leftovers(shared, start);
        if (start.server) servers.push_back(*start.server);
        for (const Outcome& outcome : start.timed) {
            Measurement own{
                .measure = measure::of_command(all.size()), .time = outcome.time(), .readings = shared};
            add_accounts(own.readings, {&outcome, 1}, std::span(servers).last(start.server ? 1 : 0),
                         counters);
            add_overlaps(own.readings, outcome, start, has_remedy, all.empty());
            for (std::size_t index = 0; index < figures.size(); ++index) {
                if (const std::optional<double> value = outcome.figures.at(index))
                    own.readings.set(figures[index].compared().reading, *value);
            }
            measurements.push_back(std::move(own));
            all.push_back(outcome);
        }
        total.time += span_of(start.timed);
        written += own_traffic_of(start).written;
        add_up(total.readings, shared);
    }
    add_accounts(total.readings, all, servers, counters);
    total.readings.set(fsshare::reading::unplanned_written, written);
    measurements.push_back(
        {.measure = measure::user_time,
         .time = Seconds(total.readings.number(fsshare::reading::user_seconds).value_or(0)),
         .readings = total.readings});
    // How much a server writes follows its checkpoints, not the storage.
    if (servers.empty()) total.traffic = traffic_of(total);
    measurements.push_back(std::move(total));
    return measurements;
}

}  // namespace fsshare::commands
