#pragma once

#include "fsshare/mend/mend.hpp"

namespace fsshare::mend::setback {

[[nodiscard]] Setback no_room();
[[nodiscard]] Setback no_better_place();
[[nodiscard]] Setback shared();
[[nodiscard]] Setback changing();
[[nodiscard]] Setback of(Hindrance hindrance);
/// What an errno value means, for a step such as `Reading`.
[[nodiscard]] Setback after(int error, std::string_view step);

}  // namespace fsshare::mend::setback
