// The manual's examples run, and its reference has what the program has.

#include <filesystem>
#include <regex>

#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// The contents of a page's fenced blocks in one language.
Words blocks_of(const std::string& page, const std::string& language) {
    Words blocks;
    const std::string opening = "```" + language + "\n";
    for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
        at += opening.size();
        blocks.push_back(page.substr(at, page.find("```", at) - at));
    }
    return blocks;
}

Words pages() {
    Words paths{source_path("README.md"), source_path("CHANGELOG.md"), source_path("CONTRIBUTING.md")};
    for (const std::string& name : names_in(source_path("docs"))) {
        if (name.ends_with(".md")) paths.push_back(source_path("docs/" + name));
    }
    return paths;
}

// The examples' measurements are cut down to moments, and a passed limit is no failure of an example.
const std::string shell_prelude = R"(
set -eu
fsshare() {
  local small=(--set rounds=2 --set warmup=0 --set precision=off --set disk_cache=none)
  case "$*" in
    how-many*|run\ sustained*) small=(--dry-run) ;;
    run\ cpu/*|together*|*--dry-run) ;;
    run*|advise*) small+=(--set file_size=256KiB) ;;
    *--measure*) ;;
    *) small=() ;;
  esac
  "$PROGRAM" "$@" "${small[@]}" || (($? == 3))
}
mkdir -p mnt/{disk/{db,mail,mail.new},hdd,ssd,ext4,xfs,btrfs}
seq 2000 | tee mnt/disk/{db/orders.db,mail/1,mail.new/1} > /dev/null
seq 130 | split --lines=1 - mnt/disk/mail/part-
printf '#!/bin/sh\necho row >> mnt/disk/db/table' > load-test
chmod +x load-test
PATH=$PATH:/usr/sbin mke2fs -q -t ext4 -d mnt disk.img 4M
)";

}  // namespace

TEST_CASE_METHOD(Workbench, "every example in the manual runs", "[slow]") {
    const std::string path = GENERATE(from_range(pages()));
    const std::string page = read_file(path);
    std::string script = shell_prelude;
    for (const std::string& block : blocks_of(page, "sh")) {
        // Those that build or install are what runs these tests.
        if (block.starts_with("fsshare ")) script += std::regex_replace(block, std::regex(" /mnt/"), " mnt/");
    }
    for (const std::string& block : blocks_of(page, "toml")) {
        script += "cat > example.toml <<'EOF'\n" + block + "EOF\nfsshare run example.toml --dry-run\n";
    }
    const Outcome outcome = Process({"env", "PROGRAM=" + program, "bash", "-xc", script}, home.path()).wait();
    INFO(path << "\n" << outcome.err);
    CHECK(outcome.status == 0);
}

TEST_CASE("every link in the manual leads somewhere") {
    const std::regex link(R"(\]\(([^)#]*)(?:#([^)]*))?\))");
    for (const std::string& path : pages()) {
        const std::string page = read_file(path);
        for (auto match = std::sregex_iterator(page.begin(), page.end(), link);
             match != std::sregex_iterator(); ++match) {
            const std::string file =
                match->str(1).empty() ? path
                                      : std::filesystem::path(path).replace_filename(match->str(1)).string();
            INFO(path << ": " << match->str());
            REQUIRE(std::filesystem::exists(file));
            if (match->str(2).empty()) continue;
            std::string anchors = lower_case(read_file(file));
            std::erase_if(anchors, [](char letter) {
                return letter == '\'' || letter == ',' || letter == '?' || letter == '/';
            });
            std::ranges::replace(anchors, ' ', '-');
            CHECK(anchors.find("#-" + match->str(2) + "\n") != std::string::npos);
        }
    }
}

TEST_CASE_METHOD(Workbench, "the reference names every command and option") {
    const std::string reference = read_file(source_path("docs/commands.md"));
    const std::string completions = expect(0, {"--completions", "fish"}).out;
    const std::regex named(R"(-f -a (\S+)|-l (\S+))");
    for (auto match = std::sregex_iterator(completions.begin(), completions.end(), named);
         match != std::sregex_iterator(); ++match) {
        const std::string wanted =
            match->str(1).empty() ? "--" + match->str(2) : "\n## " + match->str(1) + "\n";
        INFO(wanted);
        CHECK(reference.find(wanted) != std::string::npos);
    }
}

TEST_CASE_METHOD(Workbench,
                 "an installation runs the main scenario, and has its manual page and completions") {
    must_run({"meson", "install", "-C", std::filesystem::path(program).parent_path(), "--no-rebuild",
              "--destdir", home / "root"});
    const auto installed = [this](const std::string& name) {
        return std::string(trimmed(must_run({"find", home / "root", "-type", "f", "-path", "*/" + name})));
    };
    program = installed("bin/fsshare");
    CHECK(json({"run", "interleave-32k", "--set", "disk_cache=none", "--set", "file_size=64k", "--set",
                "rounds=1", "--set", "precision=off"})["complete"] == true);
    CHECK_THAT(read_file(installed("man1/fsshare.1")), has("\\-\\-fail\\-above") && has("block_size"));
    CHECK_THAT(read_file(installed("scenarios/thesis/files-1.toml")), has("Files.1"));

    const auto complete = [&](const std::string& before, const std::string& word) {
        return must_run(
            {"bash", "-c",
             R"(source "$0"; COMP_WORDS=(fsshare $1 "$2"); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _fsshare fsshare "$2" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")",
             installed("completions/fsshare.bash"), before, word});
    };
    CHECK(complete("", "ad") == "advise\n");
    CHECK(complete("run", "inter") == "interleave-32k\n");
    CHECK(complete("run a --set", "file_") == "file_size= file_system=\n");
    CHECK(complete("layout", "--im") == "--image\n");
    CHECK(complete("doctor --format", "") == "text json\n");
}
