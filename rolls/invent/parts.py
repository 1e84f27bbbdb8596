from rolls.invent.names import free_names
from rolls.play.drawing import register

register.simple_tag(free_names)
