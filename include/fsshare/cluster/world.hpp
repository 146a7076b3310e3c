#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "fsshare/base/quantity.hpp"

namespace fsshare::cluster {

/// How soon a waiting rank notices that its wait is over. It sleeps meanwhile, and the keen wake more often.
enum class Pace : bool { relaxed, keen };

struct Failure {
    std::size_t rank = 0;
    std::string message;
};

/// All the ranks of MPI. Every rank must make the same collective calls in the same order. A wait throws
/// `Stopped` after a signal, and std::runtime_error if some rank does not answer an alarm. From then on the
/// world is broken, and every call throws.
class World {
public:
    /// Throws InputError if the launcher belongs to another MPI.
    World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    [[nodiscard]] std::size_t rank() const;
    [[nodiscard]] std::size_t size() const { return hosts().size(); }
    /// By rank.
    [[nodiscard]] const std::vector<std::string>& hosts() const;
    [[nodiscard]] bool is_broken() const;

    /// A rank that makes no progress for so long breaks the world.
    void set_timeout(std::optional<Seconds> timeout);

    /// `rank 3 on node7: …`
    [[nodiscard]] std::string blame(const Failure& failure) const;

    // Collective.
    [[nodiscard]] std::string broadcast(std::string text, std::size_t from = 0);
    void barrier(Pace pace);
    /// No rank returns before rank 0 has called it.
    void release();
    [[nodiscard]] bool all_agree(bool agrees);
    /// That of the lowest rank that has one.
    [[nodiscard]] std::optional<Failure> first_failure(const std::optional<std::string>& own);
    /// The last three give their answer to rank 0 alone.
    [[nodiscard]] std::vector<double> sums(std::span<const double> values);
    [[nodiscard]] std::vector<double> maxima(std::span<const double> values);
    [[nodiscard]] std::vector<double> gather(double value);

    void wait_for_turn();
    void pass_turn();

    /// Makes the `interruptible` work of every rank stop within a second or so. It holds until the next
    /// `first_failure`.
    void raise_alarm(const std::string& cause);
    /// The work gets `Stopped` after an alarm.
    void interruptible(const std::function<void()>& work);

    /// Ends all ranks, for when the world is broken.
    [[noreturn]] static void abort(int status);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fsshare::cluster
