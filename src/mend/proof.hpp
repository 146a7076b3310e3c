#pragma once

#include <optional>
#include <span>

#include "fsshare/mend/mend.hpp"

namespace fsshare::mend {

/// Times the same files before and after. What goes wrong with that becomes a warning, and stops no mending.
class Proof {
public:
    Proof(Account& account, Listener& listener) : account_(account), listener_(listener) {}

    /// It serves the first volume on which anything is moved.
    [[nodiscard]] bool is_due() const { return account_.options.timing && !has_begun_; }
    void begin(std::span<const std::uint32_t> files);
    void end();

private:
    void give_up(const std::string& cause);

    Account& account_;
    Listener& listener_;
    bool has_begun_ = false;
    std::optional<ReadTimer> timer_;
    ReadTimes before_;
};

}  // namespace fsshare::mend
