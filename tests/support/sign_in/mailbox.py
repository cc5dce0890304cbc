"""An SMTP server that keeps what it is sent."""

import email
import email.policy
import re
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.support.sign_in.ports import reserved_port
from tests.support.waiting import PATIENCE, wait_for


class Mailbox:
    def __init__(self, port):
        self.port, self.messages = port, []
        self.replies = {}
        """By address: what the server says in place of taking it."""
        self.on_message = lambda: None

    @property
    def settings(self):
        return {"smtp_url": f"smtp://127.0.0.1:{self.port}", "mail_from": "Tenguess <judge@school.example>"}

    def to(self, address):
        return [message for recipients, message in self.messages if address in recipients]

    def link(self, address, number=1):
        """The secret link in the message with that number to the address, once it has come."""
        wait_for(lambda: len(self.to(address)) >= number)
        return re.search(r"\S+/tg_\S+", self.to(address)[number - 1].get_content())[0]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.on_message()
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.messages.append((envelope.rcpt_tos, message))
        return "250 OK"


@contextmanager
def running_mailbox(**options):
    """The options are those of aiosmtpd's controller."""
    with reserved_port() as port:
        mailbox = Mailbox(port)
        server = Controller(mailbox, "127.0.0.1", port, server_hostname="localhost", ready_timeout=PATIENCE, **options)
        server.start()
        try:
            yield mailbox
        finally:
            server.stop()
