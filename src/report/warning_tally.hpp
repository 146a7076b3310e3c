#pragma once

#include <set>
#include <string>
#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare {

/// Flags the cells whose trials a warning applies to, and sums each warning up once for the report.
class WarningTally {
public:
    WarningTally(const ReportRules& rules, const Host& host, double threshold);

    [[nodiscard]] PairedSamples unspoiled(const PairedSamples& samples) const;
    void flag(CellReport& cell, const PairedSamples& measured, const PairedSamples& kept);
    void add_warnings(Report& report) const;
    /// The samples of all cells so far, each once.
    [[nodiscard]] Samples seen() const { return {seen_.begin(), seen_.end()}; }

private:
    struct Tally {
        TrialWarning warning;
        std::set<const Measurement*> trials = {};
        std::string explanation = {};
    };

    const Host& host_;
    double threshold_;
    std::vector<Tally> tallies_;
    std::set<const Measurement*> seen_;
};

}  // namespace fsshare
