"""The tables of format 2. `migration` brings format 1 here."""

FORMAT_VERSION = 2

POSTS_AND_CLAIMS = """
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE additions (number INTEGER PRIMARY KEY, time TEXT NOT NULL, posts INTEGER NOT NULL);

CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT, identity BLOB NOT NULL, platform TEXT NOT NULL, scope TEXT NOT NULL,
    key TEXT, parent_key TEXT, parent INTEGER, origin BLOB NOT NULL, words BLOB NOT NULL, reach INTEGER NOT NULL,
    addition INTEGER NOT NULL, exported TEXT
);
CREATE INDEX posts_by_key ON posts (key, scope);
CREATE INDEX replies ON posts (parent) WHERE parent IS NOT NULL;
CREATE INDEX orphans ON posts (parent_key) WHERE parent IS NULL AND parent_key IS NOT NULL;
CREATE TABLE bodies (number INTEGER PRIMARY KEY, text TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE unpaired (post INTEGER PRIMARY KEY);

CREATE TABLE claims (
    number INTEGER PRIMARY KEY, identity BLOB NOT NULL, scope TEXT NOT NULL, removed INTEGER NOT NULL,
    json TEXT NOT NULL, merged_into INTEGER
);
CREATE TABLE wordings (text TEXT PRIMARY KEY, claim INTEGER NOT NULL);
CREATE TABLE own_claims (post INTEGER, claim INTEGER, PRIMARY KEY (post, claim));

CREATE TABLE pairs (
    post INTEGER, claim INTEGER, similarity REAL, addition INTEGER NOT NULL, content BLOB NOT NULL, key BLOB NOT NULL,
    score INTEGER, question TEXT, PRIMARY KEY (post, claim)
);
"""

# New or reworded, and not yet compared with the posts that the case had.
CLAIMS_TO_MATCH = "CREATE TABLE claims_to_match (claim INTEGER PRIMARY KEY);"

# What outlives a deleted post or a removed claim, so that it stays out or comes back as it was. It holds no words.
HISTORY = """
CREATE TABLE names (name BLOB, hint BLOB, post INTEGER, PRIMARY KEY (name, hint, post)) WITHOUT ROWID;
CREATE TABLE former_words (post INTEGER, gist BLOB, PRIMARY KEY (post, gist)) WITHOUT ROWID;
CREATE TABLE deleted_posts (post INTEGER PRIMARY KEY, identity BLOB NOT NULL, platform TEXT NOT NULL);
CREATE TABLE deleted_parents (digest BLOB PRIMARY KEY, post INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE lots (
    post INTEGER, claim INTEGER, addition INTEGER NOT NULL, lot INTEGER NOT NULL, stratum INTEGER NOT NULL,
    PRIMARY KEY (post, claim)
) WITHOUT ROWID;
"""

READER_ANSWERS = """
CREATE TABLE reader_answers (
    post INTEGER, pair BLOB, key BLOB, model TEXT NOT NULL, side TEXT NOT NULL, stance TEXT, reason TEXT NOT NULL,
    time INTEGER NOT NULL, PRIMARY KEY (post, pair, key)
);
"""

EVIDENCE = """
CREATE TABLE evidence (
    number INTEGER PRIMARY KEY, claim INTEGER NOT NULL, digest BLOB NOT NULL, json TEXT NOT NULL, parts TEXT NOT NULL
);
"""
FINDINGS = "CREATE TABLE findings (claim INTEGER PRIMARY KEY, wording TEXT NOT NULL, json TEXT NOT NULL);"

# What the models gave, which holds none of the posts' words.
WORK = """
CREATE TABLE IF NOT EXISTS {schema}.scores (
    number INTEGER PRIMARY KEY, key BLOB, model TEXT, json TEXT NOT NULL, UNIQUE (key, model)
);
CREATE TABLE IF NOT EXISTS {schema}.states (score INTEGER PRIMARY KEY, float16 BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS {schema}.matches (key BLOB PRIMARY KEY, json TEXT NOT NULL);
"""

# The tables that cannot be computed again: those that grow with the posts, by their column for the post, and the rest.
BACKED_UP_BY_POST = {
    "posts": "number", "bodies": "number", "names": "post", "former_words": "post", "own_claims": "post",
    "lots": "post", "reader_answers": "post",
}  # fmt: skip
BACKED_UP_WHOLE = ("settings", "additions", "claims", "wordings", "deleted_posts", "deleted_parents")
BACKED_UP_ONCE = ("evidence",)  # its rows are large, and never change
BACKUP_TRIGGERS = "CREATE TABLE not_backed_up (post INTEGER PRIMARY KEY);" + "".join(
    f"CREATE TRIGGER {table}_{event.lower()} AFTER {event} ON {table} "
    f"BEGIN INSERT OR IGNORE INTO not_backed_up VALUES (new.{post}); END;"
    for table, post in BACKED_UP_BY_POST.items()
    for event in ("INSERT", "UPDATE")
)

CASE = f"""
{POSTS_AND_CLAIMS} {CLAIMS_TO_MATCH} {HISTORY} {READER_ANSWERS} {WORK.format(schema="main")} {BACKUP_TRIGGERS}
{EVIDENCE} {FINDINGS}
CREATE INDEX posts_by_words ON posts (words);
CREATE INDEX pairs_by_score ON pairs (score);
CREATE TABLE released (score INTEGER);
CREATE TRIGGER pair_changed AFTER UPDATE OF score ON pairs WHEN old.score IS NOT NULL AND old.score IS NOT new.score
    BEGIN INSERT INTO released VALUES (old.score); END;
CREATE TRIGGER pair_deleted AFTER DELETE ON pairs WHEN old.score IS NOT NULL
    BEGIN INSERT INTO released VALUES (old.score); END;
"""

TEMPORARY_CASE = f"""
{POSTS_AND_CLAIMS} {CLAIMS_TO_MATCH} {HISTORY} {READER_ANSWERS}
CREATE TABLE rows_by_name (name BLOB NOT NULL, post INTEGER NOT NULL);
"""

BESIDE_THE_LOG = """
CREATE TABLE seen (review INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE handouts (
    post BLOB, claim BLOB, content BLOB, reviewer TEXT, sheet TEXT, offered_as TEXT NOT NULL, until REAL NOT NULL,
    PRIMARY KEY (claim, content, reviewer, sheet)
);
CREATE TRIGGER never_changed BEFORE UPDATE ON reviews BEGIN SELECT raise(ABORT, 'reviews are only added to'); END;
CREATE TRIGGER never_deleted BEFORE DELETE ON reviews BEGIN SELECT raise(ABORT, 'reviews are only added to'); END;
"""
REVIEW_COLUMNS_SINCE_FORMAT_1 = (
    "gist BLOB", "side TEXT", "reviewer TEXT NOT NULL DEFAULT ''", "note TEXT NOT NULL DEFAULT ''",
    "sheet TEXT NOT NULL DEFAULT ''", "settles INTEGER NOT NULL DEFAULT 0", "undoes INTEGER",
)  # fmt: skip
REVIEWS = f"""
CREATE TABLE reviews (
    number INTEGER PRIMARY KEY AUTOINCREMENT, post BLOB NOT NULL, claim BLOB NOT NULL, content BLOB NOT NULL,
    label TEXT, offered_as TEXT NOT NULL, source TEXT NOT NULL, time TEXT NOT NULL,
    {", ".join(REVIEW_COLUMNS_SINCE_FORMAT_1)}
);
CREATE INDEX reviews_by_pair ON reviews (post, claim);
{BESIDE_THE_LOG}
"""
