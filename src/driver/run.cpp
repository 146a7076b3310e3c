#include "fsshare/driver/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/runner/fitting.hpp"
#include "place_run.hpp"

namespace fsshare {
namespace {

using Places = std::vector<std::unique_ptr<PlaceRun>>;

/// Places that take turns all keep their files meanwhile.
bool fit_side_by_side(const Places& places) {
    constexpr std::uint64_t spare_files = 32;
    std::map<std::string, Bytes> needed;
    std::uint64_t open_files = 0;
    for (const auto& place : places) {
        const Host& host = place->host();
        const std::string file_system = host.device ? host.device->name : host.mount.value_or(Mount{}).source;
        const Bytes sum = needed[file_system] += place->totals().space;
        if (sum > room_in(place->directory()).bytes.value_or(sum)) return false;
        open_files += place->totals().open_files + spare_files;
    }
    return raise_open_file_limit(open_files) >= open_files;
}

Progress sum_of(const std::vector<Progress>& places, const std::string& step) {
    Progress sum{.left = Seconds{}, .step = step};
    for (const Progress& place : places) {
        sum.spent.time += place.spent.time;
        sum.left = sum.left && place.left ? std::optional(*sum.left + *place.left) : std::nullopt;
        sum.at_most = sum.at_most || place.at_most;
        sum.pairs_done += place.pairs_done;
        sum.pairs_planned += place.pairs_planned;
    }
    return sum;
}

/// All do the same work, so the slowest decides how much.
void run_in_turns(std::span<const std::unique_ptr<PlaceRun>> places, Listener& listener) {
    std::vector<Progress> progress(places.size());
    const auto shower_for = [&](std::size_t index) {
        return [&, index](const Progress& own) {
            progress[index] = own;
            listener.show_progress(sum_of(progress, own.step));
        };
    };
    Shortening shortening;
    for (std::size_t index = 0; index < places.size() && !stop_was_asked(); ++index) {
        for (const auto& [table, divisor] : places[index]->survey(shower_for(index)))
            shortening[table] = std::max(shortening[table], divisor);
    }
    for (std::size_t index = 0; index < places.size() && !stop_was_asked(); ++index)
        places[index]->begin(shortening, places.size(), shower_for(index));
    for (bool any = true; any;) {
        any = false;
        for (std::size_t index = 0; index < places.size(); ++index) {
            const bool goes_on = places[index]->step();
            if (!goes_on) progress[index].left = Seconds{};
            any = any || goes_on;
        }
    }
    listener.end_progress();
}

/// An execution that is appended shortens its work as the result's first did.
void shorten_like(Scenario& scenario, const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    try {
        Input input(path);
        shorten(scenario, read_header(input).scenario.shortened, kind_of(scenario));
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot append to {}: {}", path, error.what()));
    }
}

}  // namespace

Run::Run(Scenario scenario, RunRequest request, Listener& listener)
    : scenario_(std::move(scenario)), request_(std::move(request)), listener_(listener) {
    if (request_.directories.size() > 1 && !kind_of(scenario_).uses_storage) {
        throw InputError("this scenario uses no disk, so there are none to compare; leave --dir out");
    }
    if (const auto check = kind_of(scenario_).check_depends_on_directory;
        check != nullptr && request_.directories.size() > 1)
        check(scenario_);
    for (const std::string& remark : scenario_.remarks) listener.tell("warning: " + remark);
    const bool uses_storage = kind_of(scenario_).uses_storage;
    if (!uses_storage && !request_.directories.empty()) {
        listener.tell(
            "warning: this scenario uses no disk, so " +
            open_target(request_.directories.front(), "this scenario uses no disk, so leave --dir out")
                .name() +
            " plays no part");
    }
    if (request_.directories.empty()) request_.directories = {"."};
    std::vector<Host> hosts;
    hosts.reserve(request_.directories.size());
    for (const std::string& directory : request_.directories)
        hosts.push_back((uses_storage ? Place(directory) : Place()).host());
    locations_ = locations_for(request_, scenario_.name, hosts);

    for (const ResultLocation& location : locations_) {
        Scenario own = scenario_;
        if (request_.append && location.path) shorten_like(own, *location.path);
        places_.push_back(
            std::make_unique<PlaceRun>(own, request_.directories[places_.size()], request_, listener));
    }
}

Run::~Run() = default;

PlanPreviews Run::preview() const {
    PlanPreviews previews;
    for (std::size_t index = 0; index < places_.size(); ++index)
        previews.add(places_[index]->preview(locations_[index]));
    return previews;
}

std::vector<Report> Run::execute() {
    apply_scheduling(scenario_);
    for (const auto& place : places_) {
        const std::string& directory = place->host().directory;
        if (kind_of(scenario_).uses_storage) locks_.try_emplace(directory, directory);
    }
    for (std::size_t index = 0; index < places_.size(); ++index) places_[index]->prepare(locations_[index]);

    // The work of a timeline never pauses.
    const bool could_take_turns = places_.size() > 1 && scenario_.course != Course::timeline;
    const bool in_turns = could_take_turns && fit_side_by_side(places_);
    if (could_take_turns && !in_turns) {
        listener_.tell(
            "warning: the directories run one after another instead of taking turns, as there is not enough "
            "space or not enough open files for all at once");
    }
    // The other disks still run if one fails, but a signal ends them all.
    const std::size_t at_once = in_turns ? places_.size() : 1;
    for (std::size_t first = 0; first < places_.size(); first += at_once)
        run_in_turns(std::span(places_).subspan(first, at_once), listener_);
    std::vector<Report> reports;
    for (const auto& place : places_) {
        if (std::optional<Report> report = place->report()) reports.push_back(std::move(*report));
    }
    return reports;
}

std::vector<std::string> Run::stored_paths() const {
    std::vector<std::string> paths;
    for (const auto& place : places_) {
        if (const std::optional<std::string> path = place->stored_path()) paths.push_back(*path);
    }
    return paths;
}

bool Run::conclude() const {
    bool whole = true;
    for (const auto& place : places_) whole = place->conclude() && whole;
    return whole;
}

}  // namespace fsshare
