"""What the made-up things are drawn with."""

import cv2
import numpy as np
from numpy.random import Generator

Size = tuple[int, int]  # width and height, as OpenCV has them
FINE = 3  # things are drawn this much larger, so that their alpha is the share of a pixel that they cover


def noise(random: Generator, size: Size, cells: int) -> np.ndarray:
    return cv2.resize(random.standard_normal((cells, cells), np.float32), size, interpolation=cv2.INTER_CUBIC)


def over(under: np.ndarray, colour: np.ndarray, cover: np.ndarray) -> np.ndarray:
    colour = np.ascontiguousarray(np.broadcast_to(colour, under.shape), np.float32)
    return cv2.blendLinear(colour, under, cover, 1 - cover)


def arc(middle: float, spring: float, top: float, radius: float) -> np.ndarray:
    turn = np.linspace(0, np.pi, 24)
    return np.c_[middle + radius * np.cos(turn), spring - (spring - top) * np.sin(turn)]


class Stencil:
    """Shapes in the picture's own pixels; `cover` gives their alpha."""

    def __init__(self, size: Size) -> None:
        self.size, self.marks = size, np.zeros((FINE * size[1], FINE * size[0]), np.uint8)

    def polygon(self, points: object, value: int = 255) -> "Stencil":
        cv2.fillPoly(self.marks, [np.int32(FINE * np.asarray(points))], value)
        return self

    def line(self, points: object, width: float) -> None:
        thickness = max(round(FINE * width), 1)
        cv2.polylines(self.marks, [np.int32(FINE * np.asarray(points))], False, 255, thickness)

    def disc(self, centre: object, radius: float) -> None:
        cv2.circle(self.marks, np.int32(FINE * np.asarray(centre)).tolist(), round(FINE * radius), 255, -1)

    def cover(self) -> np.ndarray:
        return cv2.resize(self.marks, self.size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
