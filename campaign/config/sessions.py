"""Django's database sessions and users, read without building a query: every request of a GM does both."""

from typing import Any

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


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, direct.select(User, id=user_id)), None)
