"""The index's tables. They hold facts about history; status is worked out from them when asked.

A path is a BLOB, as git allows bytes in one that are not text.
"""

from neuro_decisions.model.statements import WHOLE_COMMIT

# Raise this whenever a table, or what is harvested into one, changes: the index is then rebuilt.
VERSION = 11

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Every commit reachable from HEAD. `level` is its committer time, raised where need be above
-- the levels of its parents; `title` is a checksum of its subject line.
CREATE TABLE commits (
    hash TEXT PRIMARY KEY, parents TEXT NOT NULL, time INTEGER NOT NULL, level INTEGER NOT NULL,
    title INTEGER NOT NULL
) WITHOUT ROWID;

-- Every file at HEAD.
CREATE TABLE tree (path BLOB PRIMARY KEY, blob TEXT NOT NULL, name TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX tree_name ON tree (name);

-- In the tables below, `owner` is a commit's hash, or FILE_OWNER and an ADR's id.
-- No query looks into `body`: whether it `rejects` anything, and its `subjects`, stand beside it.
CREATE TABLE records (
    number INTEGER PRIMARY KEY, decision TEXT NOT NULL, owner TEXT NOT NULL,
    section INTEGER NOT NULL, level INTEGER NOT NULL, breadth INTEGER NOT NULL,
    intent INTEGER NOT NULL, rejects INTEGER NOT NULL, subjects TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX records_decision ON records (decision);
CREATE INDEX records_owner ON records (owner, decision, level, breadth, intent);

-- The files that a record's commit changed. `decision` is '' unless the commit changed none,
-- and this is a file that defines a subject of that one decision.
CREATE TABLE changes (
    owner TEXT NOT NULL, decision TEXT NOT NULL, path BLOB NOT NULL, old TEXT, new TEXT,
    PRIMARY KEY (owner, decision, path)
) WITHOUT ROWID;
CREATE INDEX changes_path ON changes (path);

CREATE TABLE areas (owner TEXT NOT NULL, decision TEXT NOT NULL, glob TEXT NOT NULL);

-- What else ties a decision file to code. A folder's `term` ends in a slash.
CREATE TABLE citations (
    owner TEXT NOT NULL, decision TEXT NOT NULL, kind TEXT NOT NULL, term TEXT NOT NULL
);
CREATE INDEX citations_term ON citations (kind, term);
CREATE INDEX citations_owner ON citations (owner);

-- The commit that `backfill` drew a file from. Its `changes` are kept under the file's `owner`.
CREATE TABLE origins (owner TEXT NOT NULL, written TEXT NOT NULL, origin TEXT);

-- Where guards apply: a glob, and its start before any wildcard. NULL is its commit's own files.
CREATE TABLE guards (owner TEXT NOT NULL, decision TEXT NOT NULL, glob TEXT, prefix TEXT);
CREATE INDEX guards_owner ON guards (owner);

CREATE TABLE keys (
    key TEXT NOT NULL, record INTEGER NOT NULL, kind INTEGER NOT NULL, PRIMARY KEY (key, record)
) WITHOUT ROWID;
CREATE INDEX keys_record ON keys (record);

-- Commits whose changed definitions are not among the keys yet.
CREATE TABLE unparsed (owner TEXT PRIMARY KEY, level INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX unparsed_level ON unparsed (level);

CREATE TABLE aliases (
    alias TEXT NOT NULL, decision TEXT NOT NULL, owner TEXT NOT NULL, section INTEGER DEFAULT 0
);
CREATE INDEX aliases_alias ON aliases (alias);

-- Links and verdicts. `resolved` is set when `bare` names exactly one decision.
CREATE TABLE refs (
    owner TEXT NOT NULL, section INTEGER NOT NULL, type TEXT NOT NULL, target TEXT NOT NULL,
    bare TEXT NOT NULL, holder TEXT, reason TEXT NOT NULL, resolved TEXT, matches INTEGER DEFAULT 0
);
CREATE INDEX refs_holder ON refs (holder);
CREATE INDEX refs_resolved ON refs (resolved);

CREATE TABLE sections (owner TEXT NOT NULL, section INTEGER NOT NULL, title INTEGER NOT NULL);
CREATE INDEX sections_title ON sections (title);

-- Each `Decided-in:`. What it speaks for has `anchor` for its owner, and `place` for its section.
-- Both are NULL where the hash names no ancestor, or several.
CREATE TABLE anchors (
    owner TEXT NOT NULL, section INTEGER NOT NULL, written TEXT NOT NULL, anchor TEXT, place INTEGER
);

-- What each revert undoes, and what is left undone once reverts of reverts are counted.
CREATE TABLE reverts (
    owner TEXT NOT NULL, section INTEGER NOT NULL, target TEXT NOT NULL,
    target_section INTEGER NOT NULL
);
CREATE TABLE reverted (
    owner TEXT NOT NULL, section INTEGER NOT NULL, by TEXT NOT NULL, PRIMARY KEY (owner, section)
) WITHOUT ROWID;

-- The newest commit that deleted a watched path ('' if none did), and where the file went.
-- `provisional`: a partial clone lacked the blobs to tell. `guessed`: a newer commit may exist.
CREATE TABLE departures (
    path BLOB PRIMARY KEY, name TEXT NOT NULL, owner TEXT NOT NULL, successor BLOB,
    provisional INTEGER NOT NULL, guessed INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX departures_name ON departures (name);
CREATE INDEX departures_successor ON departures (successor);
CREATE INDEX departures_guessed ON departures (guessed) WHERE guessed;

CREATE TABLE warnings (owner TEXT NOT NULL, text TEXT NOT NULL);

CREATE VIRTUAL TABLE search USING fts5 (
    rationale, subjects, rejected, rest, context,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
"""

FILE_OWNER = "file:"

# For a query of a table that has `owner` and `section`, and is called `said`.
REVERTED_BY = (
    "(SELECT by FROM reverted WHERE reverted.owner = said.owner "
    f"AND reverted.section IN ({WHOLE_COMMIT}, said.section) ORDER BY reverted.section)"
)
OTHERS = ("meta", "commits", "tree", "keys", "reverted", "departures", "search")
OWNED = (
    *("records", "changes", "areas", "unparsed", "aliases", "refs", "sections", "reverts"),
    *("warnings", "anchors", "guards", "citations", "origins"),
)
