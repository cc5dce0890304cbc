"""A `Stage` whose site has a provider, labelled Campus, and a mail server."""

from tests.support.browsing import Stage


class Campus(Stage):
    def __init__(self, browser, site, database, provider, mailbox):
        super().__init__(browser, site, database)
        self.provider, self.mailbox = provider, mailbox

    def sign_in(self, email, path="/login", claims=None, **options):
        """A new browser, in which someone new to the provider has signed in. `path` leads to the sign-in page."""
        page = self.visit(path, **options)
        page.get_by_role("link", name="Continue with Campus").click()
        self.authorize(page, self.provider.person(email, **claims or {}))
        return page

    def authorize(self, page, subject):
        """On the provider's page."""
        page.wait_for_url(f"{self.provider.url}/**")
        page.get_by_label("User").fill(subject)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_url(f"{self.url}/**")

    def _note_origin(self, request):
        if not request.url.startswith(f"{self.provider.url}/"):
            super()._note_origin(request)
