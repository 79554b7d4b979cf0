"""Every kind of event in the log, by subject. Importing a subject registers its topics."""

from domain.events.acceptances import *
from domain.events.approvals import *
from domain.events.bank import *
from domain.events.base import *
from domain.events.cage import *
from domain.events.cage_slips import *
from domain.events.corrections import *
from domain.events.count_sheets import *
from domain.events.days import *
from domain.events.funds import *
from domain.events.headings import *
from domain.events.house import *
from domain.events.inbox import *
from domain.events.named_cages import *
from domain.events.patrons import *
from domain.events.play import *
from domain.events.reopening import *
from domain.events.rulings import *
from domain.events.slips import *
