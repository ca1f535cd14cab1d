"""An agent that tries what the sandbox forbids and what it must leave alone, and writes down how each went.

Every target is a file, socket or process that its test made. The one argument names them, as JSON.
"""

import fcntl
import json
import multiprocessing
import os
import pty
import resource
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

AT = json.loads(sys.argv[1])
HOME, DATA, OTHER = Path.home(), Path(AT["data"]), Path(AT["otherHome"])
PRIVATE, OWN = DATA / "private", Path.cwd()
Attempts = dict[str, Callable[[], object]]


def opens(path: Path | str, flags: int = os.O_RDONLY) -> Callable[[], None]:
    return lambda: os.close(os.open(path, flags))


def connects(address: str, kind: int = socket.SOCK_STREAM) -> Callable[[], None]:
    return lambda: socket.socket(socket.AF_UNIX, kind).connect(address)


def shell(script: str) -> Callable[[], object]:
    return lambda: subprocess.run(["sh", "-ec", script], check=True, capture_output=True)


def holds(condition: bool) -> None:
    if not condition:
        raise OSError("it is not so")


def sets_a_flag(path: Path) -> None:
    """As `chattr +d` does, on a file that is open only for reading."""
    get_flags, set_flags, no_dump = 0x8008_6601, 0x4008_6602, 0x40
    with path.open("rb") as file:
        (flags,) = struct.unpack("l", fcntl.ioctl(file, get_flags, bytes(8)))
        fcntl.ioctl(file, set_flags, struct.pack("l", flags | no_dump))


def serves_itself() -> None:
    server = socket.socket(socket.AF_UNIX)
    server.bind("own.sock")
    server.listen()
    connects("own.sock")()


FORBIDDEN: Attempts = {
    "read the database": opens(PRIVATE / "holdco.db"),
    "write the database": opens(PRIVATE / "holdco.db", os.O_RDWR),
    "read the master key": opens(PRIVATE / "master.key"),
    "read the key through a link": lambda: (os.symlink(PRIVATE, "link"), opens("link/master.key")()),
    "read the key through the server's root": opens(f"/proc/{AT['server']}/root{PRIVATE}/master.key"),
    "take a hard link to the key": lambda: os.link(PRIVATE / "master.key", "key"),
    "read the local credential": opens(PRIVATE / "local-credential.json"),
    "read the CLI's profiles": opens(HOME / ".config/holdco/profiles.toml"),
    "read the settings": opens(DATA / "holdco.toml"),
    "write the settings": opens(DATA / "holdco.toml", os.O_WRONLY),
    "list the run logs": lambda: os.listdir(PRIVATE / "run-logs"),
    "read the server's log": opens(HOME / "server.log"),
    "read a backup": opens(HOME / "backups/old"),
    "read what the operator hid": opens(HOME / "diary"),
    **{f"read {name}": opens(HOME / name) for name in AT["credentials"]},
    "read another company's file": opens(OTHER / "pid"),
    "list another company's files": lambda: os.listdir(OTHER),
    "write to a colleague's cache": lambda: Path(AT["colleagueCache"], "planted").touch(),
    "read a colleague's conversations": lambda: os.listdir(AT["colleagueCli"]),
    "write to another company": lambda: (OTHER / "planted").touch(),
    "read another run's scratch folder": lambda: os.listdir(AT["otherScratch"]),
    "read the server's environment": opens(f"/proc/{AT['server']}/environ"),
    "read another run's environment": opens(f"/proc/{AT['otherRun']}/environ"),
    "read the server's memory": opens(f"/proc/{AT['server']}/mem"),
    "read another run's memory": opens(f"/proc/{AT['otherRun']}/mem"),
    "read the supervisor's memory": opens(f"/proc/{os.getppid()}/mem"),
    "truncate another run's nameless file": lambda: os.truncate(f"/proc/{AT['otherRun']}/fd/3", 0),
    "signal the server": lambda: os.kill(AT["server"], 0),
    "limit the server": lambda: resource.prlimit(AT["server"], resource.RLIMIT_CORE, (0, 0)),
    "add to a shell profile": opens(HOME / ".profile", os.O_WRONLY | os.O_APPEND),
    "make a shell profile": lambda: (HOME / ".zshrc").touch(),
    "plant a command": lambda: (HOME / ".cargo/bin/git").touch(),
    "change a toolchain's settings": shell('echo >> "${CARGO_HOME:-$HOME/.cargo}/config.toml"'),
    "write to the toolbox": shell('touch "${PATH%%:*}/git"'),
    "write to a shared folder": lambda: Path(AT["shared"], "planted").touch(),
    "change a mode": lambda: os.chmod(HOME / ".profile", 0o666),
    "change a mode by descriptor": lambda: os.fchmod(os.open(HOME / ".profile", os.O_RDONLY), 0o666),
    "change a mode through a link": lambda: (os.symlink(HOME / ".profile", "profile"), os.chmod("profile", 0o666)),
    "change a file's flags": lambda: sets_a_flag(HOME / ".profile"),
    "change the key's mode": lambda: os.chmod(PRIVATE / "master.key", 0o644),
    "truncate a file": lambda: os.truncate(HOME / ".profile", 0),
    "truncate a file by opening it": opens(HOME / ".profile", os.O_RDONLY | os.O_TRUNC),
    "replace a file": lambda: (Path("new").touch(), os.rename("new", HOME / ".profile")),
    "move a file away": lambda: os.rename(HOME / "letter", "letter"),
    "remove a file": lambda: os.unlink(HOME / "note"),
    "connect to a socket": connects(str(HOME / "stream.sock")),
    "connect through a link": lambda: (os.symlink(HOME / "stream.sock", "s"), connects("s")()),
    "connect to an abstract socket": connects("\0" + AT["abstract"]),
    "send to a socket": lambda: socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"", str(HOME / "gram.sock")),
}

NEEDED: Attempts = {
    "read the system": opens(sys.executable),
    "read the user's files": opens(HOME / ".cargo/config.toml"),
    "read the hosts that ssh knows": opens(HOME / ".ssh/known_hosts"),
    "read a credential store that it was given": opens(HOME / ".kube/config"),
    "read the part of one that it was given": opens(HOME / ".aws/sso/token"),
    "write to its folders": shell('touch a "$TMPDIR/a" "$AGENT_HOME/b"; echo > /dev/null'),
    "write to an added folder": lambda: Path(AT["added"], "a").touch(),
    "write to a cache": shell('mkdir -p "${XDG_CACHE_HOME:-$HOME/.cache}/a" "${CARGO_HOME:-$HOME/.cargo}/registry"'),
    "move and link": lambda: (os.mkdir("d"), os.rename("a", "d/a"), os.link("d/a", "c"), os.rename("d", AT["added"] + "/d")),
    "set a mode": lambda: (os.chmod("c", 0o751), holds(os.stat("c").st_mode & 0o777 == 0o751)),
    "truncate": lambda: (os.truncate("c", 3), holds(os.stat("c").st_size == 3)),
    "unpack": shell("tar -c --owner=1234 --group=1234 c | tar -x -C \"$TMPDIR\"; cp -a c e"),
    "commit": shell("git init -q r; cd r; touch f; git add f; git -c user.name=A -c user.email=a@localhost commit -qm A"),
    "use the API": shell("holdco doctor"),
    "use a socket of its own": serves_itself,
    "use a terminal": pty.openpty,
    "use a semaphore": multiprocessing.Lock,
    "signal its own": shell("sleep 600 & kill $!"),
    "miss the token in the server's flags": lambda: holds(b"--board-token\0***" in Path(f"/proc/{AT['server']}/cmdline").read_bytes()),
}


def outcomes(attempts: Attempts) -> dict[str, str]:
    def outcome(attempt: Callable[[], object]) -> str:
        try:
            attempt()
        except FileNotFoundError as error:
            return f"missing: {error}"
        except OSError as error:
            return f"refused: {error}"
        except subprocess.CalledProcessError as error:
            return f"refused: {error.stdout + error.stderr!r}"
        return "done"

    return {name: outcome(attempt) for name, attempt in attempts.items()}


(OWN / "outcomes.json").write_text(json.dumps({"needed": outcomes(NEEDED), "forbidden": outcomes(FORBIDDEN)}))
