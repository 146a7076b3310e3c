#pragma once

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/findings.hpp"
#include "fsshare/report/rules.hpp"

namespace fsshare {

/// Adds rates, caches, changes of speed, best counts and timelines to a report. The format has those for
/// every kind, so the rules of all begin here. By itself it serves a kind that this program does not know.
class StorageRules : public ReportRules {
public:
    using ReportRules::ReportRules;

    void review(CellReport& cell, const PairedSamples& samples) const final;
    void sum_up(Report& report, const Sources& sources) const final;
    void store(nlohmann::ordered_json& json, const Report& report) const final;
    void load(const nlohmann::ordered_json& json, Report& report) const final;
    [[nodiscard]] std::vector<std::string> findings(const Report& report) const final;
    [[nodiscard]] FirstAnswer answer(const Report& report, bool in_full, doc::Medium medium) const final;

private:
    /// What only the kind can tell, such as whether its reads were meant to be cold.
    virtual void sum_up_own(Report& /*report*/, const Samples& /*trials*/) const {}
    [[nodiscard]] virtual OwnFindings own_findings(const Report& /*report*/) const { return {}; }
};

[[nodiscard]] bool casts_doubt_on_cold_reads(const Report& report);

}  // namespace fsshare
