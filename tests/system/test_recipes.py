"""action.yml and the GitLab recipe: linted, and their scripts run against the forges."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from support.adr_samples import with_fields
from support.repos import FEES, ROOT, STORY, Repo

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = ACTION["runs"]["steps"]
JOB = yaml.safe_load((ROOT / "recipes/gitlab.yml").read_text(encoding="utf-8"))["decisions"]
EXAMPLES = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(encoding="utf-8"))
BRANCH = "floor-$(touch${IFS}ran)"
DESCRIPTION = "## Decision\n\nFloor $(touch ran) `touch ran` ##[error]fees."
DECIDED = "Decision: floor each fee, because we must not overcharge"


def test_actionlint_passes_the_action_and_the_manuals_workflows(repo):
    if not (actionlint := shutil.which("actionlint")):
        pytest.skip("needs actionlint")
    # It reads only the inputs of an action, so the steps are given to it as a workflow's.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": STEPS}
    steps = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})
    shown = [re.sub(r"\S+/neuro-decisions@\S+", "./", text) for text in EXAMPLES if "jobs:" in text]
    assert shown
    repo.write({f".github/workflows/{n}.yml": text for n, text in enumerate([steps, *shown])})
    shutil.copy(ROOT / "action.yml", repo.path)
    assert repo.run(actionlint).stdout == ""


def test_no_expression_is_written_into_a_script():
    assert [step for step in STEPS if "${{" in step.get("run", "")] == []


def propose(hosted):
    """A request that drifts from a decision, in a file that main has since changed."""
    repo = hosted.repo
    repo.commit(STORY, {"src/fees.ts": FEES, "adr/0001-a.md": with_fields("A", areas="src/**")})
    earlier = next(d["id"] for d in repo.decisions() if not d["path"])
    repo.git("switch", "-qc", BRANCH)
    repo.commit(f"floor\n\n{DECIDED}", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    repo.git("switch", "-q", "main")
    repo.commit("notes", {"src/fees.ts": f"{FEES}\n\n\n// notes\n"})
    repo.git("push", "-q")
    hosted.squashes("description")
    return hosted.propose(BRANCH, "Floor fees", DESCRIPTION), earlier


def run_action(hosted, number, folder, **given):
    """What a runner does, with a clone for the checkout and this installation for pip's."""
    inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
    values = {f"inputs.{k}": v for k, v in (inputs | {"token": hosted.token} | given).items()}
    values["github.event.pull_request.number"] = str(number)
    values["github.event.pull_request.head.sha"] = hosted.repo.git("rev-parse", BRANCH)

    def expanded(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: values[found[1]], text)

    at = next(at for at, step in enumerate(STEPS) if step.get("id") == "checkout")
    assert STEPS[at]["with"]["fetch-depth"] == 0
    clone = hosted.clone(folder / "work")
    clone.git("fetch", "-q", "origin", f"refs/pull/{number}/head")
    clone.git("checkout", "-q", "--detach", expanded(STEPS[at]["with"]["ref"]))
    (folder / "neuro-decisions").mkdir()
    (folder / "neuro-decisions/bin").symlink_to(Path(shutil.which("neuro-decisions")).parent)
    runner = {"RUNNER_TEMP": str(folder), "GITHUB_STEP_SUMMARY": str(folder / "summary")}
    done = []
    for step in STEPS[at + 1 :]:
        env = runner | {name: expanded(value) for name, value in step["env"].items()}
        done.append(clone.run("bash", "-eo", "pipefail", "-c", step["run"], env=env, check=False))
    assert clone.git("status", "--porcelain") == ""
    return done


@pytest.mark.parametrize("kind", ["github", "gitea"])
def test_the_action_keeps_the_block_and_passes_once_the_description_answers(
    kind, request, tmp_path
):
    hosted = request.getfixturevalue(kind)
    number, earlier = propose(hosted)
    keep, check = run_action(hosted, number, tmp_path / "opened")
    assert (keep.returncode, check.returncode) == (0, 1), keep.stdout + check.stderr
    first, *printed, last = keep.stdout.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    assert any("[unread-section]" in line for line in printed)
    assert check.stdout.startswith("::error file=src/fees.ts,line=2,")
    assert earlier in (tmp_path / "opened/summary").read_text(encoding="utf-8")
    assert "floor each fee" in hosted.description(number)

    hosted.describe(number, f"Reaffirms: {earlier}\n\n{hosted.description(number)}")
    edited = run_action(hosted, number, tmp_path / "edited", **{"require-implements": "true"})
    assert [step.returncode for step in edited] == [0, 0], edited
    assert len(hosted.comments(number)) == 1


def test_for_a_fork_the_action_writes_nothing_and_fails_until_the_block_is_pasted(github, tmp_path):
    number, _ = propose(github)
    github.pulls[number].from_fork = True
    github.bare.git("update-ref", "-d", f"refs/heads/{BRANCH}")
    given = {"token": github.read_only_token, "fail-on": ""}
    keep, check = run_action(github, number, tmp_path / "opened", **given)
    assert (keep.returncode, check.returncode) == (0, 1), keep.stdout + check.stderr
    assert "floor each fee" in keep.stdout
    assert (github.description(number), github.comments(number)) == (DESCRIPTION, [])
    github.describe(number, github.repo.cli("pr", "trailers", f"main..{BRANCH}").stdout)
    edited = run_action(github, number, tmp_path / "edited", **given)
    assert [step.returncode for step in edited] == [0, 0], edited


@pytest.mark.parametrize("in_a_fork", [False])
def test_the_gitlab_job_checks_the_head_against_the_target_project(gitlab, tmp_path, in_a_fork):
    number, earlier = propose(gitlab)
    head = gitlab.repo.git("rev-parse", BRANCH)
    project = "someone/billing" if in_a_fork else gitlab.project
    gitlab.repo.git("switch", "-q", "--detach", BRANCH if in_a_fork else "main")
    if not in_a_fork:  # a merged results pipeline
        gitlab.repo.git("merge", "-q", "--no-edit", BRANCH)
    job = Repo.create(tmp_path / "job")
    job.git("remote", "add", "origin", f"{gitlab.server}/{project}.git")
    job.git("fetch", "-q", os.fspath(gitlab.repo.path), "HEAD")
    job.git("checkout", "-q", "FETCH_HEAD")
    env = JOB["variables"] | {
        "GITLAB_TOKEN": "" if in_a_fork else gitlab.token,
        "CI_SERVER_URL": gitlab.server,
        "CI_PROJECT_PATH": project,
        "CI_REPOSITORY_URL": f"{gitlab.server}/{project}.git",
        "CI_COMMIT_SHA": job.git("rev-parse", "HEAD"),
        "CI_MERGE_REQUEST_IID": str(number),
        "CI_MERGE_REQUEST_PROJECT_PATH": gitlab.project,
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "" if in_a_fork else head,
    }
    gitlab.public = gitlab.pulls[number].from_fork = in_a_fork

    def run():
        return job.run("sh", "-ec", "\n".join(JOB["script"]), env=env, check=False)

    failed = run()
    assert (failed.returncode, f"Reaffirms: {earlier}" in failed.stderr) == (1, True), failed
    assert job.git("rev-parse", "HEAD") == head
    assert len(gitlab.comments(number)) == (not in_a_fork)
    block = gitlab.repo.cli("pr", "trailers", f"main..{BRANCH}").stdout if in_a_fork else ""
    gitlab.describe(number, f"Reaffirms: {earlier}\n\n{block}")
    passed = run()
    assert passed.returncode == 0, passed.stderr
    assert job.git("status", "--porcelain") == ""
