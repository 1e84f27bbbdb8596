from django import template

from campaign.sheets import experience

register = template.Library()
register.filter(experience.shown_gauges)
register.filter(experience.is_experience)
