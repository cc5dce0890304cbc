"""Using the pages in the test's process, as a browser without JavaScript would."""

import html
import re
from html.parser import HTMLParser

from judge.accounts.tokens import start_session
from judge.accounts.users import add_user, find_user
from judge.web.auth.sessions import GUEST_COOKIE, SESSION_COOKIE, Visitor

MARKUP = '</textarea><i x="y">'


def be(web, database, name):
    """Signs in without hashing a password, or with None signs out."""
    web.cookies.clear()
    if name:
        with database.write() as session:
            user = find_user(session, name) or add_user(session, name)
            web.cookies[SESSION_COOKIE] = start_session(session, user)


def post(web, path, headers=None, **fields):
    secret = web.cookies.get(SESSION_COOKIE) or web.cookies.setdefault(GUEST_COOKIE, "guest")
    return web.post(path, data={"csrf": Visitor(None, secret).csrf_token, **fields}, headers=headers)


def alert(response):
    return response.status_code, html.unescape(re.search(r'role="alert"[^>]*>(.*?)</p>', response.text, re.DOTALL)[1])


class Form(HTMLParser):
    """Where a form goes, and what it would send."""

    def __init__(self, markup, path):
        super().__init__()
        self.action, self.buttons = path, {}
        self.values, self._text, self._disabled = {}, None, False
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        is_sent = "name" in has and ("checked" in has or has.get("type") not in ("checkbox", "radio", "file"))
        if tag == "form":
            self.action = has.get("action", self.action)
        elif tag == "button" and "name" in has:
            self.buttons.setdefault(has["name"], has["value"])
        elif tag == "fieldset":
            self._disabled = "disabled" in has
        elif tag == "textarea":
            self._text = has["name"]
        elif tag == "input" and is_sent and not self._disabled:
            self.values[has["name"]] = has.get("value", "")

    def handle_data(self, data):
        if self._text:
            self.values[self._text] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self._text, self._disabled = None, self._disabled and tag != "fieldset"

    def send(self, web, files=None, **typed):
        return web.post(self.action, data=self.values | typed, files=files)


def forms_of(page):
    """Those that post."""
    found = re.findall(r'<form[^>]* method="post".*?</form>', page.text, re.DOTALL)
    return [Form(markup, page.url.path) for markup in found]


def form_of(page, action):
    """The first that goes there."""
    return next(form for form in forms_of(page) if form.action.partition("?")[0] == action)
