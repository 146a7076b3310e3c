#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <functional>
#include "fsshare/runner/experiment.hpp"

namespace fsshare::test {

/// An arm is a `setup` and an `action`, each a word. Every call is logged, and only advances `clock`.
class FakeExperiment final : public Experiment {
public:
    struct Event {
        /// The setup's word for a build, and `setup/action` for an action.
        std::string what;
        std::uint64_t seed;
        /// Which build it is, or acts on.
        std::size_t set;
    };

    static Workload arm(const std::string& setup, const std::string& action = "") {
        return {{.name = "setup", .value = setup}, {.name = "action", .value = action}};
    }

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view measure) const override {
        return {.setup = workload.get<std::string>("setup"),
                .action = measure == "build" ? "" : workload.get<std::string>("action")};
    }
    [[nodiscard]] Cost setup_cost(const Workload& /*workload*/) const override {
        return {.written = {100}, .space = {110}};
    }
    [[nodiscard]] Cost action_cost(const Workload& /*workload*/) const override {
        return {.read = {10}, .cold = Cold::set};
    }
    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view /*measure*/) const override {
        if (workload.get<std::string>("setup") == "impossible") return "it is impossible";
        return std::nullopt;
    }
    void check_room(const Workload& /*workload*/) const override {}
    std::vector<Note> begin(const std::vector<const Workload*>& /*setups*/,
                            const std::vector<const Workload*>& /*actions*/) override {
        return {};
    }
    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed /*seed*/) override {
        return std::make_unique<FakeFixture>(*this, workload.get<std::string>("setup"));
    }

    [[nodiscard]] std::optional<Bytes> free_space() const override { return room; }

    [[nodiscard]] std::vector<std::string> log() const {
        std::vector<std::string> texts;
        texts.reserve(events.size());
        for (const Event& event : events) texts.push_back(event.what);
        return texts;
    }

    std::vector<Event> events;
    std::function<double(const std::string&)> seconds_of = [](const std::string&) { return 1; };
    /// Called after `seconds_of`.
    std::function<Fields()> readings = [] { return Fields(); };
    Seconds clock{};
    std::optional<Bytes> room = 1_MiB;
    /// Whether its times are a storage's, whose speed may change.
    bool is_storage = false;
    int alive = 0;
    int most_alive = 0;

private:
    class FakeFixture final : public Fixture {
    public:
        FakeFixture(FakeExperiment& owner, std::string setup) : owner_(owner), setup_(std::move(setup)) {
            owner_.most_alive = std::max(owner_.most_alive, ++owner_.alive);
        }
        ~FakeFixture() override { --owner_.alive; }

        std::vector<Measurement> build(bool /*timed*/, Seed seed) override {
            return note("build", setup_, seed);
        }
        std::vector<Measurement> act(const Workload& workload, Seed seed) override {
            return note("act", setup_ + "/" + workload.get<std::string>("action"), seed);
        }
        [[nodiscard]] Fields inspect() const override {
            return {{.name = "after", .value = static_cast<std::int64_t>(owner_.events.size())}};
        }
        std::string keep() override { return setup_; }

    private:
        std::vector<Measurement> note(const char* measure, const std::string& what, Seed seed) {
            owner_.events.push_back({.what = what, .seed = seed.bits(), .set = number_});
            const Seconds time(owner_.seconds_of(what));
            owner_.clock += time;
            Measurement measurement{.measure = measure, .time = time, .readings = owner_.readings()};
            if (owner_.is_storage)
                measurement.traffic = {.phase = what == setup_ ? Phase::write : Phase::read, .bytes = 1_MiB};
            return {measurement};
        }

        FakeExperiment& owner_;
        std::string setup_;
        std::size_t number_ = owner_.events.size();
    };
};

}  // namespace fsshare::test
