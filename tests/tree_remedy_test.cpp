// What `layout` advises for a scattered tree, and what its command does on each file system.

#include "fsshare/layout/report/output.hpp"
#include "fsshare/layout/selection.hpp"
#include "fsshare/render/text_writer.hpp"
#include "support/disk.hpp"
#include "support/layouts.hpp"
#include "support/sketch.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// The findings, and the tree's remedy if there is one.
std::string tree_advice(const Layout& layout, const LayoutOptions& options = {}) {
    const LayoutReport report = analyse(layout, options);
    Words lines = report.findings;
    if (const std::optional<Mending>& remedy = report.tree_remedy)
        lines = lines + Words{remedy->command, remedy->needs} + remedy->cautions;
    return join(lines, "\n");
}

/// 200 files of 32 KiB. Those in d/bad lie in the reverse order of their names.
Sketch half_scattered_tree() {
    Sketch sketch;
    sketch.layout.knows_the_tree = true;
    for (std::uint32_t file = 0; file < 200; ++file) {
        const std::uint32_t place = file < 100 ? 299 - file : 200 + file;
        sketch.add(std::string(file < 100 ? "d/bad/" : "d/good/") + std::to_string(1000 + file),
                   {at(0, place * 8ULL, 8)});
        sketch.layout.files.back().position = {.listed = file, .by_inode = place};
    }
    return sketch;
}

/// Works in the top directory of a fresh file system.
struct TreeOnDisk {
    explicit TreeOnDisk(const DiskOptions& options) : disk(options) {}

    [[nodiscard]] auto shell(const std::string& line) const {
        return Process({"sh", "-c", line}, disk.path()).wait();
    }
    void prepare(const std::string& line) const { REQUIRE(shell(line).status == 0); }
    [[nodiscard]] auto shell_as(const Words& identity, const std::string& line,
                                const Words& shell = {"sh"}) const {
        return Process(Words{"setpriv"} + identity + shell + Words{"-c", line}, disk.path()).wait();
    }
    [[nodiscard]] Json layout_of(const std::string& path) const {
        return Json::parse(
            Process(bench.command({"layout", "--format", "json", "--sync", "--", path}), disk.path())
                .wait()
                .out);
    }
    [[nodiscard]] std::string command_for(const std::string& path) const {
        return layout_of(path).at("tree_remedy").at("command");
    }

    Workbench bench;
    Disk disk;
};

}  // namespace

TEST_CASE("a finding says which order and which copy would gain, and which directories are worst") {
    Sketch sketch = half_scattered_tree();
    CHECK_THAT(tree_advice(sketch.layout),
               has("The files lie scattered") && has("Most is lost in d/bad (792 ms).") &&
                   has("tar --sort=inode") && has("The command is below.") &&
                   has(R"((cd -P ./d && to="$PWD.new" && mkdir )") && !has("VACUUM"));
    CHECK_THAT(write_text(document_of(analyse(sketch.layout, {})), {}), has("How to mend them\n(cd -P ./d "));

    sketch.layout.volumes[0].rotational = false;
    CHECK_THAT(tree_advice(sketch.layout), has("does not rotate"));
    CHECK_THAT(tree_advice(sketch.layout, {.model = {}, .seek_was_given = true}), !has("--seek"));
}

TEST_CASE("the copy of a tree goes elsewhere if it would not work beside it") {
    Sketch sketch = half_scattered_tree();
    Volume& volume = sketch.layout.volumes[0];
    std::string reason = "lacks the room";
    SECTION("beside a mount point, it would be on another file system") {
        sketch.layout.has_mount_point = true;
        reason = "is a whole mount";
    }
    SECTION("without free space") {
        volume.free_space.emplace().add_run(6_MiB);
    }
    SECTION("the free space is reserved") {
        volume.free_space.emplace().add_run(1_GiB);
        volume.available = 6_MiB;
        CHECK_THAT(write_text(document_of(analyse(sketch.layout, {})), {}), has("Most of it is reserved"));
    }
    SECTION("each file takes a cluster") {
        volume.available = 10_MiB;
        volume.space_unit = 64_KiB;
        CHECK_THAT(tree_advice(sketch.layout), has("about 12.7 MiB of free space"));
    }
    SECTION("the free space would cut it up") {
        FreeSpace& free = volume.free_space.emplace();
        for (int run = 0; run < 1000; ++run) free.add_run(64_KiB);
        CHECK_THAT(tree_advice(sketch.layout), has("a fresh copy would on a fresh file system"));
        reason = "too scattered";
    }
    CHECK_THAT(tree_advice(sketch.layout),
               has(reason) && has("to=/NEW/DIR") && has("as private as") && !has("$PWD"));
}

TEST_CASE("a tree gets no command where its copy might not help, or not be whole") {
    Sketch sketch = half_scattered_tree();
    Layout& layout = sketch.layout;
    std::string reason;
    SECTION("excluded files may fill the gaps") {
        layout.has_exclusions = true;
        reason = "Scan without --exclude";
    }
    SECTION("a copy was measured") {
        layout.measured = {.ratio = 1.0, .low = 0.98, .high = 1.02, .verdict = "same"};
        reason = "gained too little";
    }
    SECTION("a mount is inside") {
        layout.boundaries = {"d/bad/usb"};
        reason = "such as d/bad/usb";
    }
    SECTION("a part could not be read") {
        layout.skipped = {{.path = "d/vault", .reason = "Permission denied"}};
        reason = "could not read d/vault";
    }
    SECTION("the part that could not be read is excluded") {
        layout.skipped = {{.path = "d/vault", .reason = "Permission denied"}};
        exclude(layout, Exclusions({"vault"}));
        reason = "Scan without --exclude";
    }
    SECTION("the directory above several was not scanned") {
        layout.roots = {"d/bad", "d/good"};
        narrow(layout, "d");
        reason = "scan one directory";
    }
    SECTION("an old snapshot does not know what is inside") {
        layout.knows_the_tree = false;
        reason = "scan the tree again";
    }
    SECTION("there are several") {
        layout.roots = {"d/bad", "d/good"};
        reason = "scan one directory";
    }
    SECTION("it is in an image") {
        layout.source = "ext2fs";
        reason = "mount the image";
    }
    CHECK_THAT(tree_advice(layout), has("scattered") && has(reason) && !has("mkdir") && !has("below"));
}

TEST_CASE("the advice says that a copy on ext does not put a directory's listing in order") {
    Sketch sketch = half_scattered_tree();
    CHECK_THAT(tree_advice(sketch.layout), has("Plain tar and grep may gain little, as ext4 lists"));
    for (FileLayout& file : sketch.layout.files) file.position.listed = file.position.by_inode;
    CHECK_THAT(tree_advice(sketch.layout), has("Plain tar and grep may get much slower"));
    sketch.layout.volumes[0].type = "xfs";
    CHECK_THAT(tree_advice(sketch.layout), has("mends that.") && !has("Plain tar"));
}

TEST_CASE("no copy is advised where XFS would scatter it as well") {
    Sketch sketch;
    for (std::uint64_t file = 0; file < 200; ++file) {
        sketch.add("d/" + std::to_string(1000 + file) + (file % 2 == 0 ? "" : "/f"),
                   {at(0, 9000 - file * 8, 8)});
    }
    CHECK_THAT(tree_advice(sketch.layout), has("scattered"));
    sketch.layout.volumes[0].type = "xfs";
    CHECK_THAT(tree_advice(sketch.layout), !has("scattered"));
}

TEST_CASE("a copy is expected to jump where the file system keeps sizes apart") {
    Sketch sketch;
    std::uint64_t file = 1000;
    for (const std::uint64_t blocks : {16U, 17U, 32U, 33U, 2048U, 2049U, 1U, 1U}) {
        sketch.add("d/" + std::to_string(file), {at(0, file * 10'000, blocks)});
        ++file;
    }
    const auto [type, between, inside] = GENERATE(table<std::string, unsigned, unsigned>(
        {{"xfs", 1, 0}, {"ext4", 3, 0}, {"btrfs", 4, 0}, {"ext3", 6, 5}}));
    sketch.layout.volumes[0].type = type;
    const LayoutReport report = analyse(sketch.layout, {});
    CHECK(report.jumps_of_a_copy.between_files == between);
    CHECK(report.jumps_of_a_copy.inside_files == inside);
    const DiskModel model;
    CHECK(report.time_of_a_copy.count() ==
          Approx((model.transfer(fs_block * 4197) + model.seek * (between + inside)).count()));
}

TEST_CASE("the advice says where a copy's order depends on the CPU that writes it") {
    const auto [type, blocks, is_said] = GENERATE(table<std::string, std::uint64_t, bool>(
        {{"ext4", 8, true}, {"ext4", 50, false}, {"ext3", 8, false}, {"xfs", 8, false}}));
    Sketch sketch;
    sketch.layout.knows_the_tree = true;
    sketch.layout.volumes[0].type = type;
    for (std::uint64_t file = 0; file < 200; ++file)
        sketch.add("d/" + std::to_string(1000 + file), {at(0, 90'000 - file * blocks, blocks)});
    const std::string advice = tree_advice(sketch.layout);
    CHECK_THAT(advice, has("scattered"));
    CHECK((advice.find("writeback/cpumask") != std::string::npos) == is_said);
}

TEST_CASE("the advised copy of a tree is tidy and alike, and replaces nothing") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = GENERATE("ext3", "ext4", "xfs", "btrfs")});
    const std::string name = "-a:b\\t 'c'";
    for (const char* directory : {"", "/10100"})
        write_scattered(tree.disk.path() + "/" + name + directory + "/in", 200);
    tree.prepare(
        "setfacl -d -m u:77:rwx . && cd ./-a* && ln in/10000 link && truncate -s 64M sparse && "
        "ln -s nowhere dangling && chown 12:34 link && chmod 2751 link && setfattr -n user.a -v b link && "
        "setfacl -m u:56:r in/10001 && setfacl -d -m g:78:rx in && touch -d @0 in/10002 && touch -d "
        "2200-01-01 in/10003 && chmod 750 .");
    const Json before = tree.layout_of(name);
    const std::string remedy = before.at("tree_remedy").at("command");
    tree.prepare(remedy);
    CHECK(tree.layout_of(name + ".new")["read_orders"][0]["jumps"].get<int>() * 10 <
          before["read_orders"][0]["jumps"].get<int>());
    const std::string listing =
        " && find . -type f -printf '%p %n %U %G %m %s %T@\\n' | sort && stat -c %b sparse && getfattr -d "
        "link && "
        "sha1sum link && find . ! -type l | sort | getfacl -n -";
    const auto original = tree.shell("cd ./-a*\\'" + listing);
    CHECK_THAT(original.out, has("user:56:r--") && has("default:group:78:r-x"));
    CHECK(tree.shell("cd ./-a*.new" + listing).out == original.out);
    CHECK(tree.shell(remedy).status != 0);
}

TEST_CASE("the copy of a tree is made beside it, however it was named") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/real/d", 200);
    tree.prepare("ln -s real/d link");
    tree.prepare(tree.command_for(GENERATE("link/", "real/d/.", "real/d/../d//")));
    CHECK(names_in(tree.disk.path() + "/real/d.new").size() == 200);
    CHECK(names_in(tree.disk.path() + "/real/d").size() == 200);
}

TEST_CASE("a copy of a tree that is not whole ends with an error") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "btrfs"});
    write_scattered(tree.disk.path() + "/d", 200);
    const std::string remedy = tree.command_for("d");
    tree.prepare(GENERATE("mkdir -m 300 d/more", "btrfs subvolume create d/more"));
    tree.prepare("echo data > d/more/file && chown -R 65534:65534 d && chmod 777 .");
    const auto copied = tree.shell_as({"--reuid=65534", "--regid=65534", "--clear-groups"}, remedy);
    CHECK(copied.status != 0);
    CHECK_THAT(copied.out + copied.err, has("more"));
}

TEST_CASE("a subvolume is copied as one, and a tree that holds one is not copied") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "btrfs"});
    const std::string outer = tree.disk.path() + "/d";
    tree.prepare("mkdir d && btrfs subvolume create d/inner");
    write_scattered(outer + "/inner", 200);
    write_scattered(outer + "/plain", 200);
    for (const Json& whole :
         {tree.bench.json({"layout", outer, "--out", "s"}), tree.bench.json({"report", "s"})}) {
        CHECK(whole.at("tree_remedy").is_null());
        CHECK_THAT(whole["findings"].dump(), has("such as " + outer + "/inner."));
    }
    CHECK_THAT(tree.bench.json({"report", "s", "plain"})["tree_remedy"]["command"].dump(), has("mkdir"));
    const std::string remedy = tree.bench.json({"report", "s", "inner"})["tree_remedy"]["command"];
    CHECK(remedy == tree.command_for(outer + "/inner/"));
    tree.prepare(remedy + " && btrfs subvolume show d/inner.new");
}

TEST_CASE("a tree with a mount inside gets no command") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("mkdir d/usb");
    const auto scan =
        Process(Words{"unshare", "--mount", "sh", "-c", R"(mount -t tmpfs none d/usb && "$@")", "sh"} +
                    tree.bench.command({"layout", "d", "--format", "json"}),
                tree.disk.path())
            .wait();
    CHECK(Json::parse(scan.out).at("tree_remedy").is_null());
    CHECK_THAT(scan.out, has("would lack the mounts and subvolumes in it, such as d/usb."));
}

TEST_CASE("the room for a tree's copy is what files really get, of what is not reserved") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const auto [options, setup, needs] = GENERATE(table<DiskOptions, std::string, std::string>({
        {DiskOptions{.mkfs = {"-m", "50"}}, "fallocate -l 250M filler", "lacks the room"},
        {DiskOptions{.type = "btrfs", .mebibytes = 200},
         "fallocate -l $(($(df -B1 --output=avail . | tail -1) - 9000000)) filler", "lacks the room"},
        {DiskOptions{.mkfs = {"-O", "bigalloc", "-C", "262144"}}, "true", "about 50.2 MiB"},
        {DiskOptions{.type = "xfs"}, "xfs_io -c 'extsize 256k' .", "about 50 MiB"},
    }));
    CAPTURE(setup);
    const TreeOnDisk tree(options);
    tree.prepare(setup);
    write_scattered(tree.disk.path() + "/d", 200);
    CHECK_THAT(tree.layout_of("d").at("tree_remedy").at("needs").dump(), has(needs));
}

TEST_CASE("files in name order are not called scattered for the gaps that their file system leaves") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree(GENERATE(DiskOptions{.mkfs = {"-O", "bigalloc", "-C", "262144"}},
                                   DiskOptions{.type = "xfs", .mkfs = {"-d", "extszinherit=64"}}));
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare(tree.command_for("d"));
    const Json copy = tree.layout_of("d.new");
    CHECK(copy["volumes"][0]["space_unit"] == 262144);
    CHECK_THAT(copy["findings"].dump(), !has("The files lie scattered"));
}

TEST_CASE("a tree's own extent size hint does not hide what a copy beside it gains") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "xfs"});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("xfs_io -c 'extsize 1m' d");
    tree.prepare(tree.command_for("d"));
    CHECK(tree.layout_of("d.new")["read_orders"][0]["seconds"].get<double>() * 10 <
          tree.layout_of("d")["read_orders"][0]["seconds"].get<double>());
}

TEST_CASE("a narrowed snapshot gives a copy the extent size hint that a scan of that place would") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "xfs"});
    const std::string top = tree.disk.path() + "/d";
    tree.prepare(
        "xfs_io -c 'extsize 64k' . && mkdir d && xfs_io -c 'extsize 256k' d && "
        "mkdir d/a d/a-b d/a/in && xfs_io -c 'extsize 0' d/a-b && mkdir d/a-b/in");
    for (const char* directory : {"/a/in", "/a-b/in"}) write_scattered(top + directory, 10);
    static_cast<void>(tree.bench.json({"layout", top + "/", "--sync", "--out", "s"}));
    for (const auto& [place, unit] : std::vector<std::pair<std::string, Json>>{{"", 65536},
                                                                               {"/a", 262144},
                                                                               {"/a/in", 262144},
                                                                               {"/a-b", 262144},
                                                                               {"/a-b/in", nullptr},
                                                                               {"/a/in/10000", nullptr}}) {
        CAPTURE(place);
        const Json narrowed = tree.bench.json({"report", "s", top + place});
        CHECK(narrowed["volumes"][0].at("space_unit") == unit);
        CHECK(tree.layout_of(top + place)["volumes"][0].at("space_unit") == unit);
    }
}

TEST_CASE("a snapshot that lists no changes of the hint keeps its hint when it is narrowed") {
    Sketch sketch = half_scattered_tree();
    sketch.layout.volumes[0].type = "xfs";
    sketch.layout.volumes[0].space_unit = 256_KiB;
    narrow(sketch.layout, GENERATE(".", "bad"));
    CHECK(sketch.layout.volumes[0].space_unit == 256_KiB);
}

TEST_CASE("a mount inside a tree does not take that tree's extent size hint") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk outer({.type = "xfs"});
    const TreeOnDisk inner({.type = "xfs"});
    const std::string top = outer.disk.path();
    outer.prepare("xfs_io -c 'extsize 256k' . && mkdir d");
    write_scattered(inner.disk.path() + "/in", 2);
    must_run(Words{"unshare", "--mount", "sh", "-c", R"(mount --bind "$1" "$2" && shift 2 && "$@")", "sh",
                   inner.disk.path(), top + "/d"} +
             outer.bench.command({"layout", top, top + "/d", "--out", top + "/s"}));
    const Json narrowed = outer.bench.json({"report", top + "/s", top + "/d/in"});
    CHECK(narrowed["volumes"].at(1).at("space_unit").is_null());
}

TEST_CASE("a path above a snapshot's root gets the command for that root only") {
    Sketch sketch = half_scattered_tree();
    sketch.layout.roots = {"d/bad", "elsewhere"};
    sketch.layout.files.resize(100);
    narrow(sketch.layout, "d");
    CHECK_THAT(tree_advice(sketch.layout), has("(cd -P ./d/bad && "));
}

TEST_CASE("the space of a copy counts directories that hold only directories, up to the root") {
    Sketch sketch("/srv/d/");
    for (const char* path : {"/srv/d/a/v1/f", "/srv/d/a/v2/f"}) sketch.add(path, {at(0, 100, 2)});
    CHECK(space_of_a_copy(sketch.layout) == fs_block * (2 * 2 + 4));
}

TEST_CASE("a directory counts once in the space of a copy") {
    Sketch sketch;
    for (const char* path : {"d/a", "d/b/f", "d/c", "d/d/f", "d/e"}) sketch.add(path, {at(0, 100, 2)});
    CHECK(space_of_a_copy(sketch.layout) == fs_block * (5 * 2 + 3));
}

TEST_CASE("files of one size are not taken for clusters") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-b", "4096"}});
    tree.prepare("mkdir -p d/a d/b && head -c 512K /dev/zero | tee d/a/f > d/b/f");
    CHECK(tree.layout_of(GENERATE("d", "d/a"))["volumes"][0]["space_unit"] == 4096);
}

TEST_CASE("the copy of a tree tells apart two owners who share a name") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("printf 'twin:x:%d:1::/:\\n' 2001 2002 > passwd && chown 2002 d/10000");
    const auto copied = Process({"unshare", "--mount", "sh", "-c",
                                 "mount --bind passwd /etc/passwd && " + tree.command_for("d")},
                                tree.disk.path())
                            .wait();
    CHECK(copied.status == 0);
    CHECK(tree.shell("stat -c %u d.new/10000").out == "2002\n");
}

TEST_CASE("a copy that its owner makes keeps the group, or ends with an error") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("chown -R 1234:555 d && chmod 777 .");
    const bool is_member = GENERATE(true, false);
    const Words shell = GENERATE(Words{"sh"}, Words{"bash", "-e", "-o", "pipefail"});
    const auto copied =
        tree.shell_as({"--reuid=1234", "--regid=100", is_member ? "--groups=555" : "--clear-groups"},
                      tree.command_for("d"), shell);
    CHECK((copied.status == 0) == is_member);
    if (is_member) CHECK(tree.shell("find d.new -printf '%U:%G\\n' | uniq").out == "1234:555\n");
}

TEST_CASE("a copy that cannot hold an ACL ends with an error") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    const bool has_acl = GENERATE(true, false);
    if (has_acl) tree.prepare("setfacl -m u:77:rw d/10000");
    const Mounted without_acls({"mount", "-t", "ramfs", "none"});
    std::string remedy = tree.command_for(".");
    const std::string placeholder = "/NEW/DIR";
    remedy.replace(remedy.find(placeholder), placeholder.size(), without_acls.path() + "/copy");
    const auto copied = tree.shell(remedy);
    CHECK((copied.status != 0) == has_acl);
    if (has_acl) CHECK_THAT(copied.out, has("10000"));
}

TEST_CASE("an encrypted tree gets no command, also from a snapshot") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-O", "encrypt"}});
    tree.prepare(
        R"sh(mkdir d && key=$(printf %064d 7 | xfs_io -c add_enckey .) && xfs_io -c "set_encpolicy ${key##* }" d)sh");
    write_scattered(tree.disk.path() + "/d", 200);
    for (const Json& layout : {tree.bench.json({"layout", tree.disk.path() + "/d", "--out", "s"}),
                               tree.bench.json({"report", "s"})}) {
        CHECK(layout.at("tree_remedy").is_null());
        CHECK_THAT(layout["findings"].dump(), has("holds encrypted files"));
    }
}

TEST_CASE("a tree with an empty encrypted directory gets no command, but its other parts do") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-O", "encrypt"}});
    const std::string top = tree.disk.path() + "/d";
    write_scattered(top + "/plain", 200);
    tree.prepare(
        R"sh(mkdir d/vault && key=$(printf %064d 7 | xfs_io -c add_enckey .) && xfs_io -c "set_encpolicy ${key##* }" d/vault)sh");
    for (const Json& layout :
         {tree.bench.json({"layout", top, "--out", "s"}), tree.bench.json({"report", "s"})}) {
        CHECK(layout.at("tree_remedy").is_null());
        CHECK_THAT(layout["findings"].dump(), has(top + "/vault is encrypted"));
    }
    CHECK_FALSE(tree.bench.json({"report", "s", "plain"}).at("tree_remedy").is_null());
}
