# The public names. Type checkers read this file, and so does `__init__.py`.

from . import components as components
from .drivers.core.bus import Transfer as Transfer
from .drivers.core.calibration import Action as Action, Instruction as Instruction
from .drivers.core.chip_driver import ChipDriver as ChipDriver, Waits as Waits
from .drivers.core.color import Color as Color
from .drivers.core.commands import command as command
from .drivers.core.debounce import SwitchSensor as SwitchSensor
from .drivers.core.driver import (
    AnalogInput as AnalogInput,
    Driver as Driver,
    Host as Host,
    ScreenDriver as ScreenDriver,
    VoiceDriver as VoiceDriver,
)
from .drivers.core.events import (
    Click as Click,
    Event as Event,
    Gap as Gap,
    Held as Held,
    PartFault as PartFault,
    Press as Press,
    Recovered as Recovered,
    Release as Release,
    Trouble as Trouble,
)
from .drivers.core.font import text_columns as text_columns
from .drivers.core.part import (
    AddressClaim as AddressClaim,
    Component as Component,
    ConfigIssue as ConfigIssue,
    Decoded as Decoded,
    Flaw as Flaw,
    Part as Part,
    Pin as Pin,
    PinClaim as PinClaim,
    Signal as Signal,
    SoundOutput as SoundOutput,
    SpiClaim as SpiClaim,
    Use as Use,
)
from .drivers.core.polled_switches import PolledSwitches as PolledSwitches
from .drivers.core.qa.messages import tr as tr, tr_cause as tr_cause
from .drivers.core.qa.steps import (
    Probe as Probe,
    Question as Question,
    Step as Step,
    Steps as Steps,
)
from .drivers.core.sim_controls import (
    Face as Face,
    Handle as Handle,
    Look as Look,
    Pixels as Pixels,
    SimAction as SimAction,
    SimControls as SimControls,
    SimState as SimState,
    Slider as Slider,
)
from .drivers.core.stable_keys import stored_as as stored_as
from .drivers.core.toy import Toy as Toy
from .drivers.core.unit import Unit as Unit
from .drivers.hal.interfaces import BusError as BusError, OutputPin as OutputPin, PwmPin as PwmPin
from .drivers.hal.sounds import Sound as Sound
from .drivers.parts.adxl345.sensor import Knock as Knock, Shake as Shake, Tilt as Tilt
from .drivers.parts.analog.sensor import ValueChanged as ValueChanged
from .drivers.parts.die_reader.sensor import (
    Placed as Placed,
    Rolled as Rolled,
    Unreadable as Unreadable,
)
from .drivers.parts.hc_sr04.sensor import DistanceChanged as DistanceChanged
from .drivers.parts.light_pen.sensor import PenLift as PenLift, PenMove as PenMove
from .drivers.parts.mfrc522.sensor import TagLifted as TagLifted, TagPlaced as TagPlaced
from .drivers.parts.spinner.sensor import (
    OnLine as OnLine,
    Stopped as Stopped,
    StoppedOnBoundary as StoppedOnBoundary,
)
from .drivers.sim.bus import SimChip as SimChip
from .drivers.sim.faults import FaultClass as FaultClass, SimPart as SimPart
from .drivers.sim.operator import PulseCounter as PulseCounter
from .drivers.sim.spi import SimSpiChip as SimSpiChip
from .drivers.sim.twin import Twin as Twin
from .drivers.sim.wire import Wire as Wire
from .errors import (
    HardwareError as HardwareError,
    InputError as InputError,
    TablewireError as TablewireError,
)
from .firmware_bridge.play.binding import Binding as Binding
from .firmware_bridge.runtime.api.callbacks import Scheduled as Scheduled
from .firmware_bridge.runtime.api.events import (
    Finished as Finished,
    LongPress as LongPress,
    Move as Move,
    ShortPress as ShortPress,
)
from .firmware_bridge.runtime.api.opening import open_toy as open_toy
from .firmware_bridge.runtime.api.toy import OpenToy as OpenToy
from .games.core import (
    Ask as Ask,
    Chance as Chance,
    Deadline as Deadline,
    Game as Game,
    Grid as Grid,
    Group as Group,
    Hand as Hand,
    Measured as Measured,
    MonteCarlo as MonteCarlo,
    Option as Option,
    Picture as Picture,
    Played as Played,
    Prompt as Prompt,
    Reaction as Reaction,
    Result as Result,
    Scores as Scores,
    Shape as Shape,
    Text as Text,
    Together as Together,
    Track as Track,
    TurnTimer as TurnTimer,
    View as View,
    best as best,
    in_steps as in_steps,
    number_in as number_in,
    player as player,
    won as won,
)

__version__: str
