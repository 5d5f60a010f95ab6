"""A Crewrift bot that plays by goals. It does its tasks, reports bodies, and kills whoever is alone.

    python3 crewmate.py 'ws://127.0.0.1:8080/player?token=API_KEY'

A language model can take the place of choose: show it client.describe(), and pursue its answer.
"""

import random
from collections import Counter

from arenad import CrewriftClient
from arenad.crewrift import Player, View


def choose(view: View, me: Player) -> str:
    """Return a goal."""
    if view["phase"] == "Voting":
        accused = Counter(other["vote"] for other in view["others"] if other["vote"] not in ("", me["color"]))
        return (
            "stop"
            if me["dead"] or me["vote"]
            else "vote " + max(accused, key=accused.__getitem__, default="skip")
        )
    if me["role"] == "crew" and view["bodies"] and not me["dead"]:
        return "report"
    if me["role"] == "crew" and view["tasks"]:
        return "do tasks"
    near = [o["color"] for o in view["others"] if o["in_sight"] and not o["dead"] and o["role"] != "imposter"]
    if view["kill_charge"] == 100 and len(near) == 1:
        return "kill " + near[0]
    return (
        view["goal"] if view["goal"].startswith("go to") else "go to " + random.choice(view["rooms"]).lower()
    )


def main() -> None:
    with CrewriftClient.from_command_line(frame_skip=6) as client:
        for _ in client:
            view = client.view()
            if view["me"] and view["phase"] in ("Playing", "Voting"):
                if (goal := choose(view, view["me"])) != view["goal"]:
                    client.pursue(goal)
        print(client.result)


if __name__ == "__main__":
    main()
