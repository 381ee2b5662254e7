"""A client that knows a timeline only from `updates`."""

import json

from ctc_engine.text.exports import untyped


class Follower:
    def __init__(self, reference):
        self.address, self.since, self.items, self.days = f"classifications/{reference}", None, [], {}

    def take(self, item):
        if item["whole"]:
            self.days.clear()
        self.days |= {day["date"]: day for day in item["timeline"]}
        self.items.append(item)
        self.since = item["cursor"]

    def ask(self, http, **query):
        query |= {"since": self.since} if self.since else {}
        page = http.get(f"{self.address}/updates", params=query).raise_for_status().json()
        for item in page["items"]:
            self.take(item)
        self.since = page["next"]
        return page["items"]

    def catch_up(self, http, **query):
        known = len(self.items)
        while self.ask(http, **query):
            pass
        return self.items[known:]

    def listen(self, http, **query):
        headers = {"Last-Event-ID": self.since} if self.since else {}
        with http.stream("GET", f"{self.address}/updates/events", params=query, headers=headers) as stream:
            for line in stream.raise_for_status().iter_lines():
                if line.startswith("data: "):
                    self.take(json.loads(line.removeprefix("data: ")))

    def assert_in_step(self, http):
        """A day that it never heard of, or that the server no longer lists, lies outside the record."""
        served = http.get(f"{self.address}/catalogue").raise_for_status().json()["days"]
        both = self.days, {day["date"]: day for day in served}
        own, theirs = (
            {
                date: day
                for date, day in days.items()
                if day != untyped(date, "outside_record") | {"name": None}
            }
            for days in both
        )
        beyond = {
            date: http.get(f"{self.address}/catalogue/{date}").json() for date in own.keys() - theirs.keys()
        }
        for day in beyond.values():
            assert day.pop("classification")
            assert day["reason"] == "withdrawn"
        assert own == theirs | beyond
