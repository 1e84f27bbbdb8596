import logging
import re

INVITATION_PATH = re.compile(r"(/(?:join|begin|accounts/welcome|accounts/invitation|mail/confirm|mail/stop)/)[\w-]+")
HIDDEN = "[hidden]"


def without_tokens(text: str) -> str:
    return INVITATION_PATH.sub(rf"\1{HIDDEN}", text)


class WithoutTokens(logging.Formatter):
    """An error's report names the path, and whoever reads an invitation's path can use it."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        path = getattr(getattr(record, "request", None), "path", "")
        if found := INVITATION_PATH.match(path):  # The exception may quote the token without its path.
            text = re.sub(rf"(?<![\w-]){re.escape(found[0].removeprefix(found[1]))}(?![\w-])", HIDDEN, text)
        return without_tokens(text)
