#include "command_runner.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "cold_paths.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/report/phrases.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

std::string whole_identity(const Workload& workload) {
    const Work work = work_of(workload);
    return work.setup + work.action;
}

std::string identity_of_company(const Order& order) {
    return fmt::format("{}\n{}\n{}", order.command, text_at(order.variables, "X"),
                       text_at(order.variables, "Y"));
}

bool needs_a_search(const Workload& workload) {
    return workload.get<std::string>("remedy") == remedy::bandwidth_limit &&
           !workload.known<Bytes>("bandwidth");
}

/// By that one of its figures; or else by its time, for a byte if it moves many, as it may run for a fixed
/// time.
double cost_against(const Outcome& outcome, const Outcome& alone, const std::vector<OwnFigure>& figures,
                    std::size_t index) {
    const std::optional<double> own = outcome.figures.at(index);
    const std::optional<double> usual = alone.figures.at(index);
    if (own && usual) {
        const auto [above, below] =
            figures[index].better == Better::higher ? std::pair(*usual, *own) : std::pair(*own, *usual);
        constexpr double ruinous = 1000;
        return above == below ? 1 : std::min(above / below, ruinous);
    }
    const auto pace = [](const Outcome& run) {
        return run.time().count() / std::max(run.in_all.moved, 1_MiB).real();
    };
    return pace(outcome) / pace(alone);
}

}  // namespace

CommandRunner::CommandRunner(const Place& place, const ImageVolume* volume, Workload workload, Shared& shared)
    : place_(place),
      volume_(volume),
      workload_(std::move(workload)),
      shared_(shared),
      monitor_(place.monitor()) {}

std::vector<Measurement> CommandRunner::build(bool /*timed*/, Seed /*seed*/) {
    if (has_new_folder(workload_)) folder_.emplace(place_, volume_);
    if (!texts_at(workload_, "setup").empty()) {
        clear_abandoned_folders(place_.directory());
        scratch_.emplace(place_.directory(), choose_naming(place_.directory()), 1, Creation{});
        run_untimed("setup", workload_);
    }
    if (!texts_at(workload_, "server").empty()) start_server();
    // Here, so that the scheduler takes neither for the time of a trial.
    for (const Workload& action : shared_.actions) {
        if (work_of(action).setup != work_of(workload_).setup || !starts_together(action)) continue;
        if (const std::vector<Order> company = company_orders(action);
            std::ranges::any_of(company, [](const Order& own) { return !own.awaited; })) {
            shared_.experiment.on_long_step("watching the company get to work");
            static_cast<void>(start(company, action));
        }
        if (needs_a_search(action) && !shared_.limits.contains(whole_identity(action)))
            shared_.limits[whole_identity(action)] = search_limit(action);
    }
    return {};
}

void CommandRunner::start_server() {
    shared_.experiment.on_long_step("starting the server");
    Order server = order_for(workload_.get<std::string>("server"), workload_);
    server.role = Role::server;
    server.timeout = Seconds(workload_.get<double>("ready_timeout"));
    const std::optional<std::string> ready = workload_.known<std::string>("ready");
    server_.emplace(server, ready ? std::optional(order_for(*ready, workload_)) : std::nullopt);
}

std::vector<Measurement> CommandRunner::act(const Workload& workload, Seed seed) {
    const auto& remedy = workload.get<std::string>("remedy");
    std::vector<Start> starts;
    if (!starts_together(workload)) {
        std::vector<std::size_t> order(texts_at(workload, "commands").size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        shuffle(order, seed);
        starts.resize(order.size());
        for (const std::size_t index : order) starts[index] = start({timed_order(index, workload)}, workload);
    } else if (remedy == remedy::bandwidth_limit) {
        starts.push_back(start_with_limit(workload));
    } else {
        starts.push_back(start_together(
            workload, {.prefix = prefix_for(remedy), .limit = nullptr, .is_of_a_search = false}));
    }
    if (remedy != remedy::none) starts.back().readings.set(reading::shell, shell_of(workload));
    return measurements_of(starts, shared_.counters, own_figures_of(workload), remedy != remedy::none);
}

std::string CommandRunner::keep() {
    server_.reset();
    return folder_ ? folder_->keep() : "nothing, as the commands' files are their own";
}

Order CommandRunner::order_for(const std::string& command, const Workload& workload) const {
    Order order{
        .command = command, .shell = shell_of(workload), .grace = Seconds(workload.get<double>("grace"))};
    if (const auto seconds = workload.number("timeout")) order.timeout = Seconds(*seconds);
    for (const auto& [key, variable] : {std::pair{"x", "X"}, {"y", "Y"}}) {
        if (workload.get<std::string>(key) != "none") order.variables.set(variable, workload.at(key));
    }
    if (workload.number("streams")) order.variables.set("N", workload.at("streams"));
    if (scratch_) {
        order.variables.set(
            "SCRATCH", fmt::format("/proc/{}/fd/{}", ::getpid(), scratch_->files().front().descriptor()));
    }
    if (folder_) {
        order.enter = [&folder = *folder_] { folder.enter(); };
        for (const char* name : {"DIR", "PWD"}) order.variables.set(name, folder_->path());
        order.variables.set("HERE", std::filesystem::current_path().string());
    }
    return order;
}

Order CommandRunner::timed_order(std::size_t index, const Workload& workload) const {
    Order order = order_for(texts_at(workload, "commands").at(index), workload);
    order.counters = shared_.counters;
    if (index == 0) order.figures = own_figures_of(workload);
    return order;
}

std::vector<Order> CommandRunner::company_orders(const Workload& workload) const {
    std::vector<Order> orders;
    for (const std::string& command : texts_at(workload, "beside")) {
        Order& order = orders.emplace_back(order_for(command, workload));
        order.role = Role::company;
        order.timeout = Seconds(workload.get<double>("company_timeout"));
        if (const auto known = shared_.start_ups.find(identity_of_company(order));
            known != shared_.start_ups.end())
            order.awaited = known->second;
    }
    return orders;
}

std::string CommandRunner::run_untimed(const char* key, const Workload& workload) const {
    const std::optional<std::string> line = workload.known<std::string>(key);
    return line ? std::string(run_alone(order_for(*line, workload)).leftovers.text()) : "";
}

Start CommandRunner::prepare(const Workload& workload) const {
    if (folder_ && !server_ && !scratch_) folder_->empty();
    Start start;
    start.left_by_prepare = run_untimed("prepare", workload);
    // What the last commands left unwritten must not fall into this timing.
    place_.sync();
    Texts cold = texts_at(workload, "cold");
    for (std::string& path : cold) path = folder_ ? folder_->find(path) : path;
    start.readings = make_cold(cold);
    if (!cold.empty()) shared_.experiment.cold_start->push_out_all();
    return start;
}

Start CommandRunner::start(const std::vector<Order>& orders, const Workload& workload,
                           const Restraint& restraint) {
    Start start;
    try {
        start = prepare(workload);
        time(start, orders, restraint);
    } catch (const CommandFailed& failure) {
        if (server_) server_->check();
        if (start.left_by_prepare.empty()) throw;
        throw std::runtime_error(
            fmt::format("{}. What prepare had left running ({}) was ended; --server keeps a server",
                        failure.what(), start.left_by_prepare));
    }
    return start;
}

void CommandRunner::time(Start& start, const std::vector<Order>& orders, const Restraint& restraint) {
    Batch batch(orders);
    start.readings.set(reading::quiet, value_or_null(monitor_.wait_until_quiet(Seconds(0.01), Seconds(0.5))));
    const std::optional<DeviceActivity> before = monitor_.disk_activity();
    const std::optional<DeviceActivity> own_before = monitor_.activity();
    batch.start(Role::company);
    batch.wait_for(Role::company);
    if (server_) server_->start_measuring();
    batch.start(Role::job);
    if (restraint.is_of_a_search) {
        batch.wait_for_first();
        restraint.limit->change_to(1024_GiB);
    }
    batch.wait_for(Role::job);
    if (server_) start.server = server_->stop_measuring();
    batch.stop_company();
    const std::optional<DeviceActivity> after = monitor_.disk_activity();
    const std::optional<DeviceActivity> own_after = monitor_.activity();

    for (std::size_t index = 0; index < orders.size(); ++index) {
        const Outcome& outcome = batch.outcomes()[index];
        const bool is_company = orders[index].role == Role::company;
        (is_company ? start.company : start.timed).push_back(outcome);
        // Company that a remedy holds back shows nothing of its own ways.
        if (is_company && restraint.prefix.empty() && restraint.limit == nullptr)
            shared_.start_ups[identity_of_company(orders[index])] = outcome.start_up;
    }
    if (before && after) add_traffic(start, after->read - before->read, after->written - before->written);
    if (volume_ == nullptr || !own_before || !own_after) return;
    start.readings.set(volumes::reading::image_flushes,
                       static_cast<std::int64_t>(own_after->others - own_before->others));
    // What is still in memory has been written there all the same.
    if (!server_) place_.sync();
    const DeviceActivity all = monitor_.activity().value_or(*own_after);
    start.readings.set(reading::volume_moved,
                       (all.read - own_before->read) + (all.written - own_before->written));
}

Start CommandRunner::start_together(const Workload& workload, const Restraint& restraint) {
    std::vector<Order> orders;
    while (orders.size() < texts_at(workload, "commands").size())
        orders.push_back(timed_order(orders.size(), workload));
    std::ranges::move(company_orders(workload), std::back_inserter(orders));
    for (Order& order : std::span(orders).last(commands_to_restrain(workload).size())) {
        order.prefix = restraint.prefix;
        order.limit = restraint.limit;
    }
    return start(orders, workload, restraint);
}

const Device& CommandRunner::disk() const {
    static const Device none;
    const std::optional<Device>& device = place_.host().device;
    return device ? *device : none;
}

Start CommandRunner::start_with_limit(const Workload& workload) {
    const std::optional<Bytes> given = workload.known<Bytes>("bandwidth");
    const FoundLimit found = given ? FoundLimit{.rate = *given} : shared_.limits.at(whole_identity(workload));
    const BandwidthLimit limit(disk(), found.rate);
    Start start = start_together(workload, {.prefix = {}, .limit = &limit, .is_of_a_search = false});
    start.readings.set(reading::bandwidth, found.rate);
    start.readings.set(reading::cgroup_version, std::int64_t{limit.version()});
    if (!given) start.readings.set(reading::limit_sufficed, std::int64_t{found.suffices});
    return start;
}

FoundLimit CommandRunner::search_limit(const Workload& workload) {
    const Stopwatch watch;
    const Start free = start_together(workload, {});
    LimitSearch search{.lowest = 256_KiB, .try_limit = {}, .has_time = [&] {
                           return watch.elapsed() < shared_.search_time;
                       }};
    for (const Outcome& outcome : free.restrained()) {
        const bool is_company = outcome.time_of_progress > Seconds{};
        const TreeProgress& done = is_company ? outcome.progress : outcome.in_all;
        const double moved = std::max(done.read, done.written).real();
        search.free_rate += moved / (is_company ? outcome.time_of_progress : outcome.time()).count();
        // A timed command must get to its end under the limit, in every round.
        if (!is_company)
            search.lowest += Bytes{static_cast<std::uint64_t>(moved / (shared_.search_time.count() / 4))};
    }
    const Order first = timed_order(0, workload);
    // A load at a fixed rate shows its suffering only in its latency.
    std::size_t figure = 0;
    if (first.figures.size() > 1) {
        const Outcome alone = start({first}, workload).timed.front();
        const auto suffers = [&](std::size_t index) {
            return cost_against(free.timed.front(), alone, first.figures, index) > tolerated_cost;
        };
        while (figure < first.figures.size() && !suffers(figure)) ++figure;
        figure %= first.figures.size();
    }
    search.try_limit = [&](Bytes rate) {
        shared_.experiment.on_long_step("trying a limit of " + format_rate(rate.real()));
        const Outcome alone = start({first}, workload).timed.front();
        const BandwidthLimit limit(disk(), rate);
        const Start limited =
            start_together(workload, {.prefix = {}, .limit = &limit, .is_of_a_search = true});
        return cost_against(limited.timed.front(), alone, first.figures, figure);
    };
    return highest_good_limit(search);
}

}  // namespace fsshare::commands
