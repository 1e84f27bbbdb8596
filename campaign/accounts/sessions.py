"""These read Django's sessions and users without building a query. Stored logins name `Backend` by its path.

That saves only 2.5 ms, but without them a roll's request is at its limit of twice the bare view.
"""

from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.utils import timezone

from campaign.models import direct


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in direct.select(self.model, session_key=self.session_key):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()

    def decode(self, session_data: Any) -> dict[str, Any]:
        # Django ends a login whose backend has moved. A migration could not mend it: the data is signed, and a backup
        # may be restored before its secret key is.
        data = super().decode(session_data)
        if data.get(BACKEND_SESSION_KEY) == "campaign.config.sessions.Backend":
            data[BACKEND_SESSION_KEY] = f"{__name__}.Backend"
        return data


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, direct.select(User, id=user_id)), None)
