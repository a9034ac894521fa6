"""Exports of tools that have no layout, model-written in their shapes. Each holds the same three posts."""

import json
from pathlib import Path

import pytest
from test_tools_tables import table

TEXTS = ["The harbour bridge is closed until June", "Not true, I just drove over it", "Source?"]
POSTS = [
    {
        "n": str(number + 1), "text": text, "id": f"19000000000000010{number}7", "user": user,
            "uid": f"88000000000000{number}1",
        "name": f"{user.title()} Example", "iso": f"2025-03-14T09:0{number}:00Z", "unix": 1741942800 + 60 * number,
        "url": f"https://x.com/{user}/status/19000000000000010{number}7", "likes": 5 + number, "shares": 2 + number,
        "to": "1900000000000001007" if number == 1 else "", "to_user": "ada" if number == 1 else "",
        "to_url": "https://x.com/ada/status/1900000000000001007" if number == 1 else "",
        "bio": f"Cyclist, parent of {number + 2}, and a reader of the local papers. All views are my own.",
        "old": "2012-01-05T00:00:00Z", "late": "2025-04-01T12:00:00Z", "profile": f"https://site.example/{user}",
        "nothing": "", "zero": 0, "big": 900 + number, "false": False, "same": "7480000000000000001",
        "topic": "Council to discuss the harbour bridge", "page": "https://www.youtube.com/watch?v=7480000000000000001",
        "day": "2025-03-14", "clock": f"09:0{number}", "to_or_0": "1900000000000001007" if number == 1 else "0",
        "at": f"@{user}", "html": f"<span>{text}</span>",
    }
    for number, (text, user) in enumerate(zip(TEXTS, ["ada", "ben", "cy"], strict=True))
]  # fmt: skip
FIELDS = {
    "text": "text",
    "id": "id",
    "user": "author",
    "iso": "created_at",
    "url": "url",
    "likes": "likes",
    "shares": "shares",
}
# Each column, and what it holds.
TABLES = {
    "Brandwatch": "Query Id=same,Query Name=topic,Date=iso,Title=text,Url=url,Page Type=nothing,Full Name=name,"
    "Author=user,"
    "Added=late,Full Text=text,Thread Id=same,Twitter Author ID=uid,Twitter Reply to=to_url,Twitter Retweet of=nothing,"
    "Twitter Followers=big,Twitter Retweets=shares,Twitter Likes=likes,Resource Id=id,Updated=late",
    "Talkwalker": "url=url,indexed=late,published=iso,display_url=url,title=nothing,content=text,content_snippet=text,"
    "parent_url=to_url,extra_author_attributes.id=uid,extra_author_attributes.name=name,"
    "extra_author_attributes.short_name=user,extra_author_attributes.description=bio,"
    "extra_author_attributes.url=profile,"
    "article_extended_attributes.twitter_retweets=shares,article_extended_attributes.twitter_likes=likes,"
    "source_extended_attributes.twitter_followers=big",
    "Netlytic": "guid=id,link=url,pubdate=iso,author=user,title=text,description=text,favorite_count=likes,"
    "retweet_count=shares,in_reply_to_screen_name=to_user,in_reply_to_status_id=to,user_bio=bio,user_created_at=old",
    "Communalytic": "id=id,date=iso,author=user,title=topic,text=text,comment_on=to,score=likes,user_link_karma=big,"
    "permalink=url",
    "Apify, X": "id=id,twitterUrl=url,text=text,createdAt=iso,author/name=name,author/userName=user,"
    "author/description=bio,"
    "author/createdAt=old,author/favouritesCount=big,entities/hashtags/0/text=topic,inReplyToUserId=uid,inReplyToId=to,"
    "inReplyToUsername=to_user,likeCount=likes,quoteCount=big,retweetCount=shares,isRetweet=false,conversationId=same",
    "Apify, TikTok": "authorMeta/id=uid,authorMeta/name=user,authorMeta/nickName=name,authorMeta/signature=bio,"
    "authorMeta/heart=big,createTimeISO=iso,diggCount=likes,id=id,musicMeta/musicName=topic,musicMeta/musicAuthor=name,"
    "shareCount=shares,text=text,videoMeta/coverUrl=profile,webVideoUrl=url",
    "Apify, YouTube": "comment=text,cid=id,author=user,videoId=same,pageUrl=page,commentsCount=big,replyCount=zero,"
    "voteCount=likes,authorIsChannelOwner=false,replyToCid=to,title=topic",
    "Apify, Instagram": "caption=text,id=id,inputUrl=profile,likesCount=likes,locationName=topic,ownerFullName=name,"
    "ownerId=uid,ownerUsername=user,firstComment=bio,displayUrl=profile,timestamp=iso,url=url",
    "Bright Data, Facebook": "url=page,post_id=same,post_url=page,comment_id=id,user_name=user,user_id=uid,"
    "user_url=profile,"
    "date_created=iso,comment_text=text,num_likes=likes,num_replies=zero,comment_link=url,parent_comment_id=to,"
    "timestamp=late",
    "Bright Data, TikTok": "url=url,post_id=id,description=text,create_time=iso,digg_count=likes,share_count=shares,"
    "profile_id=uid,profile_username=user,profile_biography=bio,video_url=profile,timestamp=late",
    "Discord": "AuthorID=uid,Author=user,Date=iso,Content=text,Attachments=profile,Reactions=nothing",
    "rtweet": "user_id=uid,status_id=id,created_at=iso,screen_name=user,text=text,reply_to_status_id=to,"
    "reply_to_screen_name=to_user,favorite_count=likes,retweet_count=shares,quoted_text=nothing,retweet_text=nothing,"
    "retweet_favorite_count=big,status_url=url,name=name,description=bio,favourites_count=big,account_created_at=old",
    "TAGS": "id_str=id,from_user=user,text=text,created_at=iso,in_reply_to_screen_name=to_user,from_user_id_str=uid,"
    "in_reply_to_status_id_str=to,profile_image_url=profile,status_url=url",
    "X's influence operations": "tweetid=id,userid=uid,user_display_name=name,user_screen_name=user,"
    "user_profile_description=bio,account_creation_date=old,tweet_text=text,tweet_time=iso,in_reply_to_userid=uid,"
    "in_reply_to_tweetid=to,retweet_userid=nothing,like_count=likes,retweet_count=shares",
    "a browser extension": "Tweet Id=id,Name=name,Handle=user,User Bio=bio,Tweet Content=text,Tweet Posted Time=iso,"
    "Tweet URL=url,Likes Received=likes,Retweets Received=shares,Account Created=old",
    "ExportComments": "Name (click to view profile)=user,Profile ID=uid,Date=iso,Likes=likes,Comment=text,"
    "(view source)=url",
    "Junkipedia": "PostId=id,PostUrl=url,PostEngagement=big,ChannelID=uid,ChannelName=user,ChannelUrl=profile,"
    "published_at=iso,post_body_text=text,LikesCount=likes,SharesCount=shares,GoogleAudioText=nothing",
    "Meta Content Library": "id=id,creation_time=iso,modified_time=late,mcl_url=url,post_owner.id=uid,"
    "post_owner.name=name,"
    "post_owner.username=user,statistics.like_count=likes,statistics.share_count=shares,surface.name=topic,text=text",
    "minet, TikTok": "id=id,create_time=unix,description=text,url=url,author_id=uid,author_unique_id=user,"
    "author_nickname=name,author_signature=bio,author_digg_count=big,digg_count=likes,share_count=shares",
    "MediaCrawler": "comment_id=id,create_time=unix,note_id=same,content=text,user_id=uid,nickname=user,"
    "parent_comment_id=to,like_count=likes,last_modify_ts=late",
    "Russian": "Номер=id,Дата=iso,Автор=user,Текст=text,Ссылка=url,Ответ на=to",
    "Chinese": "微博id=id,发布时间=iso,用户昵称=user,微博正文=text,链接=url",
    "Brandwatch, several networks": "Url=url,Full Text=text,Facebook Likes=zero,X Likes=likes,Facebook Shares=zero,"
    "X Reposts=shares",
    "Pulsar": "content=text,date (UTC)=iso,no. of followers=big,no. of likes=likes,no. of reposts=shares",
    "Communalytic, X": "id=n,tweet_id=id,text=text,referenced_tweet_id=to",
    "PhantomBuster": "tweetDate=iso,content=text,timestamp=late,handle=at",
    "Octoparse": "Web_Page_URL=page,Tweet_Website=url,Tweet_Content=text",
    "gallery-dl": "tweet_id=id,reply_id=to_or_0,content=text",
    "a scraper of pages": "css-1jx 2=at,css-1jx 4=text",
    "Spanish": "Fecha=day,Hora=clock,Nombre de usuario=user,Publicación=text,Me gusta=likes,Compartidos=shares",
    "French": "Nom d'utilisateur=user,Contenu=text,Nombre de j'aime=likes,Partages=shares,Biographie=bio",
    "Spanish, from a script": "nombreUsuario=user,texto=text,meGusta=likes,numero_de_compartidos=shares",
    "Arabic": "اسم الحساب=user,نص التغريدة=text,الإعجابات=likes,المشاركات=shares",
    "Hindi": "लेखक=user,टिप्पणी=text,पसंद=likes",
    "Bilibili": "上级评论ID=to_or_0,评论ID=id,用户ID=uid,用户名=user,评论内容=text,点赞数=likes,个性签名=bio",
    "Hungarian": "Időpont=unix,Szerző=user,Szöveg=text,Hivatkozás=url",
    "no telling name": "a=n,b=id,c=at,d=iso,e=text,f=url,g=to",
}  # fmt: skip
DOCUMENTS = {
    "TikTok's videos": lambda post: {
        "id": post["id"], "desc": post["text"], "createTime": post["unix"], "textExtra": [{"hashtagName": "bridge"}],
        "author": {"id": post["uid"], "nickname": post["name"], "uniqueId": post["user"], "signature": post["bio"]},
        "music": {"id": post["same"], "title": post["topic"]}, "authorStats": {"diggCount": post["big"]},
        "stats": {"diggCount": post["likes"], "shareCount": post["shares"]},
    },
    "TikTok's comments": lambda post: {
        "cid": post["id"], "aweme_id": post["same"], "text": post["text"], "create_time": post["unix"],
        "digg_count": post["likes"], "reply_id": post["to"] or "0", "reply_to_reply_id": "0", "reply_comment": None,
        "user": {"uid": post["uid"], "unique_id": post["user"], "nickname": post["name"]},
        "share_info": {"desc": post["bio"], "url": post["profile"]},
    },
    "Instagram and Threads": lambda post: {
        "pk": post["id"], "taken_at": post["unix"], "caption": {"pk": post["uid"], "text": post["text"]},
        "user": {"pk": post["uid"], "username": post["user"], "full_name": post["name"]}, "like_count": post["likes"],
        "accessibility_caption": post["bio"],
    },
    "VK": lambda post: {
        "id": post["id"], "date": post["unix"], "from_id": post["user"], "text": post["text"],
            "reply_to_comment": post["to"],
        "likes": {"count": post["likes"], "user_likes": 0}, "reposts": {"count": post["shares"], "user_reposted": 0},
    },
    "Hacker News": lambda post: {"by": post["user"], "id": post["id"], "parent": post["to"], "text": post["html"],
        "time": post["unix"], "type": "comment"},
    "Teams": lambda post: {
        "id": post["id"], "replyToId": post["to"], "messageType": "message", "createdDateTime": post["iso"],
        "lastModifiedDateTime": post["late"], "from": {"user": {"id": post["uid"], "displayName": post["user"]}},
        "body": {"contentType": "html", "content": post["html"]}, "webUrl": post["url"],
    },
    "Weibo": lambda post: {"card_type": 9, "mblog": {"id": post["id"], "text": post["text"],
        "user": {"screen_name": post["user"]}, "attitudes_count": post["likes"], "reposts_count": post["shares"]}},
    "Elasticsearch": lambda post: {"_id": post["id"], "_score": 1, "_source": {"text": post["text"]}},
    "Disqus": lambda post: {
        "id": post["id"], "message": post["html"], "raw_message": post["text"], "createdAt": post["iso"],
            "parent": post["to"],
        "author": {"username": post["user"], "about": post["bio"], "joinedAt": post["old"]}, "likes": post["likes"],
            "dislikes": 1,
    },
}  # fmt: skip


def check(reading, held):
    holds = held | ({"iso"} if held & {"unix", "clock"} else set()) | {"text"}
    for key in holds & FIELDS.keys():
        assert [str(value).lstrip("@") for value in reading[FIELDS[key]]] == [str(post[key]) for post in POSTS], key
    if holds & {"to", "to_url", "to_or_0"}:
        assert reading["parent_text"] == ["", TEXTS[0], ""]
    assert not any(reading["quoted_text"] + reading["original_author"]) and "not read" not in reading.notes


@pytest.mark.parametrize("tool", TABLES)
def test_a_table(tool, read):
    columns = dict(column.split("=") for column in TABLES[tool].split(","))
    reading = read("a.csv", table(*({name: post[key] for name, key in columns.items()} for post in POSTS)))
    check(reading, {*columns.values()})


@pytest.mark.parametrize("tool", DOCUMENTS)
def test_a_document(tool, read):
    used = set()

    class Post(dict):
        def __getitem__(self, key):
            used.add(key)
            return super().__getitem__(key)

    check(
        read("a.json", {"response": {"cursor": 3, "itemList": [DOCUMENTS[tool](Post(post)) for post in POSTS]}}), used
    )


UNKNOWN = Path(__file__).parent / "fixtures/unknown"
NINE = "2025-03-14T09:00:00Z"
# The number of posts, some fields of one post by its place, and part of a note.
FILES = {
    "4cat_truth_social.csv": (3, 0, {"text": "The bridge is closed & nobody says why", "author": "ada_example"}, ""),
    "apify_facebook_comments.csv": (3, 1, {"author": "Ben Example", "parent_text": "It is shut already"}, ""),
    "apify_tiktok_comments.csv": (3, 0, {"id": "7480000000000000111", "created_at": NINE, "likes": 41}, ""),
    "apify_tiktok_comments.json": (3, 1, {"author": "ben_example", "parent_id": "7480000000000000111"}, ""),
    "brightdata_instagram_comments.csv": (5, 1, {"author": "ben_example", "likes": 1,
        "parent_id": "17900000000000011"}, ""),
    "brightdata_x_posts.csv": (3, 1, {"author": "ben_example", "quoted_text": "The harbour bridge is closed"}, ""),
    "community_notes.tsv": (3, 0, {"id": "1900000000000000101", "parent_id": "1899000000000000007", "url": ""}, ""),
    "discord_chat_exporter.json": (2, 1, {"parent_id": "1350000000000000011"}, "service messages (2)"),
    "nodexl_edges.csv": (3, 1, {"author": "ben_example", "id": "1900000000000001023"}, "that it names (2)"),
    "snscrape_quotes.jsonl": (3, 1, {"quoted_text": "The harbour bridge is closed until May"}, ""),
    "tiktok_research_videos.json": (3, 0, {"id": "7480000000000000201", "created_at": NINE}, "'voice_to_text'"),
    "unknown_text_column.csv": (3, 2, {"text": "Alguém tem a fonte?"}, ""),
    "weibo_post_with_reposts.json": (4, 3, {"parent_id": "p1", "shares": None, "author": "u4"}, ""),
    "whatsapp_indonesian_deleted.txt": (3, 1, {"text": ""}, "in 1 post the text was deleted"),
    "whatsapp_ios_dotted_dates.txt": (3, 0, {"author": "Ole Beispiel", "created_at": "2025-03-17T08:02:40Z"},
        "app (1)"),
}  # fmt: skip


@pytest.mark.parametrize("name", FILES)
def test_a_file(name, read):
    count, place, fields, note = FILES[name]
    reading = read(UNKNOWN / name)
    assert {field: reading[field][place] for field in fields} == fields
    assert len(reading.posts) == count and (note in reading.notes if note else not reading.notes)


def test_two_columns_that_are_equally_likely_are_named(read):
    content = "s1,s2,n\nThe bridge is shut,It is open today,1\nNo ferry this week,The ferry still runs,2\n"
    with pytest.raises(ValueError, match=r"'s1', 's2', 'n'\); 's1' and 's2' are equally likely"):
        read("a.csv", content)
    assert read("a.csv", content, columns={"text": "s2"})["text"][0] == "It is open today"


def test_a_table_without_a_header_keeps_its_first_row(read):
    reading = read("a.tsv", "".join(f"{post['id']}\t{post['iso']}\t{post['text']}\n" for post in POSTS))
    assert (reading["text"], reading["id"][0]) == (TEXTS, POSTS[0]["id"]) and "no row of column names" in reading.notes


def test_a_guess_can_be_turned_off(read):
    assert read("a.csv", "text,profileName\nShut,Ada\n", columns={"author": ""})["author"] == [""]


def test_the_post_answered_is_never_the_id(read):
    reading = read("a.csv", "post_id,message\n77,No\n77,Yes\n78,Why\n")
    assert (reading["id"], reading["parent_id"]) == ([""] * 3, ["77", "77", "78"])


def test_missing_cells_as_r_writes_them(read):
    reading = read("a.csv", "id,text,parent_id,quoted_text\nNA,NA,NA,NA\n")
    assert [reading[field] for field in ("id", "text", "parent_id", "quoted_text")] == [[""], ["NA"], [""], [""]]


@pytest.mark.parametrize(("column", "texts"), [("account", 2), ("label", 3), ("likes", 3)])
def test_rows_that_differ_only_in_a_mention_are_one_post(column, texts, read):
    cells = ("1", "2") if column == "likes" else ("ada", "ben")
    rows = [{"id": "7", "text": "Shut, @ada @ben", "user": "cy", column: cell} for cell in cells]
    assert len(read("a.csv", table(*rows, rows[0] | {"id": "8", "text": "Open"})).posts) == texts


@pytest.mark.parametrize(
    "inside",
    [
        {"latestComments/0/text": "No", "latestComments/1/text": "Why", "latestComments/2/text": ""},
        {"comments": ["17900000000000011"], "replies": ["It is not shut"]},
        {"edge_media_to_comment": {"edges": [{"node": {"text": "No"}}, {"node": {"text": "Why"}}]}},
        {"branches": [{"body": "No", "branches": []}, {"body": "Why"}]},
    ],
)
def test_replies_inside_a_row(inside, read):
    reading = read("a.json", [{"id": "1", "text": "Shut", "hashtags": [{"text": "roads"}]} | inside])
    replies = ["It is not shut"] if "replies" in inside else ["No", "Why"]
    assert (reading["text"][1:], set(reading["parent_text"][1:])) == (replies, {"Shut"})


def test_other_posts_inside_a_row_are_counted(read):
    reading = read(
        "a.csv", table({"text": "Shut", "related_posts": json.dumps([{"text": "Open", "author": "ben"}] * 2)})
    )
    assert reading["text"] == ["Shut"] and "'related_posts', which are not replies (2)" in reading.notes


def test_a_post_passed_on_with_or_without_words(read):
    original = {"text": TEXTS[0], "user": {"screen_name": "ada"}}
    reading = read("a.json", [{"text": text, "retweet": original} for text in ("", "RT @ada: The harbour…", "Lies")])
    assert (reading["text"], reading["quoted_text"]) == ([TEXTS[0], TEXTS[0], "Lies"], ["", "", TEXTS[0]])
    assert reading["original_author"] == ["ada", "ada", ""]


def test_a_column_that_first_comes_late(read):
    rows = [{"id": str(number), "content": f"post {number}"} for number in range(300)]
    assert (
        read("a.json", [*rows, {"id": "x", "content": "No", "reference": {"messageId": "7"}}])["parent_text"][-1]
        == "post 7"
    )


def test_only_a_chats_service_messages_are_left_out(read):
    rows = [
        {"type": "message", "text": "Shut"},
        {"type": "message", "subtype": "channel_join", "text": "Ben has joined"},
    ]
    assert read("a.json", rows)["text"] == ["Shut"]
    assert len(read("a.csv", "type,text\nservice,Slow\nprice,High\n").posts) == 2


def test_a_listed_reply_does_not_take_its_posts_id(read):
    reading = read("a.json", [{"id": "7", "text": "Shut", "comments": [{"post_id": "7", "text": "No"}]}])
    assert (reading["id"], reading["parent_id"]) == (["7", ""], ["", "7"])


def test_a_post_with_very_many_replies_comes_once(read, monkeypatch):
    monkeypatch.setattr("stanceosaurus_hf.posts.formats.json_documents._LONG_LIST", 2)
    about = {"id": "7", "author": "ada", "title": TEXTS[0]}
    replies = [{"text": letter} for letter in "abcdefg"]
    assert read("a.json", about | {"comments": replies})["text"] == [TEXTS[0], *"abcdefg"]
    assert read("a.json", about | {"messages": replies})["text"] == list("abcdefg")


def test_a_reply_in_a_column_of_its_own_is_named(read):
    rows = [{"text": "Shut", "top_reply": {"text": TEXTS[1]}}, {"text": "Open"}, {"text": "Why"}]
    assert "'top_reply.text' was not read" in read("a.json", rows).notes


@pytest.mark.parametrize("spelling", [str.upper, str.lower, lambda name: name.replace("_", "")])
def test_names_count_in_any_spelling(spelling, read):
    row = {"comment_id": "1", "text": "No", "post_title": TEXTS[0], "profile_name": "ada", "likes_count": "2"}
    reading = read("a.csv", table({spelling(name): cell for name, cell in row.items()}))
    assert [reading[field][0] for field in ("id", "parent_text", "author", "likes")] == ["1", TEXTS[0], "ada", 2]


def test_a_short_id_under_an_unknown_name_is_known_by_the_replies_to_it(read):
    rows = [
        {"objectID": 4100 + number, "comment_text": text, "parent_id": 4100 if number else 7, "story_id": 7}
        for number, text in enumerate(TEXTS)
    ]
    reading = read("a.csv", table(*rows))
    assert (reading["id"], reading["parent_text"]) == (["4100", "4101", "4102"], ["", TEXTS[0], TEXTS[0]])


@pytest.mark.parametrize(
    ("cells", "is_author"),
    [
        (["ada_k", "ben1977", "cy.example"], True),
        (["Ada King", "Ben Moss", "Cy Lowe"], True),
        (["London, UK", "Leeds", "New York"], False),
        (["DHk1x_aB", "DHk2x_aB", "DHk3x_aB"], False),
        (["a1.jpg", "a22.jpg", "a333.jpg"], False),
        (["Very Good", "Very Bad", "Very Good"], False),
    ],
)
def test_authors_under_an_unknown_name_are_known_by_their_looks(cells, is_author, read):
    rows = [
        {"Aika": post["iso"], "Kuka": cell, "Viesti": post["text"]} for post, cell in zip(POSTS, cells, strict=True)
    ]
    assert read("a.csv", table(*rows))["author"] == (cells if is_author else [""] * 3)


def test_counts_under_an_unknown_name_are_named_and_not_guessed(read):
    rows = [{"Aika": POSTS[0]["iso"], "Viesti": text, "Tykkäykset": 40**n, "Rivi": n} for n, text in enumerate(TEXTS)]
    reading = read("a.csv", table(*rows))
    assert reading["likes"] == [None] * 3 and "if 'Tykkäykset' holds the likes" in reading.notes


ITEMS = [{"id": post["id"], "text": post["text"]} for post in POSTS]


@pytest.mark.parametrize(
    "document",
    [
        {"data": {"post": {"comments": {"edges": [{"node": item} for item in ITEMS]}}}},
        {"code": 0, "message": "0", "data": {"replies": ITEMS}},
        {"roads": ITEMS[:1], "ferries": ITEMS[1:]},
        {item["id"]: {"text": item["text"]} for item in ITEMS},
        [*ITEMS, {"url": "https://site.example/ada", "error": "no_items"}],
        [*ITEMS, {"noResults": True}],
    ],
)
def test_what_is_round_the_posts_is_not_one(document, read):
    reading = read("a.json", document)
    assert (reading["id"], reading["text"]) == ([item["id"] for item in ITEMS], TEXTS)


def test_posts_with_an_unknown_name_for_their_text_are_counted(read):
    posts = [{"id": 1, "username": "ada", "created_at": NINE, "cooked": TEXTS[1]}]
    topic = {"id": 5, "title": TEXTS[0], "created_at": NINE, "post_stream": {"posts": posts}}
    assert "'post_stream.posts', which are not replies (1)" in read("a.json", topic).notes


def test_a_length_is_no_time_of_day(read):
    assert read("a.csv", "text,published,runtime\nShut,2025-03-14,09:30\n")["created_at"] == ["2025-03-14T00:00:00Z"]
