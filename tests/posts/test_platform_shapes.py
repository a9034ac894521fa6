"""Shapes of the platforms' exports beyond those in `fixtures`. All are model-written."""

import json
import zipfile

import pytest

from stanceosaurus_hf.posts.formats import json_documents
from stanceosaurus_hf.posts.records import CUT_SHORT
from stanceosaurus_hf.posts.tables import read_rows

LONG = "The bridge is open & busy. " * 14
CUT = LONG[:275].replace("&", "&amp;") + "… https://t.co/abc"


def tweet(number, **more):
    return {"id_str": str(number), "created_at": "Tue Mar 04 09:00:00 +0000 2025", "entities": {}, **more}


def test_x_v1_streams(read):
    whole = tweet(1, text="The…", truncated=True, extended_tweet={"full_text": LONG}, user={"screen_name": "ana"})
    documents = [
        tweet(2, text="RT @ana: The…", retweeted_status=whole),
        {"delete": {"status": {"id": 9}}},
        tweet(3, text="Wrong", quoted_status=whole),
        tweet(4, text="The…", truncated=True),
    ]
    reading = read("a.jsonl", "\n".join(map(json.dumps, documents)))
    assert (reading["text"], reading["original_author"]) == ([LONG, "Wrong", "The…"], ["ana", "", ""])
    assert (reading["quoted_text"], reading["warning"]) == (["", LONG, ""], ["", "", CUT_SHORT])
    assert "not posts (1)" in reading.notes and f"in 1 post {CUT_SHORT}" in reading.notes


def test_the_whole_archive_gives_the_author_and_long_texts(read, tmp_path):
    files = {
        "account": [{"account": {"username": "ana"}}],
        "tweets": [{"tweet": tweet(1, full_text=CUT)}],
        "tweets-part1": [{"tweet": tweet(2, full_text="Same second")}],
        "note-tweet": [{"noteTweet": {"createdAt": "2025-03-04T09:00:00.000Z", "core": {"text": LONG}}}],
        "direct-messages": [{"text": "private"}],
    }
    scripts = {name: f"window.YTD.x.part0 = {json.dumps(items)}" for name, items in files.items()}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, script in scripts.items():
            archive.writestr(f"data/{name}.js", script)
    reading = read(tmp_path / "a.zip")
    assert (sorted(reading["text"]), reading["author"]) == (["Same second", LONG], ["ana"] * 2)
    assert read("tweets.js", scripts["tweets"])["warning"] == [CUT_SHORT]


def test_a_post_withheld_in_one_country_keeps_its_words(read):
    page = {"data": [{"id": "1", "text": "Shut", "withheld": {"country_codes": ["DE"]}}], "meta": {"result_count": 1}}
    assert read("a.json", page)["text"] == ["Shut"]


def test_rows_of_x_and_bluesky_keep_their_columns(tmp_path):
    documents = [{"id": "1", "text": "a", "entities": {}}, {"$type": "app.bsky.feed.post", "text": "a"}]
    (tmp_path / "a.json").write_text(json.dumps(documents))
    shared = ["id", "text", "parent_id", "parent_text", "link_titles", "created_at", "author", "url"]
    assert list(map(list, read_rows(tmp_path / "a.json"))) == [[*shared, "retweeted_id", "quoted_id"], shared]


URI = "at://did:plc:a/app.bsky.feed.post/1"


def link(start, end, address):
    return {"index": {"byteStart": start, "byteEnd": end}, "features": [{"uri": address}]}


def test_bluesky_links_are_counted_in_bytes(read):
    facets = [link(23, 27, "https://b.example"), link(5, 22, "https://news.example/bridge"), link(90, 99, "x"), {}]
    record = {"$type": "app.bsky.feed.post", "text": "🍋 news.example/b... here", "facets": facets}
    assert read("a.json", record)["text"] == ["🍋 https://news.example/bridge here https://b.example"]


def test_a_bluesky_repost_in_a_feed(read):
    post = {"uri": URI, "author": {"handle": "ana"}, "record": {"$type": "app.bsky.feed.post", "text": "Shut"}}
    reason = {"by": {"did": "did:plc:b", "handle": "bo"}, "indexedAt": "2025-03-05T00:00:00Z"}
    reading = read("a.json", {"feed": [{"post": post, "reason": reason}, {"post": post}]})
    assert (reading["author"], reading["original_author"]) == (["bo", "ana"], ["ana", ""])
    assert len(set(reading["id"])) == 2


def test_bluesky_as_the_python_sdk_dumps_it(read):
    record = {"py_type": "app.bsky.feed.post", "text": "Shut", "created_at": "2025-03-05T00:00:00Z"}
    reading = read(
        "a.json", [{"py_type": "app.bsky.feed.defs#postView", "uri": URI, "record": record, "like_count": 2}]
    )
    assert (reading["likes"], reading["created_at"]) == ([2], ["2025-03-05T00:00:00Z"])


def test_reddit_dump_rows(read):
    rows = [
        {"id": "a", "title": "Q &amp; A", "selftext": "[removed]", "all_awardings": [{"name": "x"}], "likes": None},
        {
            "id": "b",
            "body": "&gt; no",
            "link_id": "t3_a",
            "parent_id": "t3_a",
            "created_utc": "1741078800",
            "score": -2,
        },
    ]
    reading = read("RC_2025", "\n".join(map(json.dumps, rows)))
    assert (reading["text"], reading["parent_text"]) == (["Q & A", "> no"], ["", "Q & A"])
    assert (reading["url"][1], reading["likes"][1]) == ("https://www.reddit.com/comments/a/_/b/", -2)


def test_a_mastodon_thread_and_outbox(read):
    def status(number, content, **more):
        return {"id": number, "content": content, "account": {"acct": "ana@toots.example"}, **more}

    first = status("1", "<p>One &lt;b&gt;</p><p>Two</p>", spoiler_text="Roads", card={"title": "Bridge shut"})
    reading = read("a.json", {"ancestors": [first], "descendants": [status("2", "No", in_reply_to_id="1")]})
    assert (reading["parent_text"][1], reading["link_titles"][0]) == ("Roads\n\nOne <b>\n\nTwo", ["Bridge shut"])
    activity = {
        "type": "Create",
        "actor": "https://toots.example/users/ana",
        "object": {"id": "1", "content": "<p>a</p>"},
    }
    reading = read("outbox.json", {"orderedItems": [activity, activity | {"type": "Announce", "object": "https://"}]})
    assert (reading["text"], reading["author"]) == (["a"], ["ana"])


@pytest.mark.parametrize("long_list", [2, 5000])
def test_the_chats_of_a_telegram_account_stay_apart(long_list, read, monkeypatch):
    monkeypatch.setattr(json_documents, "_LONG_LIST", long_list)

    def chat(name):
        message = {"type": "message", "date": "2025-03-04T12:00:00", "from_id": "user1", "forwarded_from": "Desk"}
        messages = [message | {"id": n, "text": f"{name}{n}", "reply_to_message_id": n - 1} for n in range(1, 7)]
        return {"name": name, "type": "private_group", "id": ord(name), "messages": messages}

    account = {
        "contacts": {"list": [{}]},
        "chats": {"list": [chat("a"), chat("b")]},
        "left_chats": {"list": [chat("c")]},
    }
    for document, names in ((account, "abc"), (chat("a"), "a")):
        reading = read("result.json", document)
        assert reading["text"] == [f"{name}{n}" for name in names for n in range(1, 7)]
        assert reading["parent_text"] == [f"{name}{n}" if n else "" for name in names for n in range(6)]
        assert set(reading["original_author"]) == {"Desk"}


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2025, 14:15 - ", "3/14/25, 2:15\u202fPM - ", "14.03.25, 14:15 - ", "14/3/25 2:15 p. m. - ",
        "[14/03/2025, 14:15:00] ", "[3/14/25, 2:15:00\u202fPM] ", "2025-03-14 14.15 - ", "2025/3/14 下午2:15 - ",
        "[14:15, 14/03/2025] ", "14.03.25, 2:15 nachm. - ", "14.03.2025 ÖS 2:15 - ", "2025. 3. 14. 오후 2:15 - ",
        "١٤\u200f/٣\u200f/٢٠٢٥، ٢:١٥ م - ",
    ],
)  # fmt: skip
def test_whatsapp_in_many_countries(stamp, read):
    reading = read("chat.txt", f"{stamp}Ana added Bo\r\n{stamp}\u202a+1 555 0100\u202c: Note: shut\r\n\r\nat 9:00\r\n")
    assert (reading["text"], reading["author"]) == (["Note: shut\n\nat 9:00"], ["+1 555 0100"])
    assert reading["created_at"] == ["2025-03-14T14:15:00Z"]


def test_whatsapp_s_own_words_are_not_a_persons(read, tmp_path):
    ios = [
        "{}Street: \u200eMessages and calls are end-to-end encrypted.",
        "\u200e{}Ana: \u200eimage omitted",
        "\u200e{}Ana: Look \u200e<attached: 01-PHOTO.jpg>",
        "{}~\u202fBo: No \u200e<This message was edited>",
    ]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("_chat.txt", "\n".join(line.format("[14/03/2025, 14:15:00] ") for line in ios))
        archive.writestr("02-prices.csv", "a,b")
    reading = read(tmp_path / "a.zip")
    assert (reading["text"], reading["author"]) == (["", "Look", "No"], ["Ana", "Ana", "Bo"])
    android = [
        'Ana changed the subject to "Roads: news"',
        "Ana: IMG-1-WA0001.jpg (file attached)\nLook\n[14/03/2025, 09:00:00] Bo: pasted",
        "Bo: This message was deleted",
        "Bo: <Multimedia omitido>",
    ]
    reading = read("chat.txt", "\n".join(f"14/03/2025, 14:15 - {line}" for line in android))
    assert reading["text"] == ["Look\n[14/03/2025, 09:00:00] Bo: pasted", "", ""]


def test_youtube_html_and_a_video_without_comments(read):
    comment = {"id": "a", "snippet": {"textDisplay": 'It&#39;s<br><a href="https://x.example">shut</a>'}}
    assert read("a.json", {"items": [comment]})["text"] == ["It's\nshut"]
    assert "--write-comments" in read("a.json", {"id": "v", "extractor": "youtube", "formats": [{}]}).notes


@pytest.mark.parametrize(
    ("table", "fields"),
    [
        (
            "Account,User Name,Followers at Posting,Post Created,URL,Description\n"
            "Ana,ana,5,2025-07-01 08:00:00 EDT,https://www.instagram.com/p/AbC1/,Shut",
            {"platform": "instagram", "author": "ana", "created_at": "2025-07-01T12:00:00Z"},
        ),
        (
            "id,post_id,parent_comment_id,text,creation_time,owner.id,owner.name\n2,1,,Shut,2025-07-01,9,Ana",
            {"id": "2", "parent_id": "1", "author": "Ana"},
        ),
        (
            "id,timestamp_utc,user_screen_name,text\n1,0,ana,Shut « bo: Open — https://twitter.com/bo/status/2 »",
            {"quoted_text": "Open"},
        ),
        ("id,thread_id,body,is_retweet,reply_to\n2,1,Shut,no,bo", {"parent_id": "", "platform": "x"}),
        ("id,referenced_tweets.replied_to.id,text,retweeted_username\n2,,Shut,bo", {"original_author": "bo"}),
        (
            "Date,URL,Opening Text,Hit Sentence\n07-Jul-2025 05:12PM,u,Shut,...hut",
            {"created_at": "2025-07-07T17:12:00Z"},
        ),
        ("Hit Sentence,text\nsomething else,Shut", {}),
    ],
)
def test_tools_tables(table, fields, read):
    (post,) = read("a.csv", table).posts
    assert post.fields.items() >= (fields | {"text": "Shut"}).items()


def test_markup_is_decoded_once(read):
    text = "a &amp; b https://x.example/?a&copy=1"
    assert read("a.csv", f"tweet_id,text\n1,{text}")["text"] == ["a & b https://x.example/?a&copy=1"]
    texts = read("a.csv", f"id,text\n1,{text}\n2,<p>a<br>&lt;b&gt;</p>\n3,1 <2 and <user> 3>")["text"]
    assert texts == ["a & b https://x.example/?a&copy=1", "a\n<b>", "1 <2 and <user> 3>"]
    assert read("ours.csv", f"text,platform,original_author,warning\n{text},,,")["text"] == [text]


def test_an_unpacked_archive_uses_the_files_beside_its_tweets(read, tmp_path):
    note = {"noteTweet": {"createdAt": "2025-03-04T09:00:01.000Z", "core": {"text": LONG}}}
    (tmp_path / "account.js").write_text('window.YTD.account.part0 = [{"account": {"username": "ana"}}]')
    (tmp_path / "note-tweet.js").write_text(f"window.YTD.note_tweet.part0 = {json.dumps([note])}")
    reading = read("tweets.js", f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet(1, full_text=CUT)}])}")
    assert (reading["text"], reading["author"], reading["warning"]) == ([LONG], ["ana"], [""])


def test_jetstream_under_its_first_names(read):
    commit = {"type": "c", "collection": "app.bsky.feed.post", "rkey": "1", "record": {"text": "Shut"}}
    assert read("a.json", {"did": "did:plc:a", "time_us": 1, "type": "com", "commit": commit})["id"] == [URI]


def test_a_whatsapp_group_that_starts_with_many_notices(read):
    lines = [*["Bo joined using this group's invite link"] * 60, 'Ana "Nita": Shut', "Bo: Se eliminó este mensaje."]
    reading = read("chat.txt", "".join(f"14/03/2025, 14:15 - {line}\n" for line in lines))
    assert (reading["text"], reading["author"]) == (["Shut", ""], ['Ana "Nita"', "Bo"])


def test_a_link_with_a_remark_is_not_an_attachment(read):
    assert read("chat.txt", "14/03/2025, 14:15 - Ana: news.example.org (false)")["text"] == ["news.example.org (false)"]


def test_an_unknown_chat_and_an_export_of_pages_are_refused(read, tmp_path):
    with pytest.raises(ValueError, match="a chat or a log"):
        read("chat.txt", "[14/03, 14:15] Ana: Shut\n" * 3)
    with pytest.raises(ValueError, match="a .js file"):
        read("script.js", "function show() {\n  shown = true\n}\n")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("messages.html", "<!DOCTYPE html>")
        archive.writestr("js/script.js", '"use strict";')
    with pytest.raises(ValueError, match="messages.html"):
        read(tmp_path / "a.zip")


def test_facebooks_download_gives_each_entry_once_with_its_accents(read):
    def escaped(text):
        return text.encode().decode("latin-1")

    post = {"timestamp": 1741961700, "data": [{"post": escaped("Está cerrado")}, {"update_timestamp": 1741961800}]}
    reading = read("your_posts_1.json", [post | {"title": "Ana updated her status."}, post | {"data": []}])
    assert reading["text"] == ["Está cerrado", ""] and reading["created_at"] == ["2025-03-14T14:15:00Z"] * 2

    comment = {"timestamp": 1741961700, "comment": escaped("¿Seguro?"), "author": escaped("Inés")}
    reading = read("comments.json", {"comments_v2": [{"timestamp": 1741961700, "data": [{"comment": comment}]}]})
    assert (reading["text"], reading["author"]) == (["¿Seguro?"], ["Inés"])
