#include "clients_experiment.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/files/workload_notes.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "run_folder.hpp"

namespace fsshare::cluster {
namespace {

using Step = Request::Step;

/// Rank 0's way to all clients of one directory.
struct Leader {
    World& world;
    Client& client;
    std::size_t place;

    [[nodiscard]] Answer ask(Request request) const {
        request.place = place;
        return client.serve(shared_request(world, request));
    }

    template <typename Error>
    std::vector<Measurement> demand(const Request& request) const {  // NOLINT(modernize-use-nodiscard)
        Answer answer = ask(request);
        if (answer.failure) throw Error(world.blame(*answer.failure));
        return std::move(answer.measurements);
    }
};

/// The files of all clients, in a folder whose name no other set has had, so that no client has cached
/// anything about it.
class ClusterSet final : public Fixture {
public:
    ClusterSet(const Leader& leader, const File& run_folder, Workload workload, Seed contents,
               bool has_disk_cache)
        : leader_(leader),
          has_disk_cache_(has_disk_cache),
          run_folder_(run_folder),
          workload_(std::move(workload)),
          contents_(contents),
          name_(run_folder.make_unique_directory("set-", 0700)) {}
    ClusterSet(const ClusterSet&) = delete;
    ClusterSet& operator=(const ClusterSet&) = delete;

    ~ClusterSet() override {
        try {
            if (!signal_asked_to_stop())
                static_cast<void>(leader_.ask({.step = Step::discard, .set = name_}));
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
            // The clients are gone, so their files are ours to remove.
        }
        remove_test_folder(run_folder_, name_);
    }

    std::vector<Measurement> build(bool timed, Seed seed) override {
        ClientFiles::create_shared_files(run_folder_.open_entry(name_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW),
                                         workload_);
        return measure({.step = Step::build,
                        .set = name_,
                        .workload = workload_,
                        .contents = contents_.bits(),
                        .choices = seed.bits(),
                        .timed = timed});
    }

    std::vector<Measurement> act(const Workload& workload, Seed seed) override {
        return measure(
            {.step = Step::act, .set = name_, .workload = workload, .choices = seed.bits(), .timed = true});
    }

    [[nodiscard]] Fields inspect() const override { return leader_.client.inspect(name_); }

    std::string keep() override {
        const File& directory = leader_.client.target().directory;
        const std::string kept = directory.make_unique_directory("fsshare-kept-", 0700);
        if (::renameat(run_folder_.descriptor(), name_.c_str(), directory.descriptor(), kept.c_str()) != 0) {
            const int number = errno;
            throw SystemError(number, "cannot keep " + directory.path_of(kept));
        }
        leader_.demand<std::runtime_error>({.step = Step::keep, .set = name_, .text = kept});
        return fmt::format("for each of {}, {} under {}",
                           counted(files::clients_plan(workload_).count, "client"),
                           leader_.client.describe_kept_files(name_), directory.name());
    }

private:
    /// The clients' background readers go round files that fit the disk's cache, as only rank 0 knows of it.
    [[nodiscard]] std::vector<Measurement> measure(const Request& request) const {
        std::vector<Measurement> measurements = leader_.demand<std::runtime_error>(request);
        if (!has_disk_cache_ || files::company_plan(request.workload).readers.pattern.files == 0)
            return measurements;
        for (Measurement& measurement : measurements) mark_as_from_disk_cache(measurement.readings);
        return measurements;
    }

    const Leader& leader_;
    bool has_disk_cache_;
    const File& run_folder_;
    Workload workload_;
    Seed contents_;
    std::string name_;
};

class ClientsExperiment final : public Experiment {
public:
    explicit ClientsExperiment(const Leader& leader) : leader_(leader) {
        const File& directory = target().directory;
        const OwnedFolder token = blaming_input([&directory] { return OwnedFolder(directory); });
        const std::string& path = token.directory().name();
        leader_.demand<InputError>({.step = Step::see_folder, .text = path.substr(path.rfind('/') + 1)});
    }

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view measured) const override {
        return files::work_of(workload, measured);
    }

    [[nodiscard]] Cost setup_cost(const Workload& workload) const override {
        return {.written = bytes_of(workload),
                .space = files::space_needed(workload, room_in(target().directory).block),
                .open_files = files::open_files_needed(workload),
                .cold = files::company_plan(workload).readers.pattern.files > 0 ? Cold::other_data
                                                                                : Cold::nothing};
    }

    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        return {.read = bytes_of(workload),
                .space = setup_cost(workload).space,
                .cold = files::read_phase(workload).cache == files::Cache::warm ? Cold::nothing : Cold::set};
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view measured) const override {
        if (auto reason = files::contradiction_in(workload, measured)) return reason;
        if (volumes::plan_in(workload))
            return "a new file system is private to one process, so clients cannot share it";
        if (const std::size_t count = files::clients_plan(workload).count; count > leader_.world.size()) {
            return fmt::format(
                "{} clients need as many ranks, and there {}", count,
                leader_.world.size() == 1 ? "is only one" : fmt::format("are only {}", leader_.world.size()));
        }
        const std::optional<Failure> failure =
            leader_.ask({.step = Step::find_obstacle, .text = std::string(measured), .workload = workload})
                .failure;
        if (!failure) return std::nullopt;
        return failure->rank == 0 ? failure->message : leader_.world.blame(*failure);
    }

    void check_room(const Workload& workload) const override {
        leader_.demand<InputError>({.step = Step::check_limits, .workload = workload});
        files::check_room(target(), workload);
    }

    std::vector<Note> begin(const std::vector<const Workload*>& setups,
                            const std::vector<const Workload*>& actions) override {
        std::vector<Note> notes = files::notes_about(setups, actions, target());
        folder_ = std::make_unique<RunFolder>(target().directory);
        if (clear_abandoned_folders(target().directory) > 0 || folder_->cleared_a_dead_run()) {
            target().sync();
            notes.push_back({.code = "cleared"_code,
                             .message = "Removed the test files that a killed run had left behind."});
        }
        leader_.demand<InputError>({.step = Step::begin});
        return notes;
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed seed) override {
        return std::make_unique<ClusterSet>(leader_, folder_->directory(), workload, seed,
                                            cold_start->distance() > Bytes{0});
    }

    [[nodiscard]] std::optional<Bytes> free_space() const override { return files::free_space(target()); }
    [[nodiscard]] bool is_tied_to_this_process() const override { return true; }
    [[nodiscard]] std::vector<std::string> client_hosts() const override { return leader_.world.hosts(); }

private:
    [[nodiscard]] const files::Target& target() const { return leader_.client.target(); }

    static Bytes bytes_of(const Workload& workload) {
        const Pattern pattern = files::write_phase(workload).pattern;
        return pattern.file_size * pattern.files * files::clients_plan(workload).count;
    }

    Leader leader_;
    std::unique_ptr<RunFolder> folder_;
};

}  // namespace

std::unique_ptr<Experiment> make_clients_experiment(World& world, Client& client, std::size_t place) {
    return std::make_unique<ClientsExperiment>(Leader{.world = world, .client = client, .place = place});
}

}  // namespace fsshare::cluster
