"""`why PATH:LINE`."""

# ruff: noqa: E501

import pytest

FEE = "def fee(amount):\n    check_amount(amount)\n    rate = lookup_rate(amount)\n    return amount * rate\n"
ROUNDED = FEE.replace("amount * rate", "round(amount * rate, 2)")
MAIL = "def mail(customer):\n    return queue_for_delivery(customer)\n"


@pytest.fixture
def shop(repo):
    repo.commit("a\n\nDecision: rates\n", {"shop.py": FEE})
    repo.commit("b\n\nDecision: rounding\n", {"shop.py": ROUNDED})
    repo.commit("c\n\nDecision: queueing\n", {"shop.py": f"{ROUNDED}\n\n{MAIL}"})
    return repo


def why(repo, place):
    return [decision["rationale"] for decision in repo.json("why", place, "--limit", "100")]


def test_the_lines_own_decision_comes_before_those_of_its_definition(shop):
    assert why(shop, "shop.py:3") == ["rates", "rounding"]
    assert why(shop, "shop.py:4") == ["rounding", "rates"]
    assert why(shop, "shop.py:8") == ["queueing"]
    assert set(why(shop, "shop.py:4-7")) == {"rates", "rounding", "queueing"}


def test_a_line_is_followed_through_moves_and_edits(shop):
    shop.commit("reorder", {"shop.py": f"{MAIL}\n\n{ROUNDED}"})
    shop.commit("move", {"shop.py": None, "app/shop.py": f"{MAIL}\n\n{ROUNDED}"})
    shop.commit("edit", {"app/shop.py": f"{MAIL}\n\n{ROUNDED.replace(', 2', ', 3')}"})
    assert why(shop, "app/shop.py:8") == ["rounding", "rates"]
    assert why(shop, "app/shop.py:2") == ["queueing"]


def test_a_function_is_followed_into_another_file(shop):
    shop.commit("split", {"shop.py": ROUNDED, "mail.py": f"import queues\n\n{MAIL}"})
    assert why(shop, "mail.py:4") == ["queueing"]


def test_line_numbers_are_those_of_the_working_tree(shop):
    shop.write({"shop.py": "import os\n" * 6 + f"{ROUNDED}\n\n{MAIL}"})
    assert why(shop, "shop.py:14") == ["queueing"]
    assert why(shop, "shop.py:1") == []


def test_a_decision_that_deleted_from_the_definition_or_names_it_is_found(shop):
    unchecked = ROUNDED.replace("    check_amount(amount)\n", "")
    shop.commit("d\n\nDecision: callers check\n", {"shop.py": f"{unchecked}\n\n{MAIL}"})
    shop.commit("e\n\nDecision: `mail` never blocks\n")
    assert "callers check" in why(shop, "shop.py:2")
    assert why(shop, "shop.py:7") == ["queueing", "`mail` never blocks"]


def test_a_retracted_decision_is_not_recalled(shop):
    shop.cli("invalidate", shop.json("why", "shop.py:8")[0]["id"], "--reason", "no")
    assert why(shop, "shop.py:8") == []


def test_a_file_with_many_decisions_gives_those_of_the_line(repo):
    text = ""
    for n in range(45):
        text += f"setting {n}\n"
        repo.commit(f"set\n\nDecision: number {n}\n", {"app.conf": text})
    repo.commit("edit", {"app.conf": text.replace("setting 7\n", "setting seven\n")})
    assert why(repo, "app.conf:8") == ["number 7"]


def test_blame_settings_do_not_get_in_the_way(shop):
    shop.git("config", "blame.ignoreRevsFile", "missing-file")
    shop.commit("split", {"shop.py": ROUNDED, "mail.py": f"import queues\n\n{MAIL}"})
    assert why(shop, "mail.py:4") == ["queueing"]


@pytest.mark.parametrize("line", [0, 9])
def test_a_line_that_is_not_there_is_refused(shop, line):
    done = shop.cli("why", f"shop.py:{line}", check=False)
    assert done.returncode == 1 and "has 8 lines" in done.stderr


def test_a_line_of_a_moved_file_is_refused_with_its_new_name(shop):
    shop.git("mv", "shop.py", "store.py")
    shop.commit("move")
    assert "ask about a line of store.py" in shop.cli("why", "shop.py:3", check=False).stderr


def test_a_short_function_is_followed_into_another_file(repo):
    short = "def fee(x):\n    y = x * 4\n    return round(y)\n"
    repo.commit("a\n\nDecision: short\n", {"shop.py": f"{MAIL}{short}"})
    repo.commit("split", {"shop.py": MAIL, "fees.py": short})
    assert why(repo, "fees.py:2") == ["short"]
