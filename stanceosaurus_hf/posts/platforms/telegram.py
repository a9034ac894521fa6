"""Telegram Desktop's JSON export, of one chat or of an account, as rows."""

from collections.abc import Iterator

from ..records import Row, Skipped


def _is_message(document: object) -> bool:
    return (
        isinstance(document, dict)
        and document.get("type") in ("message", "service")
        and {"id", "date", "text"} <= document.keys()
        and not document.keys().isdisjoint(("date_unixtime", "from_id", "actor_id", "text_entities"))
    )


def _chats(document: Row) -> list[Row]:
    if isinstance(messages := document.get("messages"), list):
        is_empty_chat = not messages and {"type", "id"} <= document.keys()
        return [document] if is_empty_chat or any(map(_is_message, messages)) else []
    sections = [section for name in ("chats", "left_chats") if isinstance(section := document.get(name), dict)]
    return [chat for section in sections for chat in section.get("list") or []]


def is_telegram(document: Row) -> bool:
    return _is_message(document) or bool(_chats(document))


def telegram_rows(document: Row) -> Iterator[Row | Skipped]:
    for chat in _chats(document) or [{"messages": [document]}]:
        for message in chat.get("messages") or []:
            yield Skipped("service messages") if message["type"] == "service" else _message_row(message, chat)


def _part_text(part: str | Row) -> str:
    """A link behind words is written after them, as Bluesky's are."""
    if isinstance(part, str):
        return part
    address = part.get("href") or ""
    return f"{part['text']} {address}" if address not in part["text"] else part["text"]


def _message_row(message: Row, chat: Row) -> Row:
    parts = message["text"] if isinstance(message["text"], list) else [message["text"]]
    text = "".join(map(_part_text, parts))
    reactions = message.get("reactions")
    return {
        "id": message["id"],
        "text": text or (message.get("poll") or {}).get("question", ""),
        "parent_id": None if "reply_to_peer_id" in message else message.get("reply_to_message_id"),  # in another chat
        "created_at": message.get("date_unixtime") or message["date"],  # `date` is the exporting computer's local time
        "author": message.get("from") or message.get("from_id"),
        "likes": sum(reaction["count"] for reaction in reactions) if reactions else None,
        "chat": chat.get("name"),
        "chat_id": chat.get("id"),
        "platform": "telegram",
        "original_author": message.get("forwarded_from"),
    } | ({"edited_at": edited} if (edited := message.get("edited_unixtime") or message.get("edited")) else {})
