#include "fsshare/driver/run.hpp"

#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/signals.hpp"
#include "place_run.hpp"
#include "stored_tables.hpp"

namespace fsshare {

Run::Run(Scenario scenario, RunRequest request, Listener& listener)
    : scenario_(std::move(scenario)), request_(std::move(request)) {
    if (request_.directories.size() > 1 && !kind_of(scenario_).uses_storage) {
        throw InputError("this scenario uses no disk, so there are none to compare; leave --dir out");
    }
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
        const bool looks_back = request_.append && request_.may_take_stored_tables && location.path;
        places_.push_back(std::make_unique<PlaceRun>(
            looks_back ? with_stored_tables(scenario_, *location.path, request_.overrides) : scenario_,
            request_.directories[places_.size()], request_, listener));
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

    std::vector<Report> reports;
    for (const auto& place : places_) {
        // The other disks still run if one fails, but a signal ends them all.
        if (stop_was_asked()) break;
        if (std::optional<Report> report = place->run()) reports.push_back(std::move(*report));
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
