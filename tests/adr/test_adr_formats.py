"""reStructuredText and AsciiDoc say what the same record in Markdown does."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.adr.read.parse import parse
from neuro_decisions.model.decision import Guard
from support.adr_samples import by_path, nygard

RST = """\
.. _cut-labels:

0001 Cut labels
###############

:Date: 2026-03-01
:Areas: src/**/*.py, lib/*
:Forbid: ``wrap($$$)`` in src/**

Status
******

**Proposed**

Supersedes :doc:`the old one <0002-b>`

Context
*******

See :class:`~labels.Printer` and `its code`_.

.. _its code: ../../src/print.py

.. code-block:: python
   :caption: Status: rejected

   `fenced`

Decision
********

We cut labels in ``pack``, as *it*
jams.

Rejected alternatives
*********************

* Wrap with ``fold``
* Glue
"""
ADOC = """\
= 1. Cut labels
A. Dev <a@example.com>
:revdate: 2026-03-01
:fn: pack
// Status: rejected

[cols="1h,3"]
|===
|Areas
a|src/**/*.py, lib/*

|Forbid |`+wrap($$$)+` in src/**
|===

== Status

*Proposed*

Supersedes xref:0002-b.adoc[the old one]

[[why]]
== Context

See `labels.Printer` and link:../../src/print.py[its code].

[source,python]
----
== Status
`fenced`
----

== Decision

We cut labels in `{fn}`, as _it_
jams.

== Rejected alternatives

. Wrap with `fold`
** It jams too
. Glue
"""


@pytest.mark.parametrize(("suffix", "text"), [("rst", RST), ("adoc", ADOC)], ids=["rst", "adoc"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_part_of_a_record_is_read(suffix, text, newline):
    adr = parse(f"doc/adr/0001-a.{suffix}", text.replace("\n", newline).encode("utf-8-sig"))
    assert adr.rationale == "Cut labels — We cut labels in `pack`, as it jams."
    assert (adr.status, adr.date, adr.warnings) == ("PROPOSED", "2026-03-01", ())
    assert (adr.areas, adr.rejected) == (("src/**/*.py", "lib/*"), ("Wrap with `fold`", "Glue"))
    assert adr.guards == (Guard("forbid", "wrap($$$)", ("src/**",)),)
    assert adr.links == (("supersedes", f"doc/adr/0002-b.{suffix}"),)
    assert adr.cited[-3:] == ("labels.Printer", "src/print.py", "pack")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("rst", "===\nCut\n===\n\nStatus\n  Rejected\n\nDecision\n  Cut them.\n"),
        ("rst", "Cut\n===\n\nStatus\n======\nRejected\n\nDecision\n========\nCut them.\n"),
        ("rst", "Cut\n===\n\n====== ==\nStatus Rejected\n====== ==\n\n:Decision: Cut them."),
        ("rst", "---\nstatus: rejected\n---\nCut\n===\n\nDecision\n----\nCut them.\n"),
        ("rst", "Cut\n===\n\n:Decision: Cut them.\n:Status: Rejected\n"),
        ("adoc", "= Cut\n\nDecision:: Cut them.\nStatus:: Rejected\n"),
        ("adoc", "=== 1. Cut\n\nStatus::\n\nRejected\n\nDecision::\n\nCut them.\n"),
        ("adoc", ":status: rejected\n\n= Cut\n\nStatus:: {status}\n\n.Decision\nCut them.\n"),
        ("adoc", "= Cut\n\n|===\n|Id |Status\n\n|7\n|Rejected\n|===\n== Decision\nCut them."),
        ("adoc", "Cut\n===\n\nStatus:: [.line-through]#Draft# Rejected\n\n.Decision\nCut them."),
    ],
)
def test_fields_are_read_in_each_style(suffix, text):
    adr = parse(f"adr/0001-a.{suffix}", text.encode())
    assert (adr.status, adr.rationale) == ("DEPRECATED", "Cut — Cut them.")


def test_no_directive_reads_another_file_or_changes_how_the_next_is_read(tmp_path):
    (secret := tmp_path / "secret").write_text("PRIVATE")
    directives = (f"include:: {secret}", f"raw:: html\n   :file: {secret}", "role:: doc(strong)")
    rst = "".join(f".. {one}\n\n" for one in (*directives, f"csv-table::\n   :file: {secret}"))
    assert "PRIVATE" not in str(parse("adr/0001-a.rst", f"{RST}\n{rst}".encode()))
    assert "PRIVATE" not in str(parse("adr/0001-a.adoc", f"{ADOC}\ninclude::{secret}[]".encode()))
    assert parse("adr/0001-a.rst", RST.encode()).links


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\n\n" * 3000, "4,000 lines"),
        ("a " * 6000, "no blank line"),
        (("*a " * 1000 + "\n\n") * 6, "inline markup"),
        ("".join(" " * n + "a\n\n" for n in range(50)), "indentation"),
        (("= " * 400 + "\n\n") * 30, "cells"),
        ("- " * 2000 + "a", "nesting"),
    ],
    ids=lambda value: value[:14].strip(),
)
def test_costly_restructured_text_is_refused(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse("adr/0001-a.rst", text.encode())


def test_attributes_cannot_swell_asciidoc():
    with pytest.raises(Unreadable, match="attributes"):
        parse("adr/0001-a.adoc", (f":a: {'x' * 300}\n" + ("{a}" * 20 + "\n") * 200).encode())


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*RST.split("\n"), *ADOC.split("\n"), "+--+", "= =", " ", "::"])))
def test_any_jumble_of_lines_is_read_or_refused(lines):
    for suffix in ("rst", "adoc"):
        with contextlib.suppress(Unreadable):
            adr = parse(f"adr/0001-a.{suffix}", "\n".join(lines).encode())
            assert adr is None or adr.title


def test_they_link_to_each_other_and_are_not_written_to(repo):
    gone = "= C\n\nStatus:: Superseded by <<0004-d.adoc#,D>>\n"
    files = {"0001-a.rst": RST, "0002-b.md": nygard("B"), "0003-c.adoc": gone}
    files["0004-d.md"] = nygard("D", "Accepted\n\nAmends [A](cut-labels)")
    repo.commit("add", {f"doc/adr/{name}": text for name, text in files.items()})
    a, b, _, d = (decision for _, decision in sorted(by_path(repo).items()))
    assert {"type": "supersedes", "to": b["id"]} in a["links"]
    assert {"type": "relates_to", "to": a["id"]} in d["links"]
    assert repo.cli("scan").stderr == ""
    for command in (("edit", "ADR-1", "--status", "accepted"), ("approve", "ADR-1")):
        done = repo.cli(*command, check=False)
        assert done.returncode == 1 and "it is reStructuredText" in done.stderr
    assert "0003-c.adoc still links to it" in repo.cli("delete", "ADR-4").stderr
    assert repo.git("status", "--porcelain") == "D doc/adr/0004-d.md"
