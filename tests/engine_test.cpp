#include <set>

#include "fsshare/io/sync_engine.hpp"
#include "fsshare/os/page_cache.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string contents(const TestData& data, std::uint32_t file, Bytes offset, Bytes size) {
    std::string bytes(size.count, '\0');
    data.fill(std::as_writable_bytes(std::span(bytes)), file, offset);
    return bytes;
}

}  // namespace

TEST_CASE("test data does not depend on how it is cut into calls") {
    const TestData data(Seed(1));
    const std::string whole = contents(data, 1, 4_GiB, 20_KiB);
    for (std::uint64_t draw = 0; draw < 500; ++draw) {
        const Bytes start{(Seed(draw) / 0).below(10'000)};
        const Bytes size{(Seed(draw) / 1).below(10'000)};
        REQUIRE((contents(data, 1, 4_GiB + start, size) == whole.substr(start.count, size.count)));
    }
}

TEST_CASE("test data neither repeats nor compresses, across files and sets") {
    std::string all;
    for (const std::uint64_t set : {1U, 2U}) {
        for (const std::uint32_t file : {0U, 1U}) all += contents(TestData(Seed(set)), file, Bytes{0}, 1_MiB);
    }
    std::set<std::string_view> sectors;
    for (std::size_t at = 0; at < all.size(); at += 512)
        sectors.insert(std::string_view(all).substr(at, 512));
    CHECK(sectors.size() == all.size() / 512);

    const TempDir folder;
    write_file(folder / "data", all);
    CHECK(must_run({"xz", "--stdout", folder / "data"}).size() >= all.size());
}

TEST_CASE("the engine writes every byte once, and reads it back cold") {
    const TempDir folder;
    std::vector<File> files;
    for (const char* name : {"a", "b"}) files.push_back(File::open(folder / name, O_RDWR | O_CREAT, 0600));
    const Pattern pattern{.files = 2,
                          .file_size = {1'000'001},
                          .block = 48_KiB,
                          .call = 32_KiB,
                          .sharing = Sharing::interleaved};
    const TestData data(Seed(1));
    std::vector<std::byte> buffer(pattern.call.count);

    CHECK(write_calls(files, CallOrder(pattern, Seed(1)), data, buffer) == Bytes{2'000'002});
    CHECK((read_file(folder / "b") == contents(data, 1, Bytes{0}, pattern.file_size)));
    CHECK(resident_bytes(files[0]) == pattern.file_size);
    for (const File& file : files) CHECK(evict(file) == Bytes{0});

    const Bytes before = bytes_from_storage().value();
    CHECK(read_calls(files, CallOrder(pattern, Seed(1)), buffer) == Bytes{2'000'002});
    CHECK(bytes_from_storage().value() - before >= Bytes{2'000'002});
}

TEST_CASE("a file that ends early is an error, not a fast read") {
    const TempDir folder;
    write_file(folder / "a", std::string(5000, 'x'));
    const File file = File::open(folder / "a", O_RDONLY);
    std::vector<std::byte> buffer(4096);
    const CallOrder order({.files = 1, .file_size = 8_KiB, .block = 4_KiB, .call = 4_KiB}, Seed(1));
    CHECK_THROWS_WITH(read_calls(std::span(&file, 1), order, buffer), has("/a at offset 5000"));
}
