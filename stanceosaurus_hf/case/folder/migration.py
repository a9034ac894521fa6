"""From format 1. Each file changes in one transaction, so after a kill the next command does what is left."""

from itertools import product

from ...labels import known_side
from ...notes import note
from ...posts.claims import wording_key
from ...posts.records import Row
from ..identity import content_digest, digest, gist
from . import schema
from .backup import back_up_case, back_up_reviews
from .claims import active_claims
from .files import Folder, format_of
from .format_1_posts import name_by_words
from .lots import draw_lots
from .names import add_names
from .posts import stored_post, stored_posts
from .reviews import save_seen, seen_words

_CASE_TABLES = f"""
ALTER TABLE deleted_posts RENAME TO deleted_names;
{schema.CLAIMS_TO_MATCH} {schema.HISTORY} {schema.READER_ANSWERS} {schema.WORK.format(schema="main")}
{schema.EVIDENCE} {schema.FINDINGS}
INSERT INTO names SELECT name, x'', number FROM posts;
DROP INDEX posts_by_name;
ALTER TABLE posts DROP COLUMN name;
ALTER TABLE posts ADD COLUMN exported TEXT;
ALTER TABLE claims ADD COLUMN merged_into INTEGER;
UPDATE scores SET json = replace(json, ': NaN', ': 0') WHERE instr(json, ': NaN');  -- where a model overflowed
{schema.BACKUP_TRIGGERS}
"""


def migrate(folder: Folder) -> None:
    """The caller holds the case's lock."""
    if format_of(folder.database) == 1:
        with folder.database as database:
            database.executescript(f"BEGIN IMMEDIATE; {_CASE_TABLES}")
            _migrate_case(folder)
            database.execute("PRAGMA user_version = 2")
    back_up_case(folder)
    if format_of(folder.log) == 1:
        with folder.log as log:
            # Its rows are filled in before the triggers that forbid it are made.
            columns = (f"ALTER TABLE reviews ADD COLUMN {each};" for each in schema.REVIEW_COLUMNS_SINCE_FORMAT_1)
            log.executescript(f"BEGIN IMMEDIATE; {''.join(columns)}")
            seen = _migrate_reviews(folder)
            for statement in schema.BESIDE_THE_LOG.split(";\n"):
                log.execute(statement)
            for number, words in seen.items():
                save_seen(folder, number, words)
            log.execute("PRAGMA user_version = 2")
    back_up_reviews(folder)


def _migrate_case(folder: Folder) -> None:
    execute = folder.database.execute
    shapes: list[list[str]] = []
    for number, post in stored_posts(folder):
        add_names(folder, number, post.fields, by_address_only=True)
        name_by_words(folder, number, post.fields, shapes)
    folder.set("format_1_shapes", shapes)
    # Format 1 forgot a deleted post's number.
    for rowid, name, platform in execute("SELECT rowid, name, platform FROM deleted_names").fetchall():
        execute("INSERT INTO deleted_posts VALUES (?, ?, ?)", (-rowid, digest(name.hex(), platform), platform))
        execute("INSERT INTO names VALUES (?, x'', ?)", (name, -rowid))
    execute("DROP TABLE deleted_names")
    for text, claim in execute("SELECT text, claim FROM wordings ORDER BY claim").fetchall():
        execute("INSERT OR IGNORE INTO wordings VALUES (?, ?)", (wording_key(text), claim))
    if folder.setting("all_unpaired"):  # which then meant matching them again too
        execute("INSERT OR IGNORE INTO unpaired SELECT number FROM posts")
    folder.set("to_erase", bool(folder.value("SELECT 1 FROM deleted_posts")))
    draw_lots(folder)
    folder.revise()


def _migrate_reviews(folder: Folder) -> dict[int, Row]:
    """Gives by review the words that were seen, where the case still has them."""
    posts = dict(folder.database.execute("SELECT identity, number FROM posts"))
    claims = {stored.identity for stored in active_claims(folder)}
    seen, outdated = {}, {}
    rows = folder.log.execute("SELECT number, post, claim, content, label FROM reviews ORDER BY 1").fetchall()
    for number, post, claim, content, label in rows:
        fields = _as_it_was(stored_post(folder, posts[post]).fields, content) if post in posts else None
        if fields is not None:
            seen[number] = seen_words(fields, "")  # the claim may have had another wording
        outdated[post, claim] = fields is None and post in posts and claim in claims
        cells = fields and gist(fields["text"]), known_side(label, None), number
        folder.log.execute("UPDATE reviews SET gist = ?, side = ? WHERE number = ?", cells)
    if count := sum(outdated.values()):
        note(f"{count:,} of the reviewed posts have had other words since, or their parents have, so review them again")
    return seen


def _as_it_was(fields: Row, content: bytes) -> Row | None:
    """A post may have gained context since it was reviewed, which is no edit."""
    choices = {"parent_text": "", "link_titles": [], "quoted_text": ""}
    for values in product(*((fields[name], blank) for name, blank in choices.items())):
        if content_digest(earlier := fields | dict(zip(choices, values, strict=True))) == content:
            return earlier
    return None
