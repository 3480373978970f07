"""What a file would hold after a tool call."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.agents.gate.hunks import as_hunks
from neuro_decisions.agents.gate.outcomes import LARGEST_FILE, foresee

TEXT = "def a():\n    x = 1\n\ndef b():\n    x = 1\n"
SECOND = "def a():\n    x = 1\n\ndef b():\n    x = 2\n"
HUNK = "*** Update File: f\n@@ def b():\n-    x = 1\n+    x = 2\n"


def edit(old, new, **more):
    return {"file_path": "f", "old_string": old, "new_string": new} | more


def patch(body):
    return f"*** Begin Patch\n{body}*** End Patch\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("fields", "after"),
    [
        (edit("b():\n    x = 1", "b():\n    x = 2"), {"f": SECOND}),
        (edit("def b(): \r\n  x = 1", "def b():\r\n    x = 2"), {"f": SECOND}),
        (edit("1", "2", replace_all=True), {"f": TEXT.replace("1", "2")}),
        (edit("1", "2", expected_replacements=2), {"f": TEXT.replace("1", "2")}),
        (edit("\n\ndef b():\n    x = 1", ""), {"f": "def a():\n    x = 1\n"}),
        (
            {"path": "f", "edits": [edit("a(", "c("), edit("c(", "d(")]},
            {"f": TEXT.replace("a(", "d(")},
        ),
        ({"path": "f", "insert_line": 0, "new_str": "# Top"}, {"f": f"# Top\n{TEXT}"}),
        ({"filePath": "f", "content": ""}, {"f": ""}),
        ({"command": patch(HUNK)}, {"f": SECOND}),
        ({"patchText": patch(HUNK).replace("\n", "\r\n")}, {"f": SECOND}),
        ({"cmd": f"cd . && apply_patch <<'EOF'\n{patch(HUNK)}EOF\n"}, {"f": SECOND}),
        ({"command": ["apply_patch", patch("*** Update File: f\n@@\n+z\n")]}, {"f": f"{TEXT}z\n"}),
        ({"command": patch("*** Delete File: f\n")}, {"f": None}),
        # The tool would refuse these, or they are no edit.
        (edit("1", "2"), {}),
        (edit("absent", "2"), {}),
        (edit("", "2"), {}),
        ({"path": "f", "edits": [edit("a(", "c("), 7]}, {}),
        ({"command": patch(HUNK.replace("x = 1", "y"))}, {}),
        ({"command": f"cat > notes <<EOF\n{patch(HUNK)}EOF"}, {}),
        ({"file_path": "f", "limit": 3}, {}),
        ({"file_path": "f\0", "content": "x"}, {}),
    ],
)
def test_the_file_is_foreseen_in_its_own_line_endings(tmp_path, fields, after, ending):
    def saved(text):
        return text if text is None else text.replace("\n", ending).encode()

    (tmp_path / "f").write_bytes(saved(TEXT))
    expected = {str(tmp_path / name): (saved(TEXT), saved(text)) for name, text in after.items()}
    assert foresee("", fields, str(tmp_path)) == expected


def test_files_are_made_moved_and_deleted_and_odd_ones_are_not_read(tmp_path):
    def after(fields, tool=""):
        return {os.path.basename(p): s[1] for p, s in foresee(tool, fields, str(tmp_path)).items()}

    (tmp_path / "f").write_text(TEXT)
    moved = HUNK.replace("@@", "*** Move to: new/g\n@@")
    assert after({"command": patch(f"{moved}*** Add File: h\n+one\n")}) == {
        "f": None,
        "g": SECOND.encode(),
        "h": b"one\n",
    }
    assert after(edit("", "made", file_path="g")) == {"g": b"made"}
    assert after({"path": "f"}, "Delete") == {"f": None}
    (tmp_path / "link").symlink_to("f")
    assert after({"path": "link", "file_text": "x"}) == {"f": b"x"}
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "big").write_bytes(b"x" * (LARGEST_FILE + 1))
    assert [after({"path": name, "content": "x"}) for name in ("pipe", "big", ".")] == [{}] * 3


@given(st.lists(st.sampled_from(["keep"] * 8 + ["drop", "add", "change"]), max_size=60))
def test_a_change_s_hunks_make_that_change(steps):
    old = "\n".join(f"<{n}>" for n, step in enumerate(["keep", *steps]) if step != "add")
    new = "\n".join(
        f"<{n}>" if step == "keep" else f"[{n}]"
        for n, step in enumerate(["keep", *steps])
        if step != "drop"
    )
    text = old
    for before, after in as_hunks("f", old.encode(), new.encode()).edits:
        assert text.count(before) == 1
        text = text.replace(before, after)
    assert text == new
