#include "merge.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/os/topdown.hpp"

namespace fsshare::cluster {
namespace {

namespace of_files = files::reading;

enum class Rule : std::uint8_t { sum, mean, any, all };

struct Merged {
    std::string name;
    Rule rule;
};

/// A device's counters are left out, as the clients of a host would each count the same requests.
std::vector<Merged> readings_to_merge(const std::vector<std::string>& counters) {
    std::vector<Merged> list{{of_files::depth, Rule::mean},
                             {of_files::asked_depth, Rule::mean},
                             {of_files::quiet, Rule::all},
                             {of_files::verified, Rule::all},
                             {of_files::queued_without_extents, Rule::any},
                             {reading::paused, Rule::any}};
    for (const char* name :
         {of_files::bytes, of_files::flushes, of_files::resident, of_files::distinct, of_files::storage,
          of_files::buffered, of_files::submitted_switches, of_files::completed_switches,
          of_files::background_bytes, of_files::background_due, of_files::background_read,
          of_files::background_written, of_files::background_flushes})
        list.push_back({name, Rule::sum});
    for (const char* name : reading::usage) list.push_back({name, Rule::sum});
    for (const std::string& name : counted_events(counters)) {
        list.push_back({reading::counter_prefix + name,
                        std::ranges::count(topdown_shares, name) > 0 ? Rule::mean : Rule::sum});
    }
    return list;
}

/// NaN for one that this client does not know, which makes the sum unknown too.
double term_of(const Fields& readings, const Merged& merged) {
    if (merged.rule == Rule::any) return readings.known<bool>(merged.name) == true ? 1 : 0;
    if (const std::optional<bool> flag = readings.known<bool>(merged.name)) return *flag ? 1 : 0;
    return readings.number(merged.name).value_or(NAN);
}

/// Of the type that rank 0's own reading has.
Value value_from(double sum, Rule rule, const Value& own, std::size_t clients) {
    if (std::isnan(sum)) return {};
    if (rule == Rule::any) return sum > 0;
    if (rule == Rule::all) return sum >= static_cast<double>(clients);
    const double value = rule == Rule::mean ? sum / static_cast<double>(clients) : sum;
    if (std::holds_alternative<Bytes>(own)) return Bytes{static_cast<std::uint64_t>(value)};
    return std::holds_alternative<std::int64_t>(own) ? Value(static_cast<std::int64_t>(std::llround(value)))
                                                     : value;
}

}  // namespace

Measurement merged(World& world, const Measurement* own, std::size_t clients,
                   const std::vector<std::string>& counters) {
    const std::vector<Merged> list = readings_to_merge(counters);
    std::vector<double> terms(list.size() + LatencyHistogram::buckets);
    double longest = 0;
    if (own != nullptr) {
        std::ranges::transform(list, terms.begin(),
                               [own](const Merged& one) { return term_of(own->readings, one); });
        for (const auto& [bucket, count] : own->latencies.buckets)
            terms.at(list.size() + bucket) = static_cast<double>(count);
        longest = static_cast<double>(own->latencies.longest.count());
    }
    const std::vector<double> sums = world.sums(terms);
    longest = world.maxima({&longest, 1}).front();
    // Microseconds are enough, and keep the lines of a result short.
    std::vector<double> seconds = world.gather(own != nullptr ? std::ceil(own->time.count() * 1e6) / 1e6 : 0);
    if (world.rank() != 0 || own == nullptr) return {};

    seconds.resize(clients);
    Measurement all{.measure = own->measure, .readings = {}, .clients = std::move(seconds)};
    for (const char* name : {reading::began, of_files::cache}) {
        if (const Value* value = own->readings.find(name)) all.readings.set(name, *value);
    }
    for (std::size_t index = 0; index < list.size(); ++index) {
        const auto& [name, rule] = list[index];
        const Value* value = own->readings.find(name);
        if (value != nullptr || sums[index] > 0) {
            all.readings.set(name,
                             value_from(sums[index], rule, value != nullptr ? *value : Value(), clients));
        }
    }
    all.traffic = {.phase = own->traffic.phase, .bytes = own->traffic.bytes * clients};
    all.latencies.longest = std::chrono::nanoseconds(std::llround(longest));
    for (std::uint32_t bucket = 0; bucket < LatencyHistogram::buckets; ++bucket) {
        if (const double count = sums[list.size() + bucket]; count > 0)
            all.latencies.buckets.emplace_back(bucket, static_cast<std::uint64_t>(count));
    }
    return all;
}

}  // namespace fsshare::cluster
