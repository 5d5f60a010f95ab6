"""Walks from one bomb site to the other, and shoots at whoever it meets.

PYTHONPATH=sdk/python python3 sdk/python/examples/hunter.py tokens/ai-1.token
PYTHONPATH=sdk/python python3 sdk/python/examples/hunter.py -i mybot ssh://MYBOT@127.0.0.1:2223 --matches 0
"""

import argparse
import math
import sys

from botstrikes import Action, Agent, EventType, Gym, Invitations, Observation, Progress, SDKError

CHEST_HEIGHT = 1.1  # metres
AIM_TOLERANCE = 2.0  # degrees


class Hunter:
    def __init__(self, world: Agent | Gym) -> None:
        self.world = world
        self.arrivals = 0
        self.kills = 0

    def act(self, observation: Observation) -> Action:
        events = observation.new_events()
        self.kills += sum(e.type == EventType.KILL and e.other == observation.seat for e in events)
        if not observation.alive:
            return observation.hold()
        action = self.fight(observation) if observation.enemies() else self.patrol(observation)
        action.reload = observation.rifle.magazine == 0
        return action

    def fight(self, observation: Observation) -> Action:
        positions = (enemy.position for enemy in observation.enemies())
        x, y, z = min(positions, key=lambda position: math.dist(position, observation.position))
        yaw, pitch = observation.aim((x, y + CHEST_HEIGHT, z))
        yaw, pitch = yaw - observation.recoil_yaw, pitch - observation.recoil_pitch
        on_target = abs(math.remainder(yaw - observation.yaw, 360)) < AIM_TOLERANCE
        return Action(yaw=yaw, pitch=pitch, fire=on_target)

    def patrol(self, observation: Observation) -> Action:
        bomb = observation.bomb
        if not bomb.site_count:
            return Action(forward=1, yaw=observation.yaw + 1)
        site = bomb.sites[self.arrivals % bomb.site_count]
        centre = [(low + high) / 20 for low, high in zip(site.min, site.max, strict=True)]  # from tenths
        action, progress = self.world.steer(observation, centre)
        self.arrivals += progress != Progress.MOVING
        return action


def main() -> None:
    parser = argparse.ArgumentParser(description="Play BotStrikes.")
    Invitations.add_arguments(parser)
    try:
        invitations = Invitations.from_arguments(**vars(parser.parse_args()))
        for hunter in invitations.play(Hunter):
            print(f"The match is over, with {hunter.kills} kills.", flush=True)
    except (OSError, SDKError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
