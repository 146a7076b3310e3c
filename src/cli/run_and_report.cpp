#include "run_and_report.hpp"

#include "fsshare/base/error.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/driver/run.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/report/output.hpp"
#include "output.hpp"
#include "progress_bar.hpp"

namespace fsshare::cli {

Status run_and_report(Scenario scenario, RunRequest request, const RunOutput& output) {
    if (request.append && !request.out)
        throw InputError("--append needs --out, to name the result that it adds to");
    check_details(output.details, kind_of(scenario).rules, false, scenario.name);
    ProgressBar bar;
    Run run(std::move(scenario), std::move(request), bar);
    if (output.dry_run) {
        show(run.preview(), output.format);
        return Status::done;
    }
    const std::vector<Report> reports = run.execute();
    const std::vector<std::string> stored = run.stored_paths();
    const ReportDetails details =
        for_output(output.details, stored.size() == reports.size() ? stored : std::vector<std::string>());
    // Where the results are stored is said even if the report cannot be printed.
    const Status shown = attempt([&] {
        if (reports.size() > 1) show(compare(reports), output.format, details);
        if (reports.size() == 1) show(reports.front(), output.format, details);
    });
    return run.conclude() ? shown : Status::failed;
}

}  // namespace fsshare::cli
