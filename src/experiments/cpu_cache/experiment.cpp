#include "fsshare/experiments/cpu_cache/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/cpu_cache/caches.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/scheduling.hpp"
#include "fsshare/os/sysfs.hpp"
#include "trial.hpp"

namespace fsshare::cpu_cache {
namespace {

/// Trash that is kept for the next round.
constexpr Bytes most_kept = 512_MiB;

struct Cores {
    std::uint32_t own = 0;
    /// One CPU of each other core; those that share the last cache with ours come first.
    CpuList others;
};

/// Times on the first CPU asked for. Neighbours take the others, or any if only one was asked for.
Cores choose_cores(const CpuList& asked) {
    const CpuList chosen = asked.empty() ? allowed_cpus() : asked;
    Cores cores{.own = chosen.empty() ? 0 : chosen.front(), .others = {}};
    const auto siblings = [](std::uint32_t cpu) {
        return read_cpu_list(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
    };
    CpuList taken = siblings(cores.own);
    for (const std::uint32_t cpu : asked.size() == 1 ? reachable_cpus() : chosen) {
        if (cpu == cores.own || std::ranges::count(taken, cpu) > 0) continue;
        cores.others.push_back(cpu);
        std::ranges::copy(siblings(cpu), std::back_inserter(taken));
    }
    if (const std::vector<Cache> caches = caches_of(cores.own); !caches.empty()) {
        std::ranges::stable_partition(cores.others, [&caches](std::uint32_t cpu) {
            return std::ranges::count(caches.back().shared_by, cpu) > 0;
        });
    }
    return cores;
}

struct Trashing {
    std::string kind;
    bool by_itself;
    std::size_t neighbours;
    Bytes size;
    std::size_t every;

    /// Leaves out the keys that have no bearing, so that equal work is seen to be equal.
    explicit Trashing(const Workload& workload)
        : kind(workload.get<std::string>("trash")),
          by_itself(kind != "none"),
          neighbours(static_cast<std::size_t>(workload.get<std::int64_t>("neighbours"))),
          size(by_itself || neighbours > 0 ? workload.get<Bytes>("trash_size") : Bytes{0}),
          every(by_itself && workload.get<std::string>("task") == "lzw"
                    ? static_cast<std::size_t>(workload.get<std::int64_t>("trash_every"))
                    : 1) {
        if (!by_itself) kind = "data";
    }

    [[nodiscard]] Bytes memory() const { return size * (neighbours + (by_itself ? 1 : 0)); }
};

class CacheExperiment;

class PreparedTask final : public Fixture {
public:
    PreparedTask(CacheExperiment& experiment, Workload workload)
        : experiment_(experiment), workload_(std::move(workload)) {}

    std::vector<Measurement> build(bool timed, Seed seed) override;
    std::vector<Measurement> act(const Workload& workload, Seed seed) override;
    [[nodiscard]] Fields inspect() const override { return {}; }
    std::string keep() override { return "nothing, as this kind of experiment makes no files"; }

private:
    CacheExperiment& experiment_;
    Workload workload_;
    std::unique_ptr<Task> task_;
};

class CacheExperiment final : public Experiment {
public:
    explicit CacheExperiment(const Scenario& scenario)
        : cores_(choose_cores(scenario.cpus)), counters_(scenario.counters) {
        // The last level is hashed on most processors, so its colours cannot be chosen.
        for (const Cache& cache : caches_of(cores_.own)) {
            if (cache.level == 2) colours_ = cache.colours(page_size());
        }
    }

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view /*measure*/) const override {
        const auto [kind, by_itself, neighbours, size, every] = Trashing(workload);
        return {.setup = to_text(task_keys(workload)) + identity_of(schema().keys, Shapes::setup, workload),
                .action = fmt::format("{} {} {} {} {}", kind, by_itself, neighbours, size.count, every) +
                          identity_of(schema().keys, Shapes::action, workload)};
    }

    [[nodiscard]] Cost setup_cost(const Workload& /*workload*/) const override { return {}; }
    [[nodiscard]] Cost action_cost(const Workload& /*workload*/) const override { return {}; }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view /*measure*/) const override {
        if (auto reason = obstacle_to_task(workload, colours_)) return reason;
        const Trashing trashing(workload);
        if (trashing.neighbours > cores_.others.size()) {
            return fmt::format("each neighbour needs a core of its own, and there {} {}",
                               cores_.others.size() == 1 ? "is" : "are",
                               counted(cores_.others.size(), "other core"));
        }
        if (trashing.every > 1 && trashing.every > units_covering(text_length(workload), lzw_part)) {
            return "the text is shorter than trash_every × 8 KiB; raise working_set";
        }
        return trashing.kind == "code" ? obstacle_to_code(trashing.size) : std::nullopt;
    }

    void check_room(const Workload& workload) const override {
        const Bytes needed = memory_of_task(workload) + Trashing(workload).memory();
        if (const auto available = available_memory(); available && needed > *available / 2) {
            throw InputError(fmt::format(
                "a trial needs {} of memory, over half of the {} available; lower working_set or trash_size",
                rounded_size(needed), rounded_size(*available)));
        }
    }

    std::vector<Note> begin(const std::vector<const Workload*>& setups,
                            const std::vector<const Workload*>& /*actions*/) override {
        std::vector<Note> notes;
        for (const Workload* setup : setups) {
            const std::optional<Note> note = describe_input(*setup);
            if (note && std::ranges::count(notes, note->message, &Note::message) == 0) notes.push_back(*note);
        }
        return notes;
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed /*seed*/) override {
        return std::make_unique<PreparedTask>(*this, workload);
    }

    [[nodiscard]] std::unique_ptr<Task> build(const Workload& workload, Seed seed) const {
        const Pinned pinned(cores_.own);
        return make_task(workload, colours_, seed);
    }

    Measurement measure(Task& task, const Workload& workload) {
        const Pinned pinned(cores_.own);
        const Trashing trashing(workload);
        if (kept_size_ + trashing.memory() > most_kept) {
            kept_.clear();
            kept_size_ = Bytes{0};
        }
        const TrialPlan plan{.trash = trashing.by_itself ? trash_for(0, trashing) : Trash(),
                             .trash_every = trashing.every,
                             .with_timers_cost = workload.get<std::string>("task") == "empty",
                             .counters = counters_};
        std::vector<Trash> theirs;
        for (std::size_t thread = 1; thread <= trashing.neighbours; ++thread) {
            theirs.push_back(trash_for(thread, trashing));
        }
        const Neighbours neighbours(cores_.others, std::move(theirs));
        return run_trial(task, plan);
    }

private:
    Trash trash_for(std::size_t thread, const Trashing& trashing) {
        Trash& trash = kept_[{thread, trashing.kind, trashing.size}];
        if (!trash) {
            trash = make_trash(trashing.kind, trashing.size);
            kept_size_ += trashing.size;
        }
        return trash;
    }

    Cores cores_;
    std::vector<std::string> counters_;
    std::uint64_t colours_ = 1;
    std::map<std::tuple<std::size_t, std::string, Bytes>, Trash> kept_;
    Bytes kept_size_;
};

std::vector<Measurement> PreparedTask::build(bool /*timed*/, Seed seed) {
    task_ = experiment_.build(workload_, seed);
    return {};
}

std::vector<Measurement> PreparedTask::act(const Workload& workload, Seed /*seed*/) {
    return {experiment_.measure(*task_, workload)};
}

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario) {
    return std::make_unique<CacheExperiment>(scenario);
}

}  // namespace fsshare::cpu_cache
