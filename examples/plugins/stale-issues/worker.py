#!/usr/bin/env python3
"""Finds started issues that have gone quiet."""

from collections.abc import Iterator
from datetime import datetime, timezone
from typing import Any

from holdco_plugin import Json, Plugin

STARTED = ("in_progress", "in_review", "blocked")
PAGE = 100

plugin = Plugin()


def every(method: str, **filters: Any) -> Iterator[Json]:
    offset = 0
    while rows := plugin.call(method, **filters, limit=PAGE, offset=offset):
        yield from rows
        offset += len(rows)


def quiet_days(issue: Json) -> int:
    changed = datetime.fromisoformat(issue["updatedAt"].replace("Z", "+00:00"))
    return (datetime.now(timezone.utc) - changed).days


def stale_issues(company: str, settings: Json) -> list[Json]:
    started = (issue for status in STARTED for issue in every("issues.list", companyId=company, status=status))
    return sorted((issue for issue in started if quiet_days(issue) >= settings["days"]), key=quiet_days, reverse=True)


@plugin.on("data", "stale")
def show(params: Json) -> list[Json]:
    company = params["companyId"]
    return [
        {"identifier": issue["identifier"], "title": issue["title"], "days": quiet_days(issue)}
        for issue in stale_issues(company, plugin.call("config.get", companyId=company))
    ]


@plugin.on("job", "remind")
def remind(_job: Json) -> None:
    for company in every("companies.list"):
        settings = plugin.call("config.get", companyId=company["id"])
        asked = sum(ask_once(issue, settings["reminder"]) for issue in stale_issues(company["id"], settings))
        plugin.log(f"Reminders in {company['name']}: {asked}")


def ask_once(issue: Json, reminder: str) -> bool:
    """A reminder can cost a run, so there is only one until the issue's status changes."""
    asked_in = {"scopeKind": "issue", "scopeId": issue["id"], "stateKey": "askedInStatus"}
    if plugin.call("state.get", **asked_in) == issue["status"]:
        return False
    plugin.call("issues.createComment", companyId=issue["companyId"], issueId=issue["id"], body=reminder)
    plugin.call("state.set", **asked_in, value=issue["status"])
    return True


plugin.run()
