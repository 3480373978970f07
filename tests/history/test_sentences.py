import pytest

from neuro_decisions.history.sentences import best_sentence, is_housekeeping, sentences, stems

REASON = "The proxy drops idle sockets, so we reconnect first."


def quote(message, about=""):
    return best_sentence(sentences(message), stems(about)).text


@pytest.mark.parametrize(
    "body",
    [
        REASON,
        f"Touches the pool and its tests. {REASON} Thanks to Ann for the report.",
        "The proxy drops idle\r\nsockets,   so we reconnect\r\nfirst.\r\n",
        f"* Touch the pool and its tests\n* {REASON}\n* Add a note to the docs",
        f"<!-- Say why, because we must know -->\n## Why this is needed, because\n{REASON}",
        f"```\nit fails because of this, otherwise not\n```\n\n{REASON}",
        f"{REASON}\n\n    Error: it crashed because the socket would hang",
        f"> it breaks because of you, otherwise fine\n\n{REASON}\nSigned-off-by: A because B <a@b>",
        f"- [x] I ran the tests because I must, otherwise not\n\n{REASON}\n\nFixes #12",
    ],
)
def test_the_reason_is_found_among_what_people_put_around_it(body):
    assert quote(f"\ufeffReconnect before a send (#12)\n\n{body}") == REASON


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("", ""),
        ("Reconnect first (#12)\n\nFixes #11\nCo-authored-by: B <b@c>", "Reconnect first"),
        ("Retry, because DNS flaps\n\nAlso touches the docs a bit.", "Retry, because DNS flaps"),
        ("Retry twice, as the\nresolver flaps", "Retry twice, as the resolver flaps"),
        (
            "Pool\n\nSee the notes below. Sockets idle for long. This would crash the proxy.",
            "Sockets idle for long. This would crash the proxy.",
        ),
        ("再接続\n\nプロキシが切断するため。テストも追加。", "プロキシが切断するため。"),
    ],
)
def test_a_quotation_can_stand_alone(message, expected):
    assert quote(message) == expected


def test_of_two_reasons_the_one_that_was_asked_about_is_taken():
    message = "Two fixes\n\n* Retry because DNS flaps\n* Round each fee because totals differ"
    assert quote(message).startswith("Retry")
    assert quote(message, "roundFee").startswith("Round")


def test_a_huge_message_gives_a_short_quotation():
    assert len(quote("Title\n\n" + "because it is so " * 100_000)) <= 500


def test_housekeeping_is_told_by_the_subject():
    chores = ["Run black", "style: wrap", "Fix typo", "Add type hints", "Release 1.2.0", "Cleanup"]
    changes = ["Fix the date format", "Check the content type", "Block black-listed hosts"]
    assert [subject for subject in chores + changes if is_housekeeping(subject)] == chores
