"""Using the pages in the test's process, as a browser without JavaScript would."""

import html
import re

from judge import accounts
from judge.web.visitors import GUEST_COOKIE, SESSION_COOKIE, Visitor

MARKUP = '</textarea><i x="y">'


def be(web, database, name):
    """Signs in without hashing a password, or with None signs out."""
    web.cookies.clear()
    if name:
        with database.write() as session:
            user = accounts.find_user(session, name) or accounts.add_user(session, name)
            web.cookies[SESSION_COOKIE] = accounts.start_session(session, user)


def post(web, path, headers=None, **fields):
    secret = web.cookies.get(SESSION_COOKIE) or web.cookies.setdefault(GUEST_COOKIE, "guest")
    return web.post(path, data={"csrf": Visitor(None, secret).csrf_token, **fields}, headers=headers)


def alert(response):
    return response.status_code, html.unescape(re.search(r'role="alert"[^>]*>(.*?)</p>', response.text, re.DOTALL)[1])
