"""The keys of a settings file are definitions."""

import pytest

from support.drifting import DECIDE, after, drift

# In each, the subject is set to 111, and a key of the same name in another section to 222.
SETTINGS = {
    "a.yaml": ("bank.retries", "bank:\n  retries: 111\n  port: 1\nmail:\n  retries: 222\n"),
    "env.yml": (
        "MAX_RETRIES",
        "env:\n  - name: MAX_RETRIES\n    value: 111\n  - name: PORT\n    value: 222\n",
    ),
    "a.json": ("bank.retries", '{"bank": {"retries": 111}, "mail": {"retries": 222}}\n'),
    "a.toml": ("bank.retries", "[bank]\nretries = [\n  111,\n]\n[mail]\nretries = 222\n"),
    "a.ini": ("[bank] max-retries", "[bank]\nmax-retries: 111\n[mail]\nmax-retries = 222\n"),
    "a.tf": (
        "aws_sqs_queue.bank",
        'resource "aws_sqs_queue" "bank" {\n  delay = 111\n}\n'
        'resource "aws_sqs_queue" "mail" {\n  delay = 222\n}\n',
    ),
    "variables.tf": (
        "var.retries",
        'variable "retries" {\n  default = 111\n}\nvariable "port" {\n  default = 222\n}\n',
    ),
}


@pytest.mark.parametrize("path", SETTINGS)
def test_a_subjects_value_is_direct_and_its_neighbours_is_not(repo, path):
    subject, text = SETTINGS[path]
    message = f"{DECIDE}Subjects: `{subject}`\n"
    later = {path: text.replace("222", "333")}
    assert after(repo, {}, later, {path: text}, message)[0] == "incidental"
    commit = repo.commit("retry", {path: text.replace("111", "5")})
    assert drift(repo) == ("direct", f"`{subject}` was rewritten in {commit[:7]}")


def test_a_key_that_is_removed_fails_the_gate(repo):
    rest = "".join(f"key_{n}: {n}\n" for n in range(20))
    repo.commit(f"{DECIDE}Subjects: max_retries\n", {"a.yaml": f"{rest}max_retries: 0\n"})
    repo.commit("drop", {"a.yaml": rest})
    done = repo.cli("check", "HEAD^!", "--fail-on", "direct", check=False)
    assert done.returncode == 1 and "`max_retries` was removed" in done.stdout


@pytest.mark.parametrize(
    "broken", ["retries: [1\n\t}: {", "".join(f"{' ' * n}retries:\n" for n in range(600))], ids=len
)
def test_settings_that_cannot_be_parsed_are_still_graded(repo, broken):
    message = f"{DECIDE}Subjects: retries\n"
    assert after(repo, {"a.yaml": "retries: 0\n"}, {"a.yaml": broken}, None, message)[0] == "direct"
