#include "fsshare/experiments/kinds.hpp"

#include <array>
#include <stdexcept>

#include "fsshare/experiments/commands/kind.hpp"
#include "fsshare/experiments/common/storage_rules.hpp"
#include "fsshare/experiments/cpu_cache/kind.hpp"
#include "fsshare/experiments/files/kind.hpp"
#include "fsshare/experiments/streams/kind.hpp"

namespace fsshare {
namespace {

/// Every kind of experiment. A new one is a folder beside the others, and a line here.
constexpr std::array kinds{
    files::kind,
    cpu_cache::kind,
    commands::kind,
    streams::kind,
};

const Kind* kind_named(std::string_view name) {
    for (const auto kind : kinds) {
        if (kind().schema.kind == name) return &kind();
    }
    return nullptr;
}

}  // namespace

std::span<const Schema> all_schemas() {
    static const std::vector<Schema> schemas = [] {
        std::vector<Schema> all;
        for (const auto kind : kinds) all.push_back(kind().schema);
        return all;
    }();
    return schemas;
}

const Kind& kind_of(const Scenario& scenario) {
    const Kind* kind = kind_named(scenario.kind);
    if (kind == nullptr) throw std::out_of_range("there is no kind of experiment named " + scenario.kind);
    return *kind;
}

const ReportRules& rules_of(std::string_view kind) {
    static const StorageRules plain(Declarations{});
    const Kind* known = kind_named(kind);
    return known != nullptr ? known->rules : plain;
}

Report analyse(const Result& result) {
    return analyse(result, rules_of(result.header.scenario.kind));
}

}  // namespace fsshare
