#include "fsshare/layout/report/gate.hpp"

#include <fmt/format.h>

#include <tuple>

#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

class FragmentGate {
public:
    explicit FragmentGate(std::uint64_t limit) : limit_(limit) {}

    void add(const LayoutReport& report, const FileLayout& file) {
        const std::optional<std::uint64_t> fragments = report.measures_of(file).fragments();
        if (!fragments) ++unknown_;
        if (!fragments || *fragments <= limit_) return;
        ++above_;
        if (*fragments > most_) std::tie(most_, worst_) = std::pair(*fragments, file.path);
    }

    [[nodiscard]] GateOutcome outcome() const {
        GateOutcome outcome{.passed = above_ == 0};
        if (unknown_ > 0) {
            outcome.messages.push_back(
                fmt::format("warning: --fail-above cannot judge {} with unavailable fragments",
                            counted(unknown_, "file")));
        }
        if (above_ > 0) {
            outcome.messages.push_back(fmt::format("{} above the limit of {}; {} has {}",
                                                   counted(above_, "file"), counted(limit_, "fragment"),
                                                   worst_, most_));
        }
        return outcome;
    }

private:
    std::uint64_t limit_;
    std::uint64_t above_ = 0;
    std::uint64_t unknown_ = 0;
    std::uint64_t most_ = 0;
    std::string_view worst_;
};

}  // namespace

GateOutcome hold_fragments_to(std::uint64_t limit, const LayoutReport& report) {
    FragmentGate gate(limit);
    for (const FileLayout& file : report.layout.files) gate.add(report, file);
    return gate.outcome();
}

GateOutcome hold_fragments_to(std::uint64_t limit, const LayoutDiff& diff) {
    FragmentGate gate(limit);
    for (const FileChange& change : diff.changes) {
        if (change.after != nullptr) gate.add(diff.after, *change.after);
    }
    return gate.outcome();
}

}  // namespace fsshare
