#include "command_runner.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "batch.hpp"
#include "cold_paths.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {

CommandRunner::CommandRunner(const Place& place, const Texts& counters, Workload workload,
                             ColdStart& cold_start)
    : place_(place),
      counters_(counters),
      workload_(std::move(workload)),
      cold_start_(cold_start),
      monitor_(place.monitor()) {}

std::vector<Measurement> CommandRunner::build(bool /*timed*/, Seed /*seed*/) {
    if (texts_at(workload_, "setup").empty()) return {};
    clear_abandoned_folders(place_.directory());
    scratch_.emplace(place_.directory(), choose_naming(place_.directory()), 1, Creation{});
    run_untimed("setup", workload_);
    return {};
}

std::vector<Measurement> CommandRunner::act(const Workload& workload, Seed seed) {
    const auto& remedy = workload.get<std::string>("remedy");
    std::vector<Start> starts;
    if (!starts_together(workload)) {
        const Texts commands = texts_at(workload, "commands");
        std::vector<std::size_t> order(commands.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        shuffle(order, seed);
        starts.resize(order.size());
        for (const std::size_t index : order)
            starts[index] = start({order_for(commands[index], workload)}, workload);
    } else if (remedy == remedy::bandwidth_limit) {
        const Bytes rate = bandwidth_for(workload);
        const BandwidthLimit limit(place_.host().device.value_or(Device{}), rate);
        starts.push_back(start_together(workload, {}, &limit));
        starts.back().readings.set(reading::bandwidth, rate);
        starts.back().readings.set(reading::cgroup_version, std::int64_t{limit.version()});
    } else {
        starts.push_back(start_together(workload, prefix_for(remedy), nullptr));
    }
    return measurements_of(starts, counters_, remedy != remedy::none);
}

Order CommandRunner::order_for(const std::string& command, const Workload& workload) const {
    Order order{.command = command, .grace = Seconds(workload.get<double>("grace")), .counters = counters_};
    if (const auto seconds = workload.number("timeout")) order.timeout = Seconds(*seconds);
    for (const auto& [key, variable] : {std::pair{"x", "X"}, {"y", "Y"}}) {
        if (workload.get<std::string>(key) != "none") order.variables.set(variable, workload.at(key));
    }
    if (scratch_) {
        order.variables.set(
            "SCRATCH", fmt::format("/proc/{}/fd/{}", ::getpid(), scratch_->files().front().descriptor()));
    }
    return order;
}

void CommandRunner::run_untimed(const char* key, const Workload& workload) const {
    for (const std::string& command : texts_at(workload, key))
        static_cast<void>(Batch({order_for(command, workload)}).run());
}

Start CommandRunner::start(std::vector<Order> orders, const Workload& workload) const {
    run_untimed("prepare", workload);
    // What the last commands left unwritten must not fall into this timing.
    place_.sync();
    Start start{.timed = {}, .company = {}, .readings = make_cold(texts_at(workload, "cold"))};
    if (!texts_at(workload, "cold").empty()) cold_start_.push_out_all();
    Batch batch(orders);
    start.readings.set(reading::quiet, value_or_null(monitor_.wait_until_quiet(Seconds(0.01), Seconds(0.5))));

    const std::optional<DeviceActivity> before = monitor_.disk_activity();
    const std::vector<Outcome> outcomes = batch.run();
    const std::optional<DeviceActivity> after = monitor_.disk_activity();

    Outcome own;
    for (std::size_t index = 0; index < orders.size(); ++index) {
        (orders[index].is_company ? start.company : start.timed).push_back(outcomes[index]);
        own.read += outcomes[index].read;
        own.written += outcomes[index].written;
        own.write_calls += outcomes[index].write_calls;
    }
    if (!before || !after) return start;
    start.readings.set(reading::disk_read, after->read - before->read);
    start.readings.set(reading::disk_written, after->written - before->written);
    start.readings.set(reading::own_read, own.read);
    start.readings.set(reading::own_written, own.written);
    start.readings.set(reading::own_write_calls, static_cast<std::int64_t>(own.write_calls));
    return start;
}

Start CommandRunner::start_together(const Workload& workload, const Texts& prefix,
                                    const BandwidthLimit* limit) const {
    std::vector<Order> orders;
    for (const std::string& command : texts_at(workload, "commands"))
        orders.push_back(order_for(command, workload));
    for (const std::string& command : texts_at(workload, "beside")) {
        Order& order = orders.emplace_back(order_for(command, workload));
        order.is_company = true;
        order.timeout.reset();
        order.counters.clear();
    }
    for (Order& order : std::span(orders).last(commands_to_restrain(workload).size())) {
        order.prefix = prefix;
        order.limit = limit;
    }
    return start(std::move(orders), workload);
}

/// About a third of what the commands to hold back move without a limit, as a power of two, so that
/// executions agree on it.
Bytes CommandRunner::bandwidth_for(const Workload& workload) {
    if (const auto given = workload.known<Bytes>("bandwidth")) return *given;
    const std::string work = work_of(workload).action;
    if (!bandwidths_.contains(work)) {
        double rate = 0;
        for (const Outcome& outcome : start_together(workload, {}, nullptr).restrained())
            rate += std::max(outcome.read, outcome.written).real() / outcome.time().count();
        bandwidths_[work] = {
            static_cast<std::uint64_t>(std::exp2(std::round(std::log2(std::max(rate / 3, (1_MiB).real())))))};
    }
    return bandwidths_[work];
}

}  // namespace fsshare::commands
