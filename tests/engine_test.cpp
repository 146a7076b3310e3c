#include <unistd.h>

#include "fsshare/io/company.hpp"
#include "fsshare/io/transfer.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/page_cache.hpp"
#include "support/catch.hpp"
#include "support/disk.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Two files, and a job on them for each engine.
struct Pair {
    Pair(const std::string& folder, Method method, Sharing sharing, Bytes size = {1'000'001}) {
        for (const char* name : {"/a", "/b"}) {
            files.push_back(File::open(folder + name, O_RDWR | O_CREAT, 0600));
        }
        job = {
            .files = files,
            .pattern = {.files = 2, .file_size = size, .block = 48_KiB, .call = 32_KiB, .sharing = sharing},
            .method = method,
            .data = &data};
    }

    TransferOutcome run(Direction direction) {
        job.direction = direction;
        Transfer transfer(job);
        transfer.run();
        return transfer.outcome();
    }

    [[nodiscard]] bool holds_its_data(std::uint32_t file) const {
        std::string expected(job.pattern.file_size.count, '\0');
        data.fill(std::as_writable_bytes(std::span(expected)), file, Bytes{0});
        std::string found(expected.size() + 1, '\0');
        std::size_t done = 0;
        for (ssize_t count = 1; count != 0; done += static_cast<std::size_t>(std::max<ssize_t>(count, 0))) {
            count = ::pread(files[file].descriptor(), &found[done], found.size() - done,
                            static_cast<off_t>(done));
            if (count < 0 && errno != EINTR) return false;
        }
        return found.substr(0, done) == expected;
    }

    TestData data{Seed(1)};
    std::vector<File> files;
    Job job;
};

Method any_method() {
    const Method method = GENERATE(Method{}, Method{.engine = EngineKind::io_uring},
                                   Method{.engine = EngineKind::io_uring, .depth = 7});
    UNSCOPED_INFO("engine " << static_cast<int>(method.engine) << ", depth " << method.depth);
    return method;
}

std::uint64_t timed_calls(const TransferOutcome& outcome) {
    std::uint64_t calls = 0;
    for (const auto& [bucket, count] : outcome.latencies.buckets) calls += count;
    return calls;
}

}  // namespace

TEST_CASE("every engine writes each byte once, and reads it back cold", "[threads]") {
    SKIP_UNLESS(!io_uring_obstacle(1), "io_uring is unavailable")
    const Method method = any_method();
    const Sharing sharing = GENERATE(Sharing::separate, Sharing::interleaved, Sharing::parallel);
    const TempDir folder;
    Pair pair(folder.path(), method, sharing);
    pair.job.pattern.access = GENERATE(Access::sequential, Access::shuffled);
    pair.job.pattern.flush_each_block = pair.job.pattern.access == Access::shuffled;

    const TransferOutcome written = pair.run(Direction::write);
    CHECK(written.moved == Bytes{2'000'002});
    CHECK(timed_calls(written) == 82);
    CHECK((written.depth > 0 && written.depth <= method.depth));
    CHECK(written.stream_seconds.size() == (sharing == Sharing::parallel ? 2 : 0));
    CHECK(written.submitted_switches == std::array{1U, 41U, 0U}.at(static_cast<std::size_t>(sharing)));
    if (method.depth == 1) CHECK(written.completed_switches == written.submitted_switches);
    CHECK((pair.holds_its_data(0) && pair.holds_its_data(1)));

    CHECK(resident_bytes(pair.files[0]) == pair.job.pattern.file_size);
    for (const File& file : pair.files) CHECK(evict(file) == Bytes{0});
    pair.job.pattern.flush_each_block = false;
    const Bytes before = bytes_from_storage().value();
    CHECK(pair.run(Direction::read).moved == Bytes{2'000'002});
    CHECK(bytes_from_storage().value() - before >= Bytes{2'000'002});
}

TEST_CASE("every engine goes on after short transfers and EINTR", "[threads]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    SKIP_UNLESS(!io_uring_obstacle(1), "io_uring is unavailable")
    const Method method = any_method();
    const Sharing sharing = GENERATE(Sharing::interleaved, Sharing::parallel);
    const Mounted fitful({fitful_program()});
    Pair pair(fitful.path(), method, sharing, {100'001});
    CHECK(timed_calls(pair.run(Direction::write)) == 10);
    CHECK((pair.holds_its_data(0) && pair.holds_its_data(1)));
    // The kernel retries an io_uring read of such a file by itself, and at the wrong offset.
    // The next test shows that.
    if (method.engine == EngineKind::sync) CHECK(pair.run(Direction::read).moved == Bytes{200'002});
}

TEST_CASE("io_uring goes on after short reads") {
    SKIP_UNLESS(!io_uring_obstacle(1), "io_uring is unavailable")
    // In this mode, a pipe gives each read what one write put in.
    std::array<int, 2> ends{};
    REQUIRE(::pipe2(ends.data(), O_DIRECT) == 0);
    const File reader(ends[0], "pipe");
    const TestData data(Seed(1));
    {
        const File writer(ends[1], "pipe");
        std::string packet(1000, '\0');
        for (Bytes offset; offset < Bytes{10'000}; offset += Bytes{packet.size()}) {
            data.fill(std::as_writable_bytes(std::span(packet)), 0, offset);
            writer.write(packet);
        }
    }
    Transfer transfer({.files = {&reader, 1},
                       .pattern = {.files = 1, .file_size = {10'000}, .block = {5000}, .call = {5000}},
                       .method = {.engine = EngineKind::io_uring},
                       .data = &data});
    transfer.run();
    CHECK(transfer.outcome().moved == Bytes{10'000});
    CHECK(timed_calls(transfer.outcome()) == 2);
}

TEST_CASE("a wrong byte or an early end is named with its file and offset", "[threads]") {
    SKIP_UNLESS(!io_uring_obstacle(1), "io_uring is unavailable")
    const Method method = any_method();
    const TempDir folder;
    Pair pair(folder.path(), method, GENERATE(Sharing::interleaved, Sharing::parallel));
    pair.run(Direction::write);
    SECTION("a wrong byte") {
        const char wrong = static_cast<char>(read_file(folder / "b").at(123'456) ^ 1);
        REQUIRE(::pwrite(pair.files[1].descriptor(), &wrong, 1, 123'456) == 1);
        CHECK_THROWS_WITH(pair.run(Direction::read), has("/b has a wrong byte at offset 123456"));
    }
    SECTION("an early end") {
        REQUIRE(::ftruncate(pair.files[0].descriptor(), 999'999) == 0);
        CHECK_THROWS_WITH(pair.run(Direction::read), has("/a at offset 999999"));
    }
}

TEST_CASE("threads that are never released do nothing", "[threads]") {
    const TempDir folder;
    Pair pair(folder.path(), {}, Sharing::parallel);
    pair.job.direction = Direction::write;
    static_cast<void>(Transfer(pair.job));
    CHECK(pair.files[0].status().st_size == 0);
}

TEST_CASE("every engine can be paced, and is never ahead of its rate", "[threads]") {
    SKIP_UNLESS(!io_uring_obstacle(1), "io_uring is unavailable")
    const TempDir folder;
    const Pair pair(folder.path(), any_method(), Sharing::parallel);
    const Bytes rate = 2_MiB;
    Company company({{.files = pair.files,
                      .direction = Direction::write,
                      .pattern = pair.job.pattern,
                      .method = pair.job.method,
                      .rate = rate}},
                    Seed(1));
    const Stopwatch running;
    company.start();
    while (company.tally().moved < 1_MiB && running.elapsed() < Seconds(60)) pause_for(Seconds(0.01));
    company.stop();
    const CompanyTally tally = company.tally();
    CHECK(tally.moved >= 1_MiB);
    CHECK(tally.written.real() <=
          2 * (rate.real() * running.elapsed().count() + pair.job.pattern.block.real()));
}
