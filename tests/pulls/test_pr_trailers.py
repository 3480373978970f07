"""`pr trailers`: a squash that keeps the block says what the branch's commits said."""

import textwrap

import pytest

from support.repos import FEES

FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
CEILED = {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")}
LONG = "fees round down, as @alice asked, which fixes #12 and is the Limit: of what " * 3
FIELDS = ("id", "status", "source", "rationale", "subjects", "rejected", "constraints", "links")


@pytest.fixture
def topic(billing):
    billing.id = billing.only()["id"]
    billing.git("switch", "-qc", "topic")
    return billing


def state(repo):
    return {one["id"]: [one[field] for field in FIELDS] for one in repo.decisions()}


def wrapped(text):
    return "\n".join(textwrap.fill(line, 72) for line in text.split("\n"))


def squash(repo, *, own_messages=False, block=None):
    """Onto a new branch from main, as a forge would."""
    block = block or repo.cli("pr", "trailers", "main..topic").stdout
    own = repo.git("log", "--reverse", "--format=* %B%n", "main..topic") if own_messages else ""
    body = wrapped(f"Rounds the fees, which is the\n{block}\nThanks to all.\n\n{own}")
    message = f"Round down (#7)\n\n{body}\n\n---------\n\nCo-authored-by: B <b@example.com>\n"
    repo.git("switch", "-qC", "squashed", "main")
    repo.git("merge", "-q", "--squash", "topic")
    repo.commit(message.replace("\n", "\r\n"))


def test_every_kind_of_statement_reads_back_the_same(topic):
    topic.commit(
        f"floor\n\nDecision: {LONG}\nSubjects: `roundFee`\nSupersedes: {topic.id}", FLOORED
    )
    topic.commit("cache it\n\nIt was slow.\n\nRejected: Redis | more to run", {"a.py": "a = 1\n"})
    topic.commit("nothing to say", {"b.py": "b = 1\n"})
    topic.commit(
        "two\n\nDecision: c is one\nMotivates: #4, SHOP-9\nDecision: 端数は切り捨て", {"c": "1"}
    )
    (retracted,) = (one["id"] for one in topic.decisions() if one["rationale"] == "c is one")
    topic.cli("invalidate", retracted, "--reason", "it is two", "--commit")
    topic.cli("undo", retracted, "--commit")
    topic.cli("invalidate", retracted, "--reason", "it is two", "--commit")
    before = state(topic)
    assert len(before) == 5 and "nothing to say" not in topic.cli("pr", "trailers").stdout
    for own_messages in (False, True):
        squash(topic, own_messages=own_messages)
        assert state(topic) == before
        (lore,) = (one for one in topic.decisions() if one["source"] == "lore")
        assert lore["context"] == "It was slow."
    topic.cli("undo", retracted, "--commit")  # it was said once, so one undoing is enough
    assert state(topic)[retracted][1] == "ACTIVE"


@pytest.mark.parametrize("marked", [True, False])
def test_a_reaffirmation_vouches_for_no_later_change(topic, marked):
    topic.commit("floor", FLOORED)
    if marked:
        topic.cli("restore", topic.id, "--commit")
    else:
        topic.commit(f"still so\n\nReaffirms: {topic.id}")
    squash(topic)
    assert topic.only()["status"] == "ACTIVE"
    topic.git("switch", "-q", "topic")
    topic.commit("ceil", CEILED)
    for own_messages in (False, True):
        squash(topic, own_messages=own_messages)
        assert topic.only()["status"] == "STALE"


def test_what_the_branch_reverted_of_its_own_is_left_out(topic):
    first = topic.commit("wip\n\nDecision: withdrawn", {"a": "1"})
    topic.commit("wip\n\nDecision: kept", {"b": "1"})
    back = topic.commit("back\n\nDecision: put back", {"c": "1"})
    topic.git("switch", "-qc", "side")
    topic.commit("side\n\nDecision: merged and withdrawn", {"d": "1"})
    topic.git("switch", "-q", "topic")
    topic.git("merge", "-q", "--no-ff", "side")
    topic.git("revert", "--no-edit", "-m1", "HEAD")
    for commit in (first, back, "HEAD"):
        topic.git("revert", "--no-edit", commit)
    assert "evert" not in topic.cli("pr", "trailers").stdout
    squash(topic)
    assert sorted(topic.statuses())[:-1] == ["kept", "put back"]


def test_a_revert_of_an_older_commit_is_carried_and_a_partial_one_stays_partial(topic):
    title = topic.git("log", "-1", "--format=%s")
    topic.commit(f'Revert "{title}"\n\nThis partially reverts it.\n\nDecision: half', FLOORED)
    squash(topic)
    assert state(topic)[topic.id][1] == "STALE"
    topic.git("switch", "-qC", "topic", "main")
    topic.git("revert", "--no-edit", "HEAD")
    squash(topic)
    assert topic.only()["status"] == "INVALIDATED"


def test_a_decided_in_loses_the_hashes_that_the_squash_kills(topic):
    old = topic.git("rev-parse", "main")
    stays, goes = topic.commit("a", {"a": "1"}), topic.commit("b", {"b": "1"})
    named = {"older": old, "stays": stays[:7], "goes": goes}
    topic.commit("why\n" + "".join(f"\nDecision: {k}\nDecided-in: {v}" for k, v in named.items()))
    topic.git("revert", "--no-edit", goes)
    squash(topic)
    commits = {one["rationale"]: one["commit"] for one in topic.decisions()}
    assert commits["older"] == old and commits["stays"] == topic.git("rev-parse", "HEAD")
    assert "goes" not in commits and topic.cli("scan", "--rebuild").stderr == ""


def test_commits_after_the_block_was_written_have_the_last_word(topic):
    topic.commit("one\n\nDecision: withdrawn", {"a": "1"})
    block = topic.cli("pr", "trailers").stdout
    topic.git("revert", "--no-edit", "HEAD")
    squash(topic, own_messages=True, block=block)
    assert topic.statuses()["withdrawn"] == "INVALIDATED"


def test_a_long_block_keeps_its_trailers_and_loses_its_prose(topic):
    for n in range(9):
        topic.commit(f"change {n}\n\n{'Many words. ' * 300}\n\nConstraint: rule {n}")
    assert "Many words" in topic.cli("pr", "trailers", "HEAD~2..").stdout
    block = topic.cli("pr", "trailers").stdout
    assert "Many words" not in block and block.count("Constraint: rule") == 9


def test_more_decisions_than_a_squash_can_hold_are_refused(topic):
    for half in "ab":
        topic.commit("many\n" + "".join(f"\nDecision: {half} {n}" for n in range(501)))
    done = topic.cli("pr", "trailers", check=False)
    assert (done.returncode, done.stdout) == (1, "") and "over 1,000 decisions" in done.stderr


def test_nothing_to_carry_prints_nothing_and_a_bad_range_is_named(topic):
    topic.commit("floor", FLOORED)
    assert topic.cli("pr", "trailers").stdout == ""
    assert topic.json("pr", "trailers") == {"block": "", "messages": []}
    for spelling, said in (("nowhere", "nowhere is not a range"), ("", "empty RANGE")):
        done = topic.cli("pr", "trailers", spelling, check=False)
        assert done.returncode == 1 and said in done.stderr
    topic.git("branch", "-m", "main", "develop")
    assert "give a RANGE" in topic.cli("pr", "trailers", check=False).stderr
