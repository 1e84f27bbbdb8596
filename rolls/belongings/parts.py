from rolls.belongings.services import belongings_of
from rolls.play.drawing import register

register.filter(belongings_of)
