"""What must hold of a campaign's scenes."""

from collections.abc import Iterator

from django.db.models import Q

from campaign import limits
from campaign.journal.invariants import Breach, Problem, Scope, foreign_links, invariant, too_many
from campaign.models import Role, Scene
from campaign.refusal import Refusal, gettext_noop


@invariant({Role: "scene character"})
def casts_keep_to_their_campaign(scope: Scope) -> Iterator[Breach]:
    roles = Role.objects.filter(Q(scene__campaign=scope.campaign) | Q(character__campaign=scope.campaign))
    return foreign_links(scope, roles, "scene character")


@invariant({Scene: "status"})
def one_scene_is_playing(scope: Scope) -> Iterator[Breach]:
    if len(playing := list(scope.all(Scene).filter(status=Scene.Status.PLAYING).reverse())) > 1:
        refusal = Refusal(gettext_noop("Only one scene can be playing."))
        yield [Problem(scene, "status", refusal, strict=True) for scene in playing]


@invariant({Scene: "campaign"})
def scenes_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    if scope.all(Scene).count() > limits.SCENES:
        message = gettext_noop("A campaign holds at most %(limit)s scenes.")
        yield too_many(scope.all(Scene).reverse(), message, limits.SCENES, strict=True)
