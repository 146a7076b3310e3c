#include "launcher.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <cstdlib>

#include "fsshare/base/error.hpp"

namespace fsshare::cluster {

std::optional<std::string> launched_as_several() {
    for (const char* name :
         {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        const char* const count = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread
        if (count == nullptr) continue;
        if (std::strtol(count, nullptr, 10) <= 1) break;
        const char* launcher = "MPICH's mpiexec or one like it";
        if (name[0] == 'O') launcher = "Open MPI's mpirun";
        if (name[0] == 'S') launcher = "srun";
        return fmt::format("{}, has started {} processes ({})", launcher, count, name);
    }
    return std::nullopt;
}

void refuse_launcher(const std::string& what_it_did) {
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    MPI_Finalize();
    const std::string_view library = version.data();
    throw InputError(
        fmt::format("the launcher, {}, but each would run as a job of one rank. This program was built with "
                    "{}; start it with "
                    "that MPI's mpirun, or give srun the matching --mpi",
                    what_it_did, library.substr(0, library.find_first_of(",\n"))));
}

}  // namespace fsshare::cluster
