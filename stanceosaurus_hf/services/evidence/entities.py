"""Links the names in a claim to Wikipedia's articles, by their titles and redirects."""

from collections.abc import Iterator, Sequence

import regex

from ..keywords import POSSESSIVE, WORD, content_words, keywords
from .wiki import Page, Wiki

_LONGEST_NAME = 6  # words
_WORDS_READ = 60
_MOST_NAMES = 6
_WITHIN_A_NAME = regex.compile(r"[\w\s.,&'’-]{1,60}")


def linked_pages(wiki: Wiki, claim: str, hits: Sequence[str]) -> list[Page]:
    """In the claim's order. `hits` are the titles that a search for the claim found, which settle doubtful names."""
    spans = sorted(_possible_names(claim), key=lambda span: span[0] - span[1])
    titles = wiki.look_up(list(dict.fromkeys(claim[start:end] for start, end in spans)))
    chosen: list[tuple[int, int]] = []
    for start, end in spans:
        name = claim[start:end]
        if name not in titles or any(start < other[1] and other[0] < end for other in chosen):
            continue
        # In a script without capitals, any word might be a name.
        if name != name.lower() or " " in name or titles[name] in hits:
            chosen.append((start, end))
    pages = {}
    for start, end in sorted(chosen[:_MOST_NAMES]):
        name = claim[start:end]
        title = titles[name] or _meaning_of(wiki, name, claim, hits)
        if title and (page := wiki.page(title)) and not _is_common_noun(name, page):
            pages[title] = page
    return list(pages.values())


def _possible_names(claim: str) -> Iterator[tuple[int, int]]:
    """Runs of words that neither start nor end with a small letter or a common word."""
    telling = set(content_words(claim))
    words = list(WORD.finditer(claim))[:_WORDS_READ]
    bare = [POSSESSIVE.sub("", word[0]) for word in words]
    may_bound = [word in telling and not word[0].islower() or word == "New" for word in bare]
    for first, word in enumerate(words):
        for last in range(first, min(first + _LONGEST_NAME, len(words))):
            start, end = word.start(), words[last].start() + len(bare[last])
            is_number = not any(map(str.isalpha, claim[start:end]))
            if may_bound[first] and may_bound[last] and not is_number and _WITHIN_A_NAME.fullmatch(claim[start:end]):
                yield start, end


def _meaning_of(wiki: Wiki, name: str, claim: str, hits: Sequence[str]) -> str | None:
    """Of the articles with the name in their title, the one that is found with the claim's other words."""

    def first_with_name(titles: Sequence[str]) -> str | None:
        fitting = (title for title in titles if title != name and "(disambiguation)" not in title)
        return next((title for title in fitting if regex.search(rf"\b{regex.escape(name)}\b", title)), None)

    others = [word for word in keywords(claim) if word not in name][:2]
    return first_with_name(hits) or (first_with_name(wiki.search([name, *others], 5)) if others else None)


def _is_common_noun(name: str, page: Page) -> bool:
    """ "Smoking" has a capital at the start of a claim, but its article mostly writes it without."""

    def uses(spelling: str) -> int:
        return len(regex.findall(rf"(?<=\w,? ){regex.escape(spelling)}\b", page.text))

    return not name.isupper() and uses(name.lower()) > uses(name)
