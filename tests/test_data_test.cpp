#include <set>

#include "fsshare/io/test_data.hpp"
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
    for (std::size_t at = 0; at < all.size(); at += 512) {
        sectors.insert(std::string_view(all).substr(at, 512));
    }
    CHECK(sectors.size() == all.size() / 512);

    const TempDir folder;
    write_file(folder / "data", all);
    CHECK(must_run({"xz", "--stdout", folder / "data"}).size() >= all.size());
}

TEST_CASE("the first wrong byte is found, wherever a call starts") {
    const TestData data(Seed(1));
    std::string bytes = contents(data, 2, Bytes{1001}, 10_KiB);
    const auto difference = [&] {
        return data.first_difference(std::as_bytes(std::span(bytes)), 2, Bytes{1001});
    };
    CHECK_FALSE(difference());
    ++bytes[9000];
    ++bytes[5000];
    CHECK(difference() == Bytes{6001});
}
