#include "client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/direct_io.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/signals.hpp"
#include "merge.hpp"
#include "run_folder.hpp"

namespace fsshare::cluster {
namespace {

/// A client may remember for a while that a name was not there.
File wait_for_folder(const File& parent, const std::string& name) {
    constexpr Seconds patience{3};
    for (const Stopwatch watch;; pause_for(Seconds(0.05))) {
        try {
            return parent.open_entry(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        } catch (const SystemError& error) {
            if (error.number() != ENOENT) throw;
            if (watch.elapsed() < patience) continue;
            throw std::runtime_error(fmt::format(
                "{} is not shared with rank 0, as a folder that it has made there cannot be seen; "
                "give every rank a --dir on one shared file system",
                parent.name()));
        }
    }
}

/// Only a request's receiver knows which numbers are sizes or shares, by the keys.
Workload typed(const Json& json) {
    Workload workload = fields_of(json);
    for (const Key& key : files::schema().keys) {
        if (!workload.number(key.name)) continue;
        if (key.type == KeyType::size) workload.set(key.name, json.at(std::string(key.name)).get<Bytes>());
        if (key.type == KeyType::percent)
            workload.set(key.name, Share{workload.number(key.name).value_or(0)});
    }
    return workload;
}

/// `whole` is the time of the first measurement. The others end earlier by as much as they do on the last
/// client.
void set_times(std::vector<Measurement>& measurements, Pacer::Mode mode, Seconds whole) {
    for (Measurement& measurement : measurements) {
        const std::vector<double>& seconds = measurement.clients;
        measurement.time =
            mode == Pacer::Mode::in_turn
                ? Seconds(std::accumulate(seconds.begin(), seconds.end(), 0.0))
                : whole - Seconds(std::ranges::max(measurements.front().clients) - std::ranges::max(seconds));
    }
}

}  // namespace

Request shared_request(World& world, const Request& request) {
    const Json json = parse_json(world.broadcast(json_line({{"step", request.step},
                                                            {"place", request.place},
                                                            {"set", request.set},
                                                            {"text", request.text},
                                                            {"workload", json_of(request.workload)},
                                                            {"contents", request.contents},
                                                            {"choices", request.choices},
                                                            {"timed", request.timed}})));
    return {.step = json.at("step"),
            .place = json.at("place"),
            .set = json.at("set"),
            .text = json.at("text"),
            .workload = typed(json.at("workload")),
            .contents = json.at("contents"),
            .choices = json.at("choices"),
            .timed = json.at("timed")};
}

Client::Client(World& world, const std::string& directory, const Scenario& scenario)
    : world_(world),
      place_(directory),
      outer_(files::target_in(place_.directory(), place_.host(), scenario.counters)) {}

Answer Client::serve(const Request& request) {
    if (request.step == Request::Step::build || request.step == Request::Step::act)
        return work_on_files(request);
    std::optional<std::string> failure;
    try {
        failure = do_untimed(request);
    } catch (const Stopped&) {
        throw;
    } catch (const std::exception& error) {
        failure = error.what();
    }
    return {.failure = world_.first_failure(failure)};
}

std::optional<std::string> Client::do_untimed(const Request& request) {
    using Step = Request::Step;
    const auto takes_part = [&] { return world_.rank() < files::clients_plan(request.workload).count; };
    if (request.step == Step::see_folder)
        static_cast<void>(wait_for_folder(place_.directory(), request.text));
    if (request.step == Step::find_obstacle && takes_part())
        return abilities_.obstacle_to(request.workload, request.text);
    if (request.step == Step::check_limits && takes_part())
        files::check_process_limits(outer_, request.workload);
    if (request.step == Step::begin) begin();
    if (request.step == Step::keep && sets_.contains(request.set))
        sets_[request.set].files->leave(request.text);
    if (request.step == Step::discard) sets_.erase(request.set);
    return std::nullopt;
}

void Client::begin() {
    run_folder_ = wait_for_folder(place_.directory(), RunFolder::name);
    files::Target& target = inner_.emplace(files::target_in(run_folder_, place_.host(), outer_.counters));
    target.naming = choose_naming(run_folder_);
    target.buffers_direct_writes = files::buffers_direct_writes(target);
}

Answer Client::work_on_files(const Request& request) {
    const files::ClientsPlan clients = files::clients_plan(request.workload);
    Pacer::Mode mode = clients.in_turn ? Pacer::Mode::in_turn : Pacer::Mode::together;
    if (!request.timed) mode = Pacer::Mode::untimed;
    Pacer pacer(world_, mode);
    pacer_ = &pacer;
    std::vector<Measurement> own;
    const std::optional<std::string> failure = pacer.run([&] {
        try {
            if (world_.rank() < clients.count) own = work_alone(request);
        } catch (const WrongData& error) {
            if (!sets_.at(request.set).files->splits_pages()) throw;
            throw WrongData(
                fmt::format("{}. The clients write parts of the same pages, and NFS loses bytes that way. To "
                            "rule that out, make the files, blocks and calls multiples of {}",
                            error.what(), exact_size(page_size())));
        }
    });
    pacer_ = nullptr;
    if (sets_.contains(request.set)) sets_[request.set].files->close();
    Answer answer{.failure = world_.first_failure(failure)};
    if (answer.failure || !request.timed) return answer;

    // A write gives `write` and `write_calls`.
    const std::size_t sorts = request.step == Request::Step::build ? 2 : 1;
    for (std::size_t sort = 0; sort < sorts; ++sort) {
        answer.measurements.push_back(
            merged(world_, own.empty() ? nullptr : &own.at(sort), clients.count, outer_.counters));
    }
    if (world_.rank() == 0) set_times(answer.measurements, mode, pacer.time());
    return answer;
}

std::vector<Measurement> Client::work_alone(const Request& request) {
    const int continued = times_continued();
    const std::size_t rank = world_.rank();
    const Seed choices = Seed(request.choices) / rank;
    std::vector<Measurement> measurements;
    if (request.step == Request::Step::build) {
        if (!inner_) throw std::logic_error("the run has not begun");
        auto files = std::make_unique<ClientFiles>(wait_for_folder(run_folder_, request.set),
                                                   request.workload, rank, pacer_);
        ClientFiles* const own = files.get();
        auto work = std::make_unique<files::FileSet>(*inner_, request.workload, Seed(request.contents),
                                                     std::move(files));
        const OwnSet& set = sets_[request.set] = {.work = std::move(work), .files = own};
        measurements = set.work->build(request.timed, choices);
    } else {
        const files::ClientsPlan clients = files::clients_plan(request.workload);
        const OwnSet& set = sets_.at(request.set);
        set.files->turn_to_data_of(
            clients.read_by_writer ? rank : writer_for(rank, std::span(world_.hosts()).first(clients.count)));
        measurements = set.work->act(request.workload, choices);
    }
    sets_.at(request.set).files->close();
    for (Measurement& measurement : measurements) {
        if (times_continued() != continued) measurement.readings.set(reading::paused, true);
    }
    return measurements;
}

Fields Client::inspect(const std::string& set) {
    const auto& [work, files] = sets_.at(set);
    files->turn_to_data_of(world_.rank());
    files->reopen_for_reading(0);
    Fields readings = work->inspect();
    files->close();
    return readings;
}

}  // namespace fsshare::cluster
