"""One file's posts, and how it was read. Every command that takes posts goes through here."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from ..notes import note
from .choosing.choice import choose_columns
from .columns import USUAL_NAMES, find_column
from .fields import Plan
from .ids import RoundedIds, rounding_warnings, thread_key
from .nested import flattened, posts_inside
from .placeholders import is_service_message, kind_columns
from .platforms.x_text import CutRetweets
from .records import A_POST_A_LINE, Post, ReadOptions, Record, Row
from .tables import Source, read_records, source_name
from .values import is_structured, with_string_ids

_SAMPLE_ROWS = 200
_MOST_PLANS = 1000
# The roles that fill another's field.
FILLS = {"time": "created_at", "thread_id": "parent_id", "thread_text": "parent_text", "reposted_text": "quoted_text"}
_ROLE_WORDS = {
    "created_at": "date", "parent_id": "parent", "thread_id": "parent", "thread_text": "parent_text", "scope": "chat",
}  # fmt: skip


class _Plans:
    """For rows of one kind: a file's own, or those in one of their lists. JSON rows differ in their columns."""

    def __init__(self, rows: list[Row], overrides: Mapping[str, str]) -> None:
        self.choice, self._overrides = choose_columns(rows, overrides), overrides
        self._sampled = {name for row in rows for name in row}
        self._plans: dict[tuple[tuple[str, ...], bool], Plan] = {}

    def of(self, row: Row, is_table: bool) -> Plan:
        key = tuple(row), is_table
        if key not in self._plans:
            chosen = dict(self.choice.columns) if is_table else {}
            if is_table and (late := {name: row[name] for name in row if name not in self._sampled}):
                for role, names in choose_columns([late], self._overrides).columns.items():
                    if names and row.keys().isdisjoint(chosen.get(role, ())):
                        chosen[role] = names
            if len(self._plans) == _MOST_PLANS:
                self._plans.clear()
            self._plans[key] = Plan(key[0], self._overrides, chosen, is_table)
        return self._plans[key]


class PostFile:
    """Iterate over it for the posts, with their dates as written; its attributes then describe the file."""

    def __init__(self, path: Source, options: ReadOptions, overrides: Mapping[str, str]) -> None:
        content_names = [name for role, name in overrides.items() if name and role in ("text", "claim")]
        self._options = replace(options, header_names=(*options.header_names, *content_names))
        self._path, self._overrides = path, overrides
        self.name = source_name(path)
        self.columns: dict[str, None] = {}
        self.role_columns: dict[str, dict[str, None]] = {}
        self.label_column: str | None = None  # the one that the user named
        self.equally_likely: Sequence[str] = ()  # the columns that could each be the text
        self.blank_rows = 0
        self._left_out: Counter[str] = Counter()
        self._described: Plan | None = None
        self._inner_plans: dict[str, _Plans] = {}
        self._formats: dict[str, None] = {}
        self._unread_counts: dict[str, str] = {}  # the first of each role
        self._has_table = self._has_layout = False

    def __iter__(self) -> Iterator[Post]:
        ids, parents, warnings = RoundedIds("ids"), RoundedIds("parent ids"), Counter[str]()
        for post in self._posts():
            fields = post.fields
            ids.see(fields["id"])
            if fields["parent_id"]:
                parents.see(fields["parent_id"])
            if fields["warning"]:
                warnings[fields["warning"]] += 1
            yield post
        counted = [f"in {count:,} post{'s' * (count > 1)} {warning}" for warning, count in warnings.items()]
        left_out = [f"left out {what} ({count:,})" for what, count in self._left_out.items()]
        for warning in (*rounding_warnings(ids, parents), *counted, *left_out):
            note(f"{self.name}: {warning}")

    def _posts(self) -> Iterator[Post]:
        records = self._filled_records()
        sample = list(islice(records, _SAMPLE_ROWS))
        rows = [flattened(record.values) for record in sample if not (record.problem or record.known)]
        plans, kinds, retweets = _Plans(rows, self._overrides), kind_columns(rows), CutRetweets()
        self.equally_likely, has_edges, seen = plans.choice.equally_likely, plans.choice.has_edges, set()
        holder: Row | None = None
        for record in chain(sample, records):
            row = flattened(record.values)
            post = self._post(record, row, plans)
            fields = post.fields
            if is_service_message(row, fields["text"], kinds):
                self._left_out["service messages"] += 1
                continue
            if (row.get("error") or row.get("noResults")) and not (fields["text"] or fields["id"] or post.problem):
                self._left_out["rows that only report a scraper's error"] += 1
                continue
            if has_edges and not post.problem:
                post_id = fields["id"] if len(fields["id"]) > 9 else ""  # a short one is the row's
                if (key := hash((fields["text"], fields["author"], fields["created_at"], post_id))) in seen:
                    self._left_out["rows that repeat a post for each account, hashtag or link that it names"] += 1
                    continue
                seen.add(key)
            retweets.mend(fields)
            lists = [] if "needs_review" in row else posts_inside(row)  # results have them as rows already
            if not (lists and fields == holder):  # a post with thousands of replies is read in parts
                holder = dict(fields) if lists else None
                yield post
            if lists:
                yield from self._replies(lists, record, post)
        for role, cell in self._unread_counts.items():
            note(f"{self.name}: {role} such as {cell[:40]!r} could not be read; write them as whole numbers")
        for name in () if self._has_layout else plans.choice.unread:
            note(f"{self.name}: the column {name!r} was not read; if it holds the posts, give --text-column")
        if counts := " or ".join(map(repr, plans.choice.unknown_counts)):
            note(f"{self.name}: if {counts} holds the likes or shares, give --likes-column or --shares-column")

    def _replies(self, lists: list[tuple[str, list[Row], bool]], record: Record, holder: Post) -> Iterator[Post]:
        for name, items, are_replies in lists:
            if not are_replies:
                self._left_out[f"the posts listed under {name!r}, which are not replies"] += len(items)
                continue
            items = list(map(with_string_ids, items))
            rows = list(map(flattened, items))
            if name not in self._inner_plans:
                named = {role: own for role, own in self._overrides.items() if not own or find_column(rows[0], [own])}
                self._inner_plans[name] = _Plans(rows[:_SAMPLE_ROWS], named)
            for item, row in zip(items, rows, strict=True):
                post = self._post(replace(record, values=item, known={}), row, self._inner_plans[name])
                _place_under(holder.fields, post.fields)
                yield post
                yield from self._replies(posts_inside(row), record, post)

    def _filled_records(self) -> Iterator[Record]:
        for record in read_records(self._path, self._options):
            if record.values or record.problem:
                yield record
            else:
                self.blank_rows += 1

    def _post(self, record: Record, row: Row, plans: _Plans) -> Post:
        plan = plans.of(row, not record.known and record.format != A_POST_A_LINE)
        if plan is not self._described:
            self._describe(record, plan)
            self._described = None if record.problem else plan
        try:
            fields = plan.fields(row, record.known)
        except ValueError as error:
            raise ValueError(f"{self.name}, {record.place}: {error}") from error
        problem = record.problem
        for role in ("likes", "shares"):
            if role in plan.columns and fields[role] is None and not problem:
                cell = row[plan.columns[role][0]]
                if isinstance(cell, str) and any(map(str.isdigit, cell)):
                    self._unread_counts.setdefault(role, cell)
        for column in plan.columns.get("text", ()) if fields["text"][:1] in "[{" else ():
            if not problem and is_structured(row[column]):
                problem = _not_a_text(column, row)
        problem = problem and f"{record.place}: {problem}"
        return Post(record.values, fields, self.name, problem, record.place, bool(record.known))

    def _describe(self, record: Record, plan: Plan) -> None:
        self.columns.update(dict.fromkeys(record.values))
        for role, names in plan.columns.items():
            self.role_columns.setdefault(role, {}).update(dict.fromkeys(names))
        if not record.problem:
            self._formats[f"{record.format} ({plan.layout.name})" if plan.layout else record.format] = None
            self._has_layout |= bool(plan.layout and "text" in plan.layout.columns)
            self._has_table |= not record.known and record.format != A_POST_A_LINE

    def read_as(self, **others: str | None) -> str:
        """One line: the format, and for a table the columns that were used, with the caller's `others`."""
        line = f"Read {self.name} as {' and '.join(self._formats)}"
        if not (self._has_table or self._overrides):
            return line
        others |= {"label": self.label_column} if self.label_column else {}
        used = [
            f"{_ROLE_WORDS.get(role, role)} from {' or '.join(map(repr, self.role_columns[role]))}"
            for role in sorted(self.role_columns, key=_place_in_line)
        ]
        return f"{line}: {', '.join(used + [f'{role} from {name!r}' for role, name in others.items() if name])}"


def _place_under(holder: Row, reply: Row) -> None:
    """A reply answers the post that it is listed in, unless it names another."""
    above = (None, thread_key(holder["id"]), thread_key(holder["parent_id"]))
    if thread_key(reply["id"]) in above:  # its `post_id`, and not its own
        reply["id"] = ""
    if not reply["original_author"] and thread_key(reply["parent_id"]) in above:
        reply.update(parent_id=holder["id"], parent_text=reply["parent_text"] or holder["text"])
    for name in ("claim", "platform"):
        reply[name] = reply[name] or holder[name]


def _place_in_line(role: str) -> int:
    return list(USUAL_NAMES).index(FILLS.get(role, role))


def _not_a_text(column: str, row: Row) -> str:
    if not isinstance(row[column], dict):
        return f"{column!r} is a list or an object, not a text"
    members = [f"{column}.{name}" for name, value in row[column].items() if isinstance(value, str)]
    longest = max(members, key=lambda name: len(row[name].split()), default=None)
    return f"{column!r} is an object, not a text" + (f" (--text-column can name {longest})" if longest else "")
