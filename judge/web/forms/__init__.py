"""What holds for every form: its fields are checked like the API's, it acts once, and it can tell that it is stale."""

from judge.schemas.fields import checked
from judge.web.forms.fields import LongText, Text
from judge.web.forms.stale import require_unchanged

__all__ = ["LongText", "Text", "checked", "require_unchanged"]
