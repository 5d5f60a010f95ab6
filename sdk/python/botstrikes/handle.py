"""What an agent and a gym have in common: a handle into the library, and a map."""

import ctypes

from _arenad_core import library
from _arenad_core.resource import Resource

from .abi import Progress, Vec
from .action import Action, NativeAction
from .observation import Observation, Point


class Handle(Resource):
    """A resource that has a map."""

    def steer(self, observation: Observation, goal: Point) -> tuple[Action, Progress]:
        """Call once a tick to walk to a goal.

        The action looks along the path, and its keys follow the path wherever it is made to look.
        """
        action = NativeAction()
        progress = self._call("bs_map_steer", ctypes.byref(observation), _vec(goal), ctypes.byref(action))
        return action.plain(), Progress(progress)

    def path(self, start: Point, goal: Point) -> list[Vec]:
        """The corners of a short path between two points, or none if no way leads there."""
        ends = _vec(start), _vec(goal)
        corners = (Vec * self._call("bs_map_path", *ends, None, 0))()
        self._call("bs_map_path", *ends, corners, len(corners))
        return list(corners)

    def visible(self, start: Point, end: Point) -> bool:
        """Whether no wall stands between two points."""
        return bool(self._call("bs_map_visible", _vec(start), _vec(end)))

    def point(self, name: str) -> Vec:
        """One of the map's named points."""
        position = Vec()
        self._call("bs_map_point", library.text(name), ctypes.byref(position))
        return position


def _vec(point: Point) -> object:
    x, y, z = point
    return ctypes.byref(Vec(x, y, z))
