"""The documented loop for a language model, which here takes argv[1] seconds. It notes the answers."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arenad import CrewriftClient, SDKError

SECONDS = float(sys.argv.pop())


def ask_model(prompt):
    time.sleep(SECONDS)
    return next(
        (goal for goal in ("vote skip", "do tasks", "patrol") if goal in prompt.splitlines()[-1]), "stop"
    )


with CrewriftClient.from_command_line() as client, ThreadPoolExecutor(1) as pool:
    answer, trouble = None, ""
    for _ in client:
        if answer and answer.done():
            try:
                client.pursue(answer.result())
                trouble = ""
                with Path("answers").open("a") as used:
                    print(answer.result(), file=used)
            except SDKError as error:
                trouble = str(error)
        if not answer or answer.done():
            answer = pool.submit(ask_model, client.describe() + trouble)
