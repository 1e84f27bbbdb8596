from rolls.models.dice_counts import DiceCount
from rolls.models.fights import Fight
from rolls.models.house_rules import HouseRules
from rolls.models.outbox import Contact, Posted, Webhook
from rolls.models.requests import Pin, Request
from rolls.models.session_zero import Budget, Newcomer, OpenLink
from rolls.models.tasks import Task
from rolls.models.tv import Showing
