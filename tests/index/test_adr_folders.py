import hashlib
import json
import os
import sys

import pytest

from support.adr_samples import by_path, nygard, rationales, with_fields
from support.repos import Repo

OPEN_OFFLINE = """
import sys
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
with open_workspace(locate(".", offline=True)) as ws"""
needs_links = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and any name")


def test_the_usual_folders_are_read_with_no_configuration(repo):
    paths = [
        *(f"{folder}/0001-a.md" for folder in ("doc/adr", "docs/adr", "docs/decisions", "adr")),
        "docs/architecture/decisions/0001-a.md",
        "docs/ADRs/storage/0001-a.md",
        "packages/web/docs/adr/20200927-a.md",
        "notes/adr-004-a.md",
    ]
    repo.commit("add", dict.fromkeys(paths, nygard("1. The same title")))
    found = by_path(repo)
    assert sorted(found) == sorted(paths)
    for path, decision in found.items():
        assert decision["id"] == hashlib.sha256(path.lower().encode()).hexdigest()[:12]


def test_templates_indexes_and_fixtures_are_not_decisions(repo):
    others = [
        *(f"docs/adr/{name}.md" for name in ("README", "index", "template", "0000-template")),
        *("docs/adr/adr-template.md", "docs/adr/templates/0001-a.md", "docs/adr/0002-a.png"),
        *("tests/fixtures/docs/adr/0001-a.md", "node_modules/x/docs/adr/0001-a.md"),
        "packages/core/integration-tests/docs/adr/0001-a.md",
    ]
    repo.write({"docs/adr/glossary.md": "# Words\n\nA ledger is a book.\n"})
    repo.commit("add", dict.fromkeys([*others, "docs/adr/0003-email-template.md"], nygard("A")))
    assert list(by_path(repo)) == ["docs/adr/0003-email-template.md"]


def test_other_folders_are_named_by_adr_dir_or_a_setting(repo):
    folders = ("design/log", "app/why", "rfcs", "lib/a/notes", "local")
    repo.commit("add", {f"{folder}/0001-a.md": nygard(folder) for folder in folders})
    assert repo.decisions() == []
    repo.write({".adr-dir": "design/log\r\n"})
    assert rationales(repo.decisions()) == ["design/log"]
    settings = 'adrDirs = ["rfcs/", "lib/*/notes"]\n'
    repo.commit("set up", {"app/.adr-dir": "./why\n", ".decisions.toml": settings})
    assert rationales(repo.decisions()) == ["app/why", "design/log", "lib/a/notes", "rfcs"]
    repo.git("config", "decisions.adrDirs", "local")
    assert rationales(repo.decisions()) == ["app/why", "design/log", "local"]


def test_the_working_tree_is_followed_with_no_commit(repo):
    repo.commit("start", {"web/package.json": "{}"})
    assert repo.decisions() == []
    repo.write({"docs/adr/0001-a.md": nygard("A"), "web/docs/adr/0001-b.md": nygard("B")})
    assert repo.statuses() == {"A": "ACTIVE", "B": "ACTIVE"}
    repo.commit("add")
    path = repo.path / "docs/adr/0001-a.md"
    before = path.stat()
    path.write_text(nygard("A", "Rejected"), newline="\n")  # of the same size
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    repo.write({"web/docs/adr/0001-b.md": None, "docs/adr/later/0002-c.md": nygard("C")})
    assert repo.statuses() == {"A": "DEPRECATED", "C": "ACTIVE"}
    repo.git("stash", "-u")
    assert repo.statuses() == {"A": "ACTIVE", "B": "ACTIVE"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# Caf\xe9\n", "not UTF-8"),
        (b"\x89PNG\0\0\0", "not"),
        (b"---\nstatus: [open\n---\n# A\n", "not valid YAML at line 2"),
        (b"---\nstatus: proposed\n# A\n", "never ends"),
        (b"# A\n" + b"x" * 1_000_000, "over 1,000,000 bytes"),
        (b"# A\n" + b"\n" * 20_001, "over 20,000 lines"),
        (b"---\na: " + b"[" * 5000 + b"]" * 5000 + b"\n---\n", "nests over 20 deep"),
        (b"---\na: &a [x]\nb: [" + b"*a," * 101 + b"]\n---\n", "over 100 aliases"),
        (b"---\na: " + b"x" * 64_000 + b"\n---\n", "over 64,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_and_the_rest_load(repo, content, cause):
    repo.write({"docs/adr/0001-bad.md": content, "docs/adr/0002-good.md": nygard("Good")})
    done = repo.cli("query", "--json")
    assert rationales(json.loads(done.stdout)) == ["Good"]
    assert "docs/adr/0001-bad.md" in done.stderr and cause in done.stderr
    repo.write({"docs/adr/0001-bad.md": nygard("Mended")})
    assert repo.cli("scan").stderr == ""


def test_a_list_past_its_limit_is_cut_with_a_warning(repo):
    repo.write({"adr/0001-a.md": with_fields("A", areas=[f"d{n}" for n in range(600)])})
    assert "adr/0001-a.md: only its first 500 areas" in repo.cli("scan").stderr
    assert len(repo.only()["areas"]) == 500


def test_a_yaml_tag_is_only_text(repo):
    tag = "!!python/object/apply:os.mkdir [made]"
    repo.write({"adr/0001-a.md": with_fields("A", deciders=tag)})
    assert repo.only()["author"] == "made"
    assert not (repo.path / "made").exists()


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/0001-private.md").write_text(nygard("Private"))
    return tmp_path / "outside"


@pytest.mark.parametrize("where", ["../outside", "docs/../../outside", "{outside}", ".git/x"])
@pytest.mark.parametrize("file", [".adr-dir", ".decisions.toml"])
def test_a_committed_setting_cannot_lead_outside(repo, outside, file, where):
    where = where.format(outside=outside.as_posix())
    repo.commit("add", {file: where if file == ".adr-dir" else f'adrDirs = ["{where}"]'})
    assert "is not a folder inside the working tree" in repo.cli("scan").stderr
    assert repo.decisions() == []
    assert repo.json("add", "Ours")["path"] == "docs/decisions/0001-ours.md"
    assert os.listdir(outside) == ["0001-private.md"]


@needs_links
@pytest.mark.parametrize(
    "link",
    ["docs", "docs/decisions", "docs/decisions/more", "docs/decisions/0001-a.md", ".adr-dir"],
)
def test_a_link_cannot_lead_outside(repo, outside, link):
    (repo.path / link).parent.mkdir(parents=True, exist_ok=True)
    (repo.path / link).symlink_to(outside / "0001-private.md" if "." in link else outside)
    repo.commit("add", {".decisions.toml": 'adrDirs = ["docs/decisions"]'})
    assert repo.decisions() == []
    done = repo.cli("add", "Ours", check=False)
    assert "Private" not in done.stdout + done.stderr
    assert ("leads out of the working tree" in done.stderr) == (link in ("docs", "docs/decisions"))
    assert os.listdir(outside) == ["0001-private.md"]


@needs_links
def test_a_tracked_folder_that_became_a_link_is_not_followed(repo, outside):
    repo.commit("add", {"adr/0001-private.md": nygard("Ours")})
    assert rationales(repo.decisions()) == ["Ours"]
    (repo.path / "adr").rename(repo.path / "aside")
    (repo.path / "adr").symlink_to(outside)
    assert repo.decisions() == []


@needs_links
def test_a_folder_with_two_names_is_read_once(repo):
    repo.write({"docs/adr/0001-a.md": nygard("A"), ".adr-dir": "adr"})
    (repo.path / "adr").symlink_to("docs/adr")
    repo.commit("add")
    assert list(by_path(repo)) == ["docs/adr/0001-a.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any name")
def test_odd_names_and_a_pipe_do_no_harm(repo):
    names = ["adr/0001-a b.md", "adr/0002-a\nb.md", "adr/0003-caf\udce9.md", "adr/0004-X.md"]
    repo.commit("add", dict.fromkeys([*names, "adr/0004-x.md"], nygard("A")))
    os.mkfifo(repo.path / "adr/0005-pipe.md")
    assert sorted(by_path(repo)) == names
    warnings = repo.cli("scan").stderr
    assert "only in case" in warnings and "not a plain file" in warnings
    assert repo.json("edit", "ADR-3", "--status", "rejected")["status"] == "DEPRECATED"


@pytest.fixture
def origin(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    files = {"why/0001-a.md": nygard("A"), "docs/adr/0001-b.md": nygard("B"), "src/x": ""}
    repo.commit("add", files | {".adr-dir": "why", "docs/adr/0002-big.md": "x" * 1_000_001})
    return repo


@pytest.mark.parametrize("options", [["--bare"], ["--sparse"], ["--sparse", "--filter=blob:none"]])
def test_a_bare_or_sparse_clone_gives_the_same_answers(origin, tmp_path, options):
    clone = origin.clone(tmp_path / "clone", *options)
    assert clone.decisions() == origin.decisions() != []
    origin.commit("retire", {"why/0001-a.md": nygard("A", "Deprecated")})
    clone.git(*(("fetch", "origin", "main:main") if "--bare" in options else ("pull",)))
    assert clone.statuses() == {"A": "DEPRECATED", "B": "ACTIVE"}
    refused = clone.cli("edit", "why/0001-a.md", "--status", "accepted", check=False)
    assert refused.returncode == 1
    assert ("bare repository" if "--bare" in options else "not checked out") in refused.stderr


def test_a_hook_fetches_no_file_and_the_next_command_catches_up(origin, tmp_path):
    clone = origin.clone(tmp_path / "clone", "--sparse", "--filter=blob:none")
    missing = ("rev-list", "--objects", "--missing=print", "HEAD")
    before = clone.git(*missing)
    clone.run(sys.executable, "-c", f"{OPEN_OFFLINE}: pass")
    assert "?" in before and clone.git(*missing) == before
    assert rationales(clone.decisions()) == ["A", "B"]


def test_each_worktree_has_its_own_files(origin, tmp_path):
    origin.git("worktree", "add", tmp_path / "other")
    other = Repo(tmp_path / "other")
    assert other.json("add", "Only here")["path"] == "why/0002-only-here.md"
    assert rationales(origin.decisions()) == ["A", "B"]


def test_a_read_with_nothing_changed_loads_no_parser_and_writes_nothing(origin):
    origin.cli("scan")
    origin.write({"notes.txt": "", "docs/adr/.0001-b.md.swp": ""})
    report = "print(ws.moved, {'yaml', 'markdown_it', 'subprocess'} & set(sys.modules))"
    program = f"{OPEN_OFFLINE}: {report}"
    assert origin.run(sys.executable, "-c", program).stdout.split() == ["None", "set()"]


def test_a_new_folder_that_no_read_notices_is_named_until_it_is_committed(billing):
    path = "services/pay/docs/adr/0001-a.md"
    billing.write({path: nygard("A"), "docs/adr/0001-b.md": nygard("B"), ".gitignore": "build/"})
    billing.write({"build/site/adr/0001-b.md": nygard("B")})
    (warning,) = billing.json("scan")["warnings"]
    assert warning.startswith("services/pay/docs/adr is new")
    billing.commit("add")
    assert billing.json("scan")["warnings"] == [] and path in by_path(billing)
