"""The formats of a campaign and the layouts that each may take. All measures are in pixels."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True)
class Layout:
    window: Box  # where the photograph goes; under words, one that ends short melts into the primary colour
    title: Box  # the room for the title
    gravity: float  # where in that room the title sits: 0 at the top, 1 at the bottom
    footer: Box  # the room for credit, website and logo, which sit at its bottom
    ground: Literal["photo", "primary", "paper"]  # what the text is on
    merit: float  # how much a designer prefers it, on the scale of `cropping.Crop.score`
    centred: bool = True


@dataclass(frozen=True)
class Format:
    name: str
    size: tuple[int, int]
    headline: int  # type sizes
    text: int
    credit: int
    layouts: tuple[Layout, ...]
    dpi: int | None = None


_PAGE, _FOOTER = Box(0, 0, 1080, 1080), Box(56, 972, 1024, 1036)
SQUARE = Format(
    "square",
    (1080, 1080),
    headline=104,
    text=32,
    credit=18,
    layouts=(
        Layout(_PAGE, Box(96, 72, 984, 370), 0, _FOOTER, "photo", 0.2),
        Layout(_PAGE, Box(96, 640, 984, 980), 1, _FOOTER, "photo", 0.2),
        Layout(Box(0, 0, 1080, 720), Box(96, 770, 984, 1000), 0.5, _FOOTER, "primary", 0),
        Layout(Box(0, 0, 1080, 620), Box(96, 672, 984, 1000), 0.5, _FOOTER, "primary", -0.03),
        Layout(
            Box(430, 0, 1080, 1080),
            Box(56, 80, 374, 860),
            0.5,
            Box(56, 860, 374, 1024),
            "primary",
            -0.1,
            False,
        ),
    ),
)

# Apps cover the top and bottom 250 pixels of a story with their own buttons.
_PAGE, _FOOTER = Box(0, 0, 1080, 1920), Box(72, 1590, 1008, 1670)
STORY = Format(
    "story",
    (1080, 1920),
    headline=136,
    text=38,
    credit=21,
    layouts=(
        Layout(_PAGE, Box(88, 260, 992, 700), 0, _FOOTER, "photo", 0.28),
        Layout(_PAGE, Box(88, 1120, 992, 1590), 1, _FOOTER, "photo", 0.26),
        Layout(Box(0, 0, 1080, 1440), Box(88, 1150, 992, 1590), 1, _FOOTER, "photo", 0.14),
        Layout(Box(0, 0, 1080, 1160), Box(88, 1220, 992, 1590), 0.5, _FOOTER, "primary", -0.01),
        Layout(Box(0, 700, 1080, 1540), Box(88, 260, 992, 630), 1, _FOOTER, "primary", -0.26),
    ),
)

_PAGE = Box(0, 0, 1200, 630)
BANNER = Format(
    "banner",
    (1200, 630),
    headline=82,
    text=26,
    credit=15,
    layouts=(
        Layout(_PAGE, Box(56, 300, 900, 550), 1, Box(56, 540, 1144, 590), "photo", 0.08, False),
        Layout(
            Box(500, 0, 1200, 630), Box(56, 56, 448, 530), 0.5, Box(56, 470, 448, 586), "primary", 0, False
        ),
        Layout(
            Box(620, 0, 1200, 630),
            Box(64, 56, 556, 530),
            0.5,
            Box(64, 520, 556, 586),
            "primary",
            -0.05,
            False,
        ),
    ),
)

# A4. The paper's margin lets any office printer print it whole.
_FOOTER = Box(160, 3220, 2320, 3348)
POSTER = Format(
    "poster",
    (2480, 3508),
    headline=270,
    text=68,
    credit=36,
    layouts=(
        Layout(Box(160, 160, 2320, 2560), Box(240, 2680, 2240, 3250), 0.5, _FOOTER, "paper", 0.1),
        Layout(Box(160, 160, 2320, 2160), Box(240, 2290, 2240, 3200), 0.5, _FOOTER, "paper", 0),
    ),
    dpi=300,
)

FORMATS = (SQUARE, STORY, BANNER, POSTER)
