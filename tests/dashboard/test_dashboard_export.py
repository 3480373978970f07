import re

import pytest

from neuro_decisions.dashboard.export import MANIFEST
from support.site_fixtures import furnish


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(repo, folder):
    before = contents(repo.path.parent)
    done = repo.cli("dashboard", "--export", folder, check=False)
    after = contents(repo.path.parent)
    assert {path: after.get(path) for path in before if ".git" not in path.parts} == {
        path: content for path, content in before.items() if ".git" not in path.parts
    }
    assert [path for path in after.keys() - before.keys() if ".git" not in path.parts] == []
    assert done.returncode == 1
    return done.stderr


def test_the_site_is_whole_read_only_and_names_nothing_of_this_machine(repo, out):
    ids = furnish(repo)
    assert repo.json("dashboard", "--export", out) == {"path": str(out), "total": len(ids)}
    pages = {path: path.read_text() for path in out.rglob("*.html")}
    assert len(pages) == len(ids) + 3
    assert "Math.floor" in pages[out / "decisions" / f"{ids['fees']}.html"]
    for path, page in pages.items():
        assert not re.search(f'method="post"|token|{re.escape(str(repo.path))}', page)
        for address in re.findall(r'(?:href|src|action)="([^"#?]+)', page):
            assert (path.parent / address).is_file(), address


def test_exporting_again_drops_what_has_gone_and_keeps_what_the_user_added(billing, out):
    page = out / "decisions" / f"{billing.only()['id']}.html"
    billing.cli("dashboard", "--export", out)
    first = contents(out)
    billing.cli("dashboard", "--export", out)
    assert contents(out) == first

    (out / "CNAME").write_text("mine")
    billing.git("reset", "--hard", "HEAD~")
    billing.cli("dashboard", "--export", out)
    assert (page in first, page.exists(), (out / "CNAME").read_text()) == (True, False, "mine")


@pytest.mark.parametrize("target", [".", "src", "README.md"])
def test_the_users_folders_and_files_are_refused(billing, target):
    assert "name a new or empty folder" in refusal(billing, target)


def test_a_users_file_in_an_export_is_not_replaced_by_a_new_page(billing, out):
    billing.cli("dashboard", "--export", out)
    billing.commit("later\n\nDecision: a later thought")
    (out / "decisions" / f"{billing.json('query', 'later')[0]['id']}.html").write_text("mine")
    assert "was not written by an export" in refusal(billing, out)


def test_an_export_does_not_write_through_a_link(billing, out):
    billing.cli("dashboard", "--export", out)
    (out / "index.html").unlink()
    (out / "index.html").symlink_to(billing.path / "README.md")
    assert "was not written by an export" in refusal(billing, out)


def test_an_edited_manifest_deletes_nothing_of_the_users(billing, out):
    billing.cli("dashboard", "--export", out)
    (out / "notes.md").write_text("mine")
    with (out / MANIFEST).open("a") as manifest:
        manifest.write(f"notes.md\n../repo/README.md\n{billing.path}/README.md\n")
    billing.cli("dashboard", "--export", out)
    assert (out / "notes.md").exists()
    assert billing.git("status", "--porcelain") == ""


def test_an_export_takes_no_port(billing, out):
    assert billing.cli("dashboard", "--export", out, "--port", "0", check=False).returncode == 2
