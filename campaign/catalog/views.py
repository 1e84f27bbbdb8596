"""On these pages a GM keeps a campaign's traits, its gear and the headings of its lists."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from campaign.access.gms import author_of, gm_view
from campaign.catalog import services
from campaign.catalog.forms import GearForm, HeadingForm, TraitForm
from campaign.journal import AlreadyDone
from campaign.models import Campaign, Gear, Heading, Trait
from campaign.models.gear import BARE_HANDS
from campaign.names import fold, sort_key
from campaign.refusal import Refusal
from campaign.sheets.catalog import Catalog, grouped, in_order
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import action, refusable, show_refusal, valid

Act = Callable[..., object]
# It takes the request, the campaign and, to answer with only a part of its page, that part's name after a "#".
ListView = Callable[[HttpRequest, Campaign, str], HttpResponse]


@gm_view
def edit_trait(request: HttpRequest, campaign: Campaign, key: str = "") -> HttpResponse:
    catalog = Catalog(campaign)
    trait = get_object_or_404(campaign.traits, key=key) if key else _new_trait(request, catalog)
    return _edit(request, campaign, trait, TraitForm(trait, catalog, posted(request)))


@gm_view
def edit_gear(request: HttpRequest, campaign: Campaign, key: str = "") -> HttpResponse:
    item = get_object_or_404(campaign.gear, key=key) if key else Gear(kind=_asked_kind(request, Gear.Kind.values))
    return _edit(request, campaign, item, GearForm(item, Catalog(campaign), posted(request)))


@gm_view
@action
def add_heading(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    services.save_heading(author_of(request, campaign), None, valid(HeadingForm(request.POST)).cleaned_data)
    return headings(request, campaign, "#list")


@gm_view
@refusable
def edit_heading(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    if request.method != "POST":
        heading = services.find_row(Heading, campaign, key)
        form = HeadingForm(initial={"name": heading.name, "players_count": heading.players_count})
        return render(request, "catalog/heading_editor.html", {"campaign": campaign, "heading": heading, "form": form})
    services.save_heading(author_of(request, campaign), key, valid(HeadingForm(request.POST)).cleaned_data)
    return headings(request, campaign, "#list")


@gm_view
@action
def act_on_row(request: HttpRequest, campaign: Campaign, key: str, act: Act, listing: ListView) -> HttpResponse:
    act(author_of(request, campaign), key)
    return listing(request, campaign, "#list")


def headings(request: HttpRequest, campaign: Campaign, part: str = "") -> HttpResponse:
    in_use, retired = campaign.headings.filter(retired=False), campaign.headings.filter(retired=True)
    return render(request, f"catalog/headings.html{part}", {"campaign": campaign, "in_use": in_use, "retired": retired})


def traits(request: HttpRequest, campaign: Campaign, part: str = "") -> HttpResponse:
    search = (request.POST or request.GET).get("q", "").strip()
    found = in_order([one for one in campaign.traits.all() if any(fold(search) in fold(n) for n in one.names.values())])
    in_use = {
        kind: grouped([each for each in found if each.kind == kind and not each.retired]) for kind in Trait.Kind.values
    }
    retired = sorted((trait for trait in found if trait.retired), key=lambda trait: sort_key(trait.name))
    context = {"campaign": campaign, "search": search, "in_use": in_use, "retired": retired}
    return render(request, f"catalog/traits.html{part}", context)


def gear(request: HttpRequest, campaign: Campaign, part: str = "") -> HttpResponse:
    items = sorted(campaign.gear.select_related("skill"), key=lambda item: sort_key(item.name))
    context = {
        "campaign": campaign,
        "bare_hands": BARE_HANDS,
        "has_levels": campaign.has_levels(),
        "weapons": [item for item in items if item.is_weapon and not item.retired],
        "armour": [item for item in items if not item.is_weapon and not item.retired],
        "retired": [item for item in items if item.retired],
    }
    return render(request, f"catalog/gear.html{part}", context)


def _new_trait(request: HttpRequest, catalog: Catalog) -> Trait:
    """Return an unsaved trait with the range and the group of the first of its kind."""
    kind = _asked_kind(request, Trait.Kind.values)
    like = next(iter(catalog.traits_of(kind)), Trait())
    return Trait(kind=kind, group=like.group, minimum=like.minimum, maximum=like.maximum, start=like.start)


def _asked_kind(request: HttpRequest, kinds: list[str]) -> str:
    kind = request.GET.get("kind", kinds[0])
    if kind not in kinds:
        raise Http404
    return kind


def _edit(request: HttpRequest, campaign: Campaign, row: Trait | Gear, form: TraitForm | GearForm) -> HttpResponse:
    back = reverse("traits" if isinstance(row, Trait) else "gear", args=[campaign.key])
    if form.is_valid():
        key, changes = (row.key, form.changes) if row.pk else (None, form.cleaned_data | {"kind": row.kind})
        try:
            saved = services.save_row(type(row), form_author(request, campaign), key, changes)
            return redirect(f"{back}#row-{saved.key}")
        except AlreadyDone:
            return redirect(back)
        except Refusal as refusal:
            show_refusal(form, refusal)
    context = {"campaign": campaign, "row": row, "form": form, "back": back}
    return render(request, "catalog/editor.html", context, status=status_of(form))
