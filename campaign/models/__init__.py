from campaign.models.campaigns import Campaign, Member
from campaign.models.characters import Carried, Character, Condition, Rating
from campaign.models.gear import Gear
from campaign.models.journal import Change, Entry
from campaign.models.lists import Heading, Line
from campaign.models.maps import Room, RoomKnowledge
from campaign.models.notebooks import Jotting, Meeting, PartyPage
from campaign.models.pages import Attachment, Label, Link, Page, PageKnowledge
from campaign.models.pictures import Picture, PictureFile
from campaign.models.scenes import Clue, Knowledge, PastSearch, Role, Scene
from campaign.models.seats import Invitation, OpenStream, Seat
from campaign.models.spells import SavedSpell
from campaign.models.traits import Trait
