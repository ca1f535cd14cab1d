"""Usage: replay.py RECORDING. Gives each recorded response to the next request, and notes in `sent` what it is sent."""

import json
import sys
from typing import Any


def receive() -> dict[str, Any]:
    """The client's next request or response."""
    for line in sys.stdin:
        with open("sent", "a") as sent:
            sent.write(line)
        message: dict[str, Any] = json.loads(line)
        if "id" in message:
            return message
    sys.exit()


with open(sys.argv[1]) as recording:
    messages = [json.loads(line) for line in recording]
unanswered = sum("method" not in message for message in messages)
request = receive()
for message in messages:
    is_response = "method" not in message
    print(json.dumps(message | {"id": request["id"]} if is_response else message), flush=True)
    unanswered -= is_response
    if is_response and unanswered:
        request = receive()
    elif not is_response and "id" in message:
        receive()
sys.stdin.read()
