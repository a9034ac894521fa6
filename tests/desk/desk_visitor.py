import re
from urllib.parse import urljoin, urlsplit

import httpx
from bs4 import BeautifulSoup

BRIDGE, TEA = "the harbour bridge is closed", "nettle tea cures colds"
MARKUP = "<svg onload=window.ran=1><script>window.ran=1</script> {{ 7 * 7 }}"  # tags that reading leaves in
CASE = "/cases/story"


def post(number, text, day=4, **fields):
    return {
        "id": str(10**12 + number),
        "text": text,
        "created_at": f"2025-03-{day:02}T09:{number % 60:02}:00Z",
    } | fields


POSTS = [
    post(1, f"{BRIDGE}, tell everyone in the whole town", 3, author="Ana", shares=900),
    post(2, f"RT @Ana: {BRIDGE}, tell everyone in the whole town", 4, author="bo", shares=900),
    post(3, "fake, I drove over the harbour bridge", 4, author="cy", shares=40, parent_id=str(10**12 + 1)),
    post(4, "is the harbour bridge closed at the café?", 5, author="bo", parent_id=str(10**12 + 3)),
    post(5, f"{TEA} overnight", 5, author="Ana", shares=7),
    post(6, "zebras juggle at the zoo", 5, author="dee"),
]


class Visitor:
    """A browser without scripts. It checks on every page that no message is for a terminal."""

    def __init__(self, address):
        self.origin = "http://" + urlsplit(address).netloc
        self.client = httpx.Client(base_url=self.origin, headers={"origin": self.origin}, trust_env=False)
        self.client.follow_redirects, self.client.timeout = True, 120

    def _show(self, response):
        self.response, self.page = response, BeautifulSoup(response.text, "html.parser")
        assert not re.search(r"\s--[a-z]|`stanceosaurus|/pytest-", self.page.text)
        return self

    def open(self, path, **query):
        return self._show(self.client.get(path, params=query or None))

    def send(self, path, files=None, **form):
        return self._show(self.client.post(path, data=form, files=files))

    def press(self, words, within="", **typed):
        """Sends the form of the first button whose text starts so, with its fields as they stand."""
        button = next(each for each in self.page.select(f"{within} button") if each.text.strip().startswith(words))
        form = self.page.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        fields = {each["name"]: each.get("value", "") for each in form.select("input[name]:not([type=checkbox])")}
        fields |= {each.find_parent("select")["name"]: each["value"] for each in form.select("option[selected]")}
        fields |= {button["name"]: button["value"]} if button.has_attr("name") else {}
        return self.send(urljoin(str(self.response.url), form.get("action", "")), **fields | typed)

    def texts(self, selector):
        return [" ".join(element.text.split()) for element in self.page.select(selector)]

    def text(self, selector):
        return " ".join(self.texts(selector))

    @property
    def status(self):
        return self.response.status_code
