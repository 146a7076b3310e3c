// The tables of keys and of warnings, and what follows from them.

#include <set>

#include "fsshare/base/warnings.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/report/rules.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE("a key that is declared without more ado sets arms apart") {
    const std::vector<Key> keys{{.name = "one", .type = KeyType::text, .help = {}},
                                {.name = "other", .type = KeyType::texts, .help = {}}};
    std::set<std::string> identities;
    for (const Value& one : {Value(), Value(""), Value("a"), Value("a;1:b")}) {
        for (const Value& other :
             {Value(), Value(Texts{"b"}), Value(Texts{"a", "b"}), Value(Texts{"a1:b"})}) {
            CHECK(identities
                      .insert(identity_of(keys, Shapes::setup,
                                          {{.name = "one", .value = one}, {.name = "other", .value = other}}))
                      .second);
        }
    }
}

TEST_CASE("the table of warnings has each code once, and those of every kind's trials") {
    std::set<std::string_view> codes;
    for (const warning::Row& row : warning::table) CHECK(codes.insert(row.code).second);
    const std::string manual = read_file(source_path("docs/method.md"));
    for (const Schema& schema : all_schemas()) {
        for (const TrialWarning& own : rules_of(schema.kind).declared().trial_warnings) {
            INFO(own.code);
            CHECK(codes.contains(own.code));
            CHECK(manual.find("`" + std::string(own.code) + "`") != std::string::npos);
        }
    }
}
