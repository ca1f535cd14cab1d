"""A plugin that has one of everything, and answers at once."""

import json
import shutil
from pathlib import Path

PROTOCOL = Path(__file__).parent.parent / "plugins/templates/python/holdco_plugin.py"
CAPABILITIES = ["agent.tools.register", "jobs.schedule", "webhooks.receive", "ui.dashboardWidget.register"]
WORKER = """#!/usr/bin/env python3
from holdco_plugin import Plugin

plugin = Plugin()
for kind in ("job", "data", "action", "tool", "webhook"):
    plugin.on(kind, "sample")(lambda _: {})
plugin.run()
"""


def write_plugin(folder: Path, version: str = "1.0.0", wants: tuple[str, ...] = ()) -> Path:
    named = {"displayName": "Sample"}
    manifest = named | {
        "id": folder.name,
        "apiVersion": 1,
        "version": version,
        "description": "A sample.",
        "capabilities": [*CAPABILITIES, *wants],
        "entrypoints": {"worker": "worker.py", "ui": "ui"},
        "jobs": [named | {"jobKey": "sample"}],
        "webhooks": [named | {"endpointKey": "sample"}],
        "tools": [named | {"name": "sample", "description": "A sample.", "parametersSchema": {"type": "object"}}],
        "ui": {"slots": [named | {"type": "dashboardWidget", "id": "sample", "exportName": "Sample"}]},
    }
    (folder / "ui").mkdir(parents=True, exist_ok=True)
    (folder / "ui/index.js").write_text("export const Sample = () => null;")
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "worker.py").write_text(WORKER)
    (folder / "worker.py").chmod(0o755)
    shutil.copy(PROTOCOL, folder)
    return folder
