#pragma once

#include <string>
#include <string_view>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// Reads `32768`, `32k`, `32 KB` or `1.5MiB`; every suffix is a power of 1024. Throws InputError.
[[nodiscard]] Bytes parse_size(std::string_view text);
/// The same for each second: it may end in `/s`, and a fraction of a byte is dropped.
[[nodiscard]] Bytes parse_rate(std::string_view text);

/// Reads `5%` as 0.05. Throws InputError.
[[nodiscard]] double parse_percent(std::string_view text);

/// Reads `8ms`, `90 s` or `2min`; the unit is needed. Throws InputError.
[[nodiscard]] Seconds parse_duration(std::string_view text);

/// Without rounding, for sizes that the user chose: `32 KiB`, `1.5 MiB`, `1000001 B`.
[[nodiscard]] std::string exact_size(Bytes size);

/// The same as one word, for a command line: `32KiB`.
[[nodiscard]] std::string size_to_type(Bytes size);

/// To three digits, for sizes that were found or computed: `4.08 GiB`.
[[nodiscard]] std::string rounded_size(Bytes size);
/// For a sum that may be past what `Bytes` holds.
[[nodiscard]] std::string rounded_sum(double bytes);

/// `148 MiB/s`; always in MiB/s, so that a column can be compared at a glance.
[[nodiscard]] std::string format_rate(double bytes_per_second);

/// `870`, `2.1k`, `13M`.
[[nodiscard]] std::string format_count(double count);

/// `3.2 ms`, `41 s`, `2 min 05 s`, `1 h 20 min`.
[[nodiscard]] std::string format_duration(Seconds duration);

/// `2.08`, `0.034`, `131`.
[[nodiscard]] std::string format_ratio(double ratio);

/// An end of an interval; with few rounds it can be so far out that its digits mean nothing: `>1000`.
[[nodiscard]] std::string format_bound(double ratio);

/// 0.05 as `5%`.
[[nodiscard]] std::string format_percent(double share);

}  // namespace fsshare
