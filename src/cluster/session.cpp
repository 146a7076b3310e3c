#include "fsshare/cluster/session.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "clients_experiment.hpp"
#include "fsshare/base/error.hpp"

namespace fsshare::cluster {
namespace {

constexpr const char* clients_key = "clients";

void fit_to(std::int64_t ranks, Table& table) {
    const auto says_all = [](const Fields& fields, std::string_view name) {
        return fields.known<std::string>(name) == "all";
    };
    const bool sweeps_up_to_all = std::ranges::any_of(
        table.cells, [&](const Cell& cell) { return says_all(cell.parameters, clients_key); });
    std::erase_if(table.cells, [&](const Cell& cell) {
        return sweeps_up_to_all && cell.parameters.known<std::int64_t>(clients_key) >= ranks;
    });
    for (Cell& cell : table.cells) {
        for (Fields* fields : {&cell.parameters, &cell.baseline, &cell.variant}) {
            for (const char* name : {clients_key, "baseline_clients"}) {
                if (says_all(*fields, name)) fields->set(name, ranks);
            }
        }
    }
}

}  // namespace

Scenario for_ranks(Scenario scenario, std::size_t ranks) {
    if (scenario.kind != files::schema().kind) {
        throw InputError("fsshare-mpi runs only scenarios of the kind files; use fsshare for " +
                         scenario.name);
    }
    const std::int64_t most = find_key(files::schema().keys, clients_key)->most;
    if (std::cmp_greater(ranks, most))
        throw InputError("there are more ranks than the limit of " + std::to_string(most));
    for (Table& table : scenario.tables) fit_to(static_cast<std::int64_t>(ranks), table);
    // So that a report does not list it as a setting.
    scenario.defaults.set(clients_key, static_cast<std::int64_t>(ranks));
    return scenario;
}

struct Session::Clients {
    std::deque<Client> by_place;
    std::size_t led = 0;
};

Session::Session(World& world, const Scenario& scenario, const std::vector<std::string>& directories)
    : world_(world), clients_(std::make_unique<Clients>()) {
    for (const std::string& directory : directories.empty() ? std::vector<std::string>{"."} : directories)
        clients_->by_place.emplace_back(world, directory, scenario);
}

Session::~Session() = default;

ExperimentMaker Session::experiment_maker() {
    return [this](const Scenario& /*scenario*/, const Place& /*place*/) {
        const std::size_t place = clients_->led++;
        return make_clients_experiment(world_, clients_->by_place.at(place), place);
    };
}

void Session::dismiss() {
    static_cast<void>(shared_request(world_, {.step = Request::Step::end}));
}

void Session::follow() {
    for (Request request = shared_request(world_, {}); request.step != Request::Step::end;
         request = shared_request(world_, {}))
        static_cast<void>(clients_->by_place.at(request.place).serve(request));
}

}  // namespace fsshare::cluster
