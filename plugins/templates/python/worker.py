#!/usr/bin/env python3
"""Counts each company's new issues."""

from holdco_plugin import Json, Plugin

plugin = Plugin()


def tally_of(company: str) -> Json:
    return {"scopeKind": "company", "scopeId": company, "stateKey": "tally"}


def read(company: str) -> Json:
    return plugin.call("state.get", **tally_of(company)) or {"count": 0, "lastEventId": None}


@plugin.on("event", "issue.created")
def count(event: Json) -> None:
    before = read(event["companyId"])
    # After a crash, an event can come again.
    if event["eventId"] != before["lastEventId"]:
        after = {"count": before["count"] + 1, "lastEventId": event["eventId"]}
        plugin.call("state.set", **tally_of(event["companyId"]), value=after)


@plugin.on("data", "tally")
def tally(params: Json) -> Json:
    settings = plugin.call("config.get", companyId=params["companyId"])
    return {"label": settings["label"], "count": read(params["companyId"])["count"]}


plugin.run()
