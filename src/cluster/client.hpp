#pragma once

#include <map>
#include <memory>
#include <optional>

#include "client_files.hpp"
#include "fsshare/base/fields.hpp"
#include "fsshare/experiments/files/abilities.hpp"
#include "fsshare/experiments/files/file_set.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare::cluster {

/// What rank 0 asks of all ranks, itself included.
struct Request {
    enum class Step : std::uint8_t {
        see_folder,
        find_obstacle,
        check_limits,
        begin,
        build,
        act,
        discard,
        keep,
        end
    };

    Step step = Step::end;
    /// Which of the directories.
    std::size_t place = 0;
    /// The folder of the set of files that it is about.
    std::string set = {};
    /// Another folder's name, or a measure.
    std::string text = {};
    Workload workload = {};
    /// For the contents of the files, and for the order of the calls.
    std::uint64_t contents = 0;
    std::uint64_t choices = 0;
    bool timed = false;
};

/// Collective: rank 0's request reaches all.
[[nodiscard]] Request shared_request(World& world, const Request& request);

struct Answer {
    std::optional<Failure> failure;
    /// On rank 0, of all clients together.
    std::vector<Measurement> measurements = {};
};

/// One rank's part of a run in one directory.
class Client {
public:
    /// Throws InputError for anything but a directory.
    Client(World& world, const std::string& directory, const Scenario& scenario);

    /// Collective.
    [[nodiscard]] Answer serve(const Request& request);

    // For rank 0.
    [[nodiscard]] Fields inspect(const std::string& set);
    [[nodiscard]] std::string describe_kept_files(const std::string& set) {
        return sets_.at(set).work->keep();
    }
    [[nodiscard]] const files::Target& target() const { return outer_; }

private:
    struct OwnSet {
        std::unique_ptr<files::FileSet> work;
        /// Those of `work`.
        ClientFiles* files = nullptr;
    };

    [[nodiscard]] std::optional<std::string> do_untimed(const Request& request);
    void begin();
    [[nodiscard]] Answer work_on_files(const Request& request);
    [[nodiscard]] std::vector<Measurement> work_alone(const Request& request);

    World& world_;
    Place place_;
    /// The directory that the user named, and once the run has begun, its folder in there.
    files::Target outer_;
    File run_folder_{-1, {}};
    std::optional<files::Target> inner_;
    files::Abilities abilities_{[this]() -> const files::Target& { return outer_; }};
    Pacer* pacer_ = nullptr;
    std::map<std::string, OwnSet> sets_;
};

}  // namespace fsshare::cluster
