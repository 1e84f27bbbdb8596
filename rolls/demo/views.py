from contextlib import suppress
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from campaign.journal import AlreadyDone
from rolls.demo.services import add_demos


@login_required
@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    with suppress(AlreadyDone):
        add_demos(cast("User", request.user), request.POST.get("token", ""))
    messages.success(request, gettext("Two demo campaigns are ready, one for each action system. Open either."))
    return redirect("home")
