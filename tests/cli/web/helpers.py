"""A person at the desk, through Flask's test client: they follow links and fill in forms."""

from functools import partial
from io import BytesIO
from urllib.parse import urlencode

from lxml import html
from werkzeug.datastructures import MultiDict

from cli.web.app import create_app
from cli.web.desk import Desk
from ledger import Ledger

DAY = "2026-03-01"
PASSPHRASE = "correct horse"
NAMES = {"reason": "seen on tape", "by": "Ana", "approved_by": "Lee"}
_SHARED = {}


def open_desk(target, folder, **settings):
    """Compiling the templates is most of a test's time, so every desk here uses one app."""
    desk = Desk(partial(Ledger, target), {"localhost"}, folder, **settings)
    if "app" not in _SHARED:
        _SHARED["app"] = create_app(desk)
    _SHARED["app"].extensions = {"desk": desk}
    return desk


class Page:
    def __init__(self, person, response):
        self.person, self.response, self.status = person, response, response.status_code
        self.address = response.request.full_path
        self.tree = html.fromstring(response.text or "<p></p>")
        self.text = " ".join(self.tree.text_content().split())

    def links(self, label=None):
        found = self.tree.xpath("//a")
        return [a.get("href") for a in found if label in (None, a.text_content().strip())]

    def follow(self, label):
        return self.person.get(self.links(label)[0])

    def form(self, button):
        [found, *_] = self.tree.xpath("//form[.//button[normalize-space()=$b]]", b=button)
        return found

    def values(self, button):
        return MultiDict(self.form(button).form_values())

    def press(self, button, fields=(), headers=None, **typed):
        form, values = self.form(button), self.values(button)
        for name, value in {**dict(fields), **typed}.items():
            assert name in form.inputs, f"the form has no field {name}"
            values.setlist(name, value if isinstance(value, list) else [value])
        [pressed] = form.xpath(".//button[normalize-space()=$b]", b=button)
        if pressed.get("name"):
            values[pressed.get("name")] = pressed.get("value")
        action = form.get("action") or self.address.partition("?")[0]
        if form.method == "GET":
            return self.person.get(f"{action}?{urlencode(list(values.items(multi=True)))}")
        return self.person.post(action, values, headers)

    def rows(self):
        """The first table's rows, each by its columns' names."""
        table = self.tree.xpath("//table[@class='sheet']")[0]
        names = table.xpath(".//th/@data-name")
        rows = table.xpath("./tbody/tr[starts-with(@class, 'row')]")
        return [dict(zip(names, (c.text_content() for c in row), strict=True)) for row in rows]


class Person:
    def __init__(self, desk):
        self.client = _SHARED["app"].test_client()
        self.first_page = self.get(f"/reports?token={desk.token}")

    def get(self, address, **more):
        return Page(self, self.client.get(address, follow_redirects=True, **more))

    def post(self, address, values, headers=None):
        sent = self.client.post(address, data=values, headers=headers, follow_redirects=True)
        return Page(self, sent)

    def sign_in(self, key, passphrase="", page=None):
        page = page or self.get("/reports")
        return page.press("Sign in", key=upload(key.name, key.read_bytes()), passphrase=passphrase)


def upload(name, content):
    return BytesIO(content), name
