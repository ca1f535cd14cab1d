"""A git repository, and an agent that adds a file to it for each issue."""

import subprocess
from pathlib import Path

SCRIPT = """echo work >"$PAPERCLIP_TASK_ID.txt"
curl -fsS -o /dev/null -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID" \
  -H "Authorization: Bearer $PAPERCLIP_API_KEY" --json '{"status": "done"}'"""
WORKER = {"adapterConfig": {"command": "sh", "args": ["-c", SCRIPT]}, "runtimeConfig": {}}


def git(folder: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)


def repository(folder: Path, files: int) -> Path:
    folder.mkdir()
    for number in range(files):
        (folder / f"{number}.txt").write_text("".join(f"{line}\n" for line in range(number, number + 200)))
    git(folder, "init", "--quiet", "--initial-branch", "main")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "Start")
    return folder
