#include "workload.hpp"

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/result/measurement.hpp"

namespace fsshare::streams {
namespace {

constexpr std::int64_t most_streams = 256;

Key threads_key(std::string_view name, std::string_view help, std::string_view initial, std::int64_t least) {
    return {.name = name,
            .type = KeyType::count,
            .help = help,
            .initial = initial,
            .least = least,
            .most = most_streams,
            .shapes = Shapes::action};
}

/// The lower bound catches a forgotten unit: nobody means 4 bytes a second.
Key rate_key(std::string_view name, std::string_view help, std::string_view follows) {
    return {.name = name,
            .type = KeyType::size,
            .help = help,
            .initial = follows.empty() ? "none" : "",
            .follows = follows,
            .least = 4096,
            .most = std::int64_t{1} << 40U,
            .words = {"none"},
            .is_rate = true};
}

Key of_the_setup(Key key) {
    key.shapes = Shapes::setup;
    return key;
}

std::size_t threads_in(const Workload& workload, const char* key) {
    return static_cast<std::size_t>(workload.get<std::int64_t>(key));
}

bool is_sustained(const Cell& cell) {
    return Load(cell.baseline).work == work::sustained || Load(cell.variant).work == work::sustained;
}

Compared rate_named(const char* reading, const char* name) {
    return {.reading = reading, .name = name, .unit = Unit::bytes_per_second, .better = Better::higher};
}

}  // namespace

const Schema& schema() {
    static const Schema streams{
        .kind = "streams",
        .keys = joined(
            {{{.name = "work",
               .type = KeyType::word,
               .help = "What each stream does",
               .initial = work::read,
               .words = {work::read, work::read_small, work::write, work::sustained},
               .never_shown = true},
              threads_key("streams", "Threads that do it at once, each with a file of its own", "1", 1),
              rate_key("rate", "Bytes a second for each of them", ""),
              {.name = "io_size",
               .type = KeyType::size,
               .help = "Bytes in a call",
               .initial = "128KiB",
               .least = 512,
               .most = 1 << 24,
               .shapes = Shapes::action},
              {.name = "block_size",
               .type = KeyType::size,
               .help =
                   "What a paced or sustained writer flushes at a time, and a paced background reader reads",
               .initial = "1MiB",
               .least = 512,
               .most = 1 << 30,
               .shapes = Shapes::action},
              of_the_setup(
                  threads_key("background_readers", "Further threads that read large files", "0", 0)),
              threads_key("background_writers", "Further threads that write and flush", "0", 0),
              rate_key("background_rate", "Bytes a second for each of those", "rate"),
              threads_key("scattered_writers",
                          "In sustained work: threads that overwrite 64 KiB at random places", "0", 0),
              {.name = "period",
               .type = KeyType::word,
               .help = "Of sustained work: the intervals that an arm stands for",
               .initial = "start",
               .words = {"start", "end"},
               .shapes = Shapes::action},
              {.name = "path",
               .type = KeyType::text,
               .help = "Your own files to read, in place of test files",
               .never_shown = true}},
             volumes::keys()}),
        .measures = {the_measure}};
    return streams;
}

Load::Load(const Workload& workload)
    : work(workload.get<std::string>("work")),
      streams(threads_in(workload, "streams")),
      rate(workload.known<Bytes>("rate")),
      call(workload.get<Bytes>("io_size")),
      block(workload.get<Bytes>("block_size")),
      background_readers(threads_in(workload, "background_readers")),
      background_writers(threads_in(workload, "background_writers")),
      background_rate(workload.known<Bytes>("background_rate")),
      scattered_writers(threads_in(workload, "scattered_writers")),
      files(workload.known<std::string>("path")) {}

std::optional<std::string> contradiction_in(const Workload& workload) {
    const Load load(workload);
    if (auto reason = volumes::contradiction_in(workload)) return reason;
    if (load.files && (load.writes() || load.background_writers > 0 || volumes::plan_in(workload)))
        return "your own files are only read, so they go with no writer and no new file system";
    if (load.work == work::read_small && (load.rate || load.background_readers > 0))
        return "small files are read with no rate and no background_readers";
    if (load.work == work::sustained && load.background_writers > 0)
        return "in sustained work, streams is the number of writers";
    if (load.work != work::sustained && load.scattered_writers > 0)
        return "scattered_writers belong to sustained work";
    return std::nullopt;
}

void complete(Scenario& scenario) {
    for (Table& table : scenario.tables) {
        const auto has_a_rate = [](const Cell& cell) { return Load(cell.variant).rate.has_value(); };
        table.compared = rate_named(reading::throughput, "throughput");
        if (std::ranges::any_of(table.cells, has_a_rate)) {
            if (!std::ranges::all_of(table.cells, has_a_rate))
                throw InputError("rate: none cannot be swept along with rates");
            table.compared = {.reading = fsshare::reading::longest_wait, .name = "wait for a block"};
        }
        if (std::ranges::any_of(table.cells, is_sustained)) scenario.course = Course::timeline;
    }
    if (scenario.course != Course::timeline) return;
    Table& writing = scenario.tables.front();
    Workload at_the_end = writing.cells.front().baseline;
    at_the_end.set("period", "end");
    if (scenario.tables.size() > 1 || writing.cells.size() > 1 ||
        writing.cells.front().variant != at_the_end) {
        throw InputError(
            "sustained work is one long trial, so it takes no sweep, and its arms differ only in period; run "
            "it once for each value");
    }
    if (!scenario.time_limit)
        throw InputError("sustained work goes on until time_limit, so that cannot be off");
    if (scenario.executions > 1) {
        throw InputError(
            "executions would cut sustained work into short parts; run it again with --append instead");
    }
    writing.compared = rate_named(fsshare::reading::write_rate, "writing");
    if (Load(at_the_end).background_readers == 0) return;
    Table reading = writing;
    reading.name = "read";
    reading.title = "Reading at the end against the start";
    reading.compared = rate_named(fsshare::reading::read_rate, "reading");
    scenario.tables.push_back(std::move(reading));
}

}  // namespace fsshare::streams
