from rolls.belongings.services import belongings_of, who_may_be_given
from rolls.play.drawing import register

register.filter(belongings_of)
register.filter(who_may_be_given)
