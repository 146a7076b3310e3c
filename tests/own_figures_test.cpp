// Figures that commands print, and the programs that are known by name.

#include "support/command_bench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

double first_value(const Json& report, const std::string& table) {
    return cells_named(report, table)[0]["baseline"]["values"][0];
}

/// The number that follows those words in a program's own output.
double number_after(const std::string& text, const std::string& words) {
    const std::size_t at = text.find(words);
    REQUIRE(at != std::string::npos);
    return std::stod(text.substr(at + words.size()));
}

}  // namespace

TEST_CASE_METHOD(CommandBench, "a figure is read as programs print it") {
    const auto [printed, value] =
        GENERATE(table<std::string, double>({{"echo 'x 12.5'", 12.5},
                                             {"echo 'x 1'; echo 'x 7'", 7},
                                             {"echo 'x 3e6' >&2", 3e6},
                                             {"echo 'x 1,234.5'", 1234.5},
                                             {"echo 'x 1.234,5'", 1234.5},
                                             {"echo 'x 12,5'", 12.5},
                                             {"echo 'x 1,234,567'", 1'234'567},
                                             {"echo 'x 1.5k'", 1500},
                                             {"echo 'x 250ms'", 0.25},
                                             {R"(printf '\377\0 x 4\r\n')", 4},
                                             {"echo 'x 9'; yes | head -c 40M", 9},
                                             {"yes | head -c 40M; echo 'x 8'", 8}}));
    CAPTURE(printed);
    CHECK(first_value(json(together({printed, "true", "--lower", R"(cost=x (\S+))"}, 1)), "figure-cost") ==
          Approx(value));
}

TEST_CASE_METHOD(CommandBench, "a wrong figure names its cause, and a missing one stops the run at once") {
    const auto refusal = [this](const std::string& figure) {
        return expect(2, together({"true", "true", "--higher", figure})).err;
    };
    CHECK_THAT(refusal(R"((\d+) rows)"), has("write NAME=REGEX"));
    CHECK_THAT(refusal(R"(rows=\d+)"), has("has 0 groups"));
    CHECK_THAT(refusal(R"(rows=(\d+)(x))"), has("has 2 groups"));
    CHECK_THAT(refusal(R"(rows=(\d+)"), has("the expression is wrong"));
    CHECK_THAT(expect(2, together({"true", "true", "--higher", "a=(1)", "--lower", "a=(2)"})).err,
               has("two figures"));

    const auto failure = [this](const std::string& line) {
        return expect(1, together({"echo >> starts; " + line, "true", "--higher", R"(rows=(\S+) rows)"})).err;
    };
    CHECK_THAT(failure("echo 12 lines"), has("gave no figure \"rows\"") && has("its output ends: 12 lines"));
    CHECK(read_file(home / "starts") == "\n");
    CHECK_THAT(failure("echo many rows"), has("\"many\" is no number"));
    CHECK_THAT(failure("echo 1,234 rows"), has("thousands or decimals"));
    CHECK_THAT(failure("true"), has("it printed nothing"));
}

TEST_CASE_METHOD(CommandBench,
                 "a figure's ratio is above 1 where it is worse, in reports, comparisons and gates") {
    const auto run = [this](const std::string& beside, const std::string& result) {
        return json(together({"if rm busy; then echo rate $((" + beside +
                                  " + RANDOM % 3)) wait 30; else echo rate 1000 wait 10; fi",
                              "--beside", "while :; do : > busy; done", "--prepare", "rm -f busy", "--higher",
                              R"(rate=rate (\d+))", "--lower", R"(wait=wait (\d+))", "--out", result},
                             3));
    };
    const Json report = run("500", "a");
    const Json& rate = cells_named(report, "figure-rate")[0];
    CHECK(rate["ratio"].get<double>() == Approx(2).epsilon(0.01));
    CHECK(rate["verdict"] == "slower");
    CHECK(rate["baseline"]["values"] == Json{1000, 1000, 1000});
    CHECK(cells_named(report, "figure-wait")[0]["ratio"].get<double>() == Approx(3));
    CHECK_THAT(report["findings"][0], has("has 0.50× as much rate as alone"));
    write_file(home / "a.json", report.dump());
    CHECK(json({"report", "a.json"}) == report);

    run("250", "b");
    CHECK_THAT(expect(3, {"compare", "a", "b", "--fail-slower", "20%"}).err, has("rate"));
    CHECK_THAT(expect(3, {"compare", "a", "b", "--fail-above", "20%"}).err, has("rate"));
}

TEST_CASE_METHOD(CommandBench, "a word that only looks like a known program brings no table") {
    CHECK(json(together({"echo pgbench fio", "true"}, 1))["tables"].size() == 3);
}

TEST_CASE_METHOD(CommandBench, "fio gives its rate and its tail latency, as text and as JSON", "[slow]") {
    const std::string job = "fio --name=j --size=1M --bs=4k --rw=randrw --rate_iops=200 --numjobs=2";
    const Json text = json(together({job + " | tee -a out", "true"}, 1));
    CHECK(first_value(text, "figure-iops") == Approx(800).epsilon(0.3));
    CHECK(first_value(text, "figure-tail-latency") < 1);

    const Json report = json(
        together({job + " --group_reporting --output-format=json | tee $(mktemp -p . json.XXX)", "true"}, 1));
    int matches = 0;
    for (const std::string& name : names_in(home.path())) {
        if (!name.starts_with("json.")) continue;
        const Json own = Json::parse(read_file(home / name))["jobs"][0];
        const auto tail = [&own](const char* side) {
            return own[side]["clat_ns"]["percentile"]["99.000000"].get<double>() / 1e9;
        };
        if (first_value(report, "figure-iops") ==
                Approx(own["read"]["iops"].get<double>() + own["write"]["iops"].get<double>()) &&
            first_value(report, "figure-tail-latency") == Approx(std::max(tail("read"), tail("write"))))
            ++matches;
    }
    CHECK(matches == 1);
}

TEST_CASE_METHOD(CommandBench, "sysbench gives its rate and its tail latency", "[slow]") {
    const Json report =
        json(together({"sysbench cpu --time=1 run > out; cat out; test -e began || cp out alone", "--beside",
                       ": > began; sleep 9", "--prepare", "rm -f began"},
                      1));
    const std::string out = read_file(home / "alone");
    CHECK(first_value(report, "figure-rate") ==
          Approx(number_after(out, "events per second:")).epsilon(0.01));
    CHECK(first_value(report, "figure-tail-latency") == Approx(number_after(out, "95th percentile:") / 1000));
}

TEST_CASE_METHOD(CommandBench, "wrk gives its rate and its tail latency", "[slow]") {
    SKIP_UNLESS(::geteuid() == 0, "a network of its own needs root")
    prefix = {"unshare", "--net", "sh", "-c", R"(ip link set lo up && exec "$0" "$@")"};
    const Json report = json(together(
        {"wrk -t1 -c1 -d1 --latency http://127.0.0.1:8080/ > out; cat out; test -e began || cp out alone",
         "--beside", ": > began; sleep 9", "--prepare", "rm -f began", "--server",
         "python3 -m http.server -b 127.0.0.1 8080", "--ready", ": < /dev/tcp/127.0.0.1/8080"},
        1));
    const std::string out = read_file(home / "alone");
    CHECK(first_value(report, "figure-rate") == Approx(number_after(out, "Requests/sec:")));
    const double digits = std::log10(number_after(out, " 99%") / first_value(report, "figure-tail-latency"));
    CHECK(std::remainder(digits, 3) == Approx(0).margin(1e-6));
}
