"""Statuses, sections, links and file names as people write them, in any of the languages."""

import unicodedata

import pytest

from neuro_decisions.adr.languages import LANGUAGES, listed
from neuro_decisions.adr.locations import is_record_name
from neuro_decisions.adr.read.dates import date_in
from neuro_decisions.adr.read.parse import parse
from neuro_decisions.adr.read.statuses import status_of
from neuro_decisions.adr.write.editor import edit
from neuro_decisions.adr.write.new_file import file_name
from neuro_decisions.adr.write.unlink import unlink

PATH, OTHER = "doc/adr/0001-a.md", "doc/adr/0002-b.md"
B = "[Obsolète, verworfen](0002-b.md)"


def under_status(text):
    return parse(PATH, f"# A\n\n## Status\n\n{text}\n\n## Context\n\nSome.\n".encode())


@pytest.mark.parametrize(
    ("status", "lines"),
    [
        (
            "ACTIVE",
            "Akzeptiert am 3. Mai|✅ Acceptée|ACEPTADO|Aceita|承認済み|已采纳（2026-03-01）",
        ),
        ("ACTIVE", "Provisional|This ADR is accepted|Accepted（承認）|Proposé → Accepté"),
        ("PROPOSED", "In Prüfung|A l'etude|En revision|Rascunho|承認待ち|未承認|待批准|Open"),
        ("PROPOSED", "In consideration|Noch nicht entschieden|Proposé|提議中"),
        ("DEPRECATED", "Nicht akzeptiert|Non retenue|Rechazada|Não aceito|不採用|已廢棄|Inactive"),
        (
            "SUPERSEDED",
            "**Replaced**|Replaced (2026)|Ersetzt|Remplacée le 3 mai|Sustituido|已被取代",
        ),
    ],
)
def test_a_status_is_known_in_each_language(status, lines):
    for line in lines.split("|"):
        for form in ("NFC", "NFD"):
            adr = under_status(unicodedata.normalize(form, line))
            assert (line, adr.status, adr.warnings) == (line, status, ())


@pytest.mark.parametrize("word", ["Parked", "Geaccepteerd", "Not implemented", "In the final bin"])
def test_a_status_that_is_not_known_is_reported(word):
    (warning,) = under_status(word).warnings
    assert f"its status '{word}' is not known" in warning


@pytest.mark.parametrize(
    ("link", "status", "lines"),
    [
        (
            "superseded_by",
            "SUPERSEDED",
            "Ersetzt durch @|Diese Entscheidung wurde durch @ abgelöst|Remplacé par @"
            "|Reemplazada por @|Substituída pela @|@により置き換え|已被@取代|Replaced with @"
            "|Superseded by @, only kept for history|已被@取代（仅作历史记录）",
        ),
        (
            "supersedes",
            "ACTIVE",
            "Akzeptiert, ersetzt @|Ersetzt @|Accepté. Remplace @|Sustituye a @|Substitui @"
            "|承認（@を置き換える）|已接受，取代 @",
        ),
        (
            "relates_to",
            "ACTIVE",
            "Teilweise ersetzt durch @|Partiellement remplacé par @|已接受；配色部分已被 @ 取代"
            "|Reemplazado parcialmente por @|Superseded by @ (only its table)|取代 @ 第 2 节",
        ),
    ],
)
def test_a_link_is_read_in_its_direction_and_can_be_removed(link, status, lines):
    for line in lines.replace("@", B).split("|"):
        adr = under_status(line)
        assert (line, adr.status, adr.links, adr.warnings) == (line, status, ((link, OTHER),), ())
        after = unlink(PATH, f"# A\n\n## Status\n\n{line}\n".encode(), lambda _: True)
        assert b"0002-b" not in after
        assert link != "superseded_by" or parse(PATH, after).status == status


@pytest.mark.parametrize(
    "names",
    [
        "Datum|Kontext|Betrachtete Optionen|Entscheidung|Gewählte Option",
        "Date |Contexte|Options envisagées|Résultat de la décision|Option retenue ",
        "Fecha|Contexto|Opciones consideradas|Decision|Opción elegida",
        "Data|🎯 Contexto|Opções consideradas|Decisão|Opção escolhida",
        "日付|背景 / Context|検討した選択肢|2. 決定事項（Decision）|採用案",
        "日期|一、背景|候选方案|决策 Decision|选定方案",
    ],
)
def test_sections_and_fields_are_known_in_each_language(names):
    date, context, options, decision, chosen = names.split("|")
    text = (
        f"# A\n\n{date}: 2026-03-01\n\n## {context}\n\nJams.\n\n## {options}\n\n- Tape\n- Glue\n\n"
        f"## {decision}\n\n{chosen}: « Glue »\n"
    )
    adr = parse(PATH, text.encode())
    assert (adr.date, adr.rejected) == ("2026-03-01", ("Tape",))
    assert (dict(adr.details)["Context"], adr.summary) == ("Jams.", f"{chosen}: « Glue »")


def test_data_is_no_date_in_english():
    raw = b"---\ndata: users.csv\n---\n# A\n\n## Decision\n\nYes.\n\n## Data\n\nRows.\n"
    assert b"data: users.csv\ndate: 2026-03-01" in edit(PATH, raw, {"date": "2026-03-01"})
    assert "Rows." in dict(parse(PATH, raw).details)["Notes"]


def test_dates_are_read_unless_they_could_be_two():
    written = ("21.03.2026", "21. März 2026", "21 de marzo de 2026", "2026年3月21日", "21/03/2026")
    assert set(map(date_in, written)) == {"2026-03-21"}
    assert date_in("01/03/2026") is None


def test_a_status_is_changed_in_the_files_language():
    raw = "# A\n\nStatut : Proposé (à revoir)\n".encode()
    assert edit(PATH, raw, {"status": "accepted"}).decode().endswith(": Accepté (à revoir)\n")
    for language in LANGUAGES:
        for status in ("accepted", "proposed", "deprecated", "rejected", "superseded"):
            word = listed(language["phrases"][status])[0]
            assert status_of(word) == status_of(status) and word.isalpha()


def test_templates_and_guides_are_known_by_name_or_by_their_choices():
    names = ("0000-plantilla", "VORLAGE", "0000-adr-template-de", "modèle", "0000-模板", "INDICE")
    names += ("テンプレート", "AGENTS", "CLAUDE.local", "0003-modelo", "0004-模板引擎")
    assert [name for name in names if is_record_name(f"adr/{name}.md")] == [*names[-2:]]
    assert under_status("🟡 提议 / 🟢 已接受 / ⚫ 已废弃") is None


@pytest.mark.parametrize(
    ("status", "text"),
    [
        ("ACTIVE", f"Accepted\n\nAmended by {B}, so the advice is\nsuperseded for small boxes."),
        ("ACTIVE", "Accepted\n\nThe table in the wiki became\ndeprecated, as of May."),
        ("ACTIVE", "Accepted\n\nIts first version is now\nDeprecated, as of May."),
        ("ACTIVE", f"Accepted. The wiki's old table\nsuperseded by {B} is gone."),
        ("ACTIVE", "Accepted\n\nSuperseded parts are struck out."),
        ("ACTIVE", "Akzeptiert\n\nDie Tabelle im Wiki ist jetzt\nveraltet."),
        ("SUPERSEDED", f"accepted on 2026-03-01\nsuperseded by {B}"),
        ("DEPRECATED", "Accepted by the whole board\nDeprecated"),
    ],
)
def test_a_wrapped_sentence_is_not_a_status(status, text):
    assert under_status(text).status == status
    if "\n\n" not in text and status == "ACTIVE":
        assert parse(PATH, f"# A\n\nStatus: {text}\n".encode()).status == status


@pytest.mark.parametrize(
    ("written", "target"),
    [
        *((f"[B]({to})", "0002-b") for to in ("0002-b.html#x", "../0002-b/", "/adr/0002-b")),
        *((f"[B]({to})", OTHER) for to in ('0002-b.md "B"', '{{< ref "0002-b.md" >}}')),
        ("[B]({{ site.baseurl }}/adr/0002-b/index.html)", "0002-b"),
        ("[B](0002 b.md?plain=1)", "doc/adr/0002 b.md"),
        ('<a href="0002-b.md">B</a>', OTHER),
        ("0002-b", "0002-b"),
        ("`0002`", "ADR-2"),
    ],
)
def test_a_link_is_read_as_people_write_it(written, target):
    assert under_status(f"Superseded by {written}").links == (("superseded_by", target),)


@pytest.mark.parametrize(
    ("body", "summary"),
    [
        ("## Alternatives\n\n- Wrap\n\n### Decision\n\nCut.", "Cut."),
        ("## Consequences\n\nSome.\n\n### Décision\n\nCut.", "Cut."),
        ("## Decision: cut labels\n\nThey jam.", "cut labels. They jam."),
        ("## Options\n\n### A\n\n#### Decision\n\nNo.\n\n### B\n\n#### Decision\n\nYes.", None),
        ("## Alternatives\n\n### A\n\n#### Decision\n\nNo.\n\n## Decision\n\nCut.", "Cut."),
    ],
)
def test_a_decision_is_found_under_another_heading(body, summary):
    body = body.replace("## Options", "## Considered options")
    assert parse(PATH, f"# A\n\n{body}\n".encode()).summary == (summary or "")


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("छोटे डिब्बे", "छोटे-डिब्बे"),
        ("சிறிய பெட்டிகள்", "சிறிய-பெட்டிகள்"),
        ("ทำกล่อง", "ทำกล่อง"),
        ("صُندوق می‌شود", "صُندوق-میشود"),
        ("Ｇｏで書く ⚠️ Новый Café!", "goで書く-новый-cafe"),
        ("कि" * 100, "कि" * 30),
    ],
)
def test_a_file_name_keeps_the_words_of_any_script_whole(title, slug):
    assert file_name(1, title) == f"0001-{slug}.md"
