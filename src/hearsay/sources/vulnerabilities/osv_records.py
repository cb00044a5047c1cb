"""An OSV record, trimmed to what the checks need."""

from collections.abc import Mapping
from typing import Any

from hearsay.model.advisories import Advisory, Affected
from hearsay.model.ecosystems import ECOSYSTEMS

BY_OSV_NAME = {ecosystem.osv: ecosystem.name for ecosystem in ECOSYSTEMS.values()}
EVENTS = ("introduced", "fixed", "last_affected", "limit")


def advisory_from(record: Mapping[str, Any]) -> Advisory:
    specific = record.get("database_specific") or {}
    rating = specific.get("severity")
    return Advisory(
        id=record["id"].strip(),
        aliases=tuple(map(str, record.get("aliases") or ())),
        published=_day(record.get("published")),
        nvd_published=_day(specific.get("nvd_published_at")),
        withdrawn=bool(record.get("withdrawn")),
        rating=rating if isinstance(rating, str) else None,
        vectors=tuple(
            dict.fromkeys(
                str(each["score"])
                for part in (record, *(record.get("affected") or ()))
                for each in part.get("severity") or ()
            )
        ),
        affected=tuple(_affected(entry) for entry in record.get("affected") or () if entry.get("package")),
    )


def _affected(entry: Mapping[str, Any]) -> Affected:
    ecosystem = str(entry["package"]["ecosystem"])
    specific = entry.get("database_specific") or {}
    last_known, notice = specific.get("last_known_affected_version_range"), specific.get("informational")
    return Affected(
        ecosystem=BY_OSV_NAME.get(ecosystem, ecosystem),
        package=str(entry["package"]["name"]),
        ranges=tuple(
            tuple((kind, str(event[kind])) for event in each["events"] for kind in EVENTS if kind in event)
            for each in entry.get("ranges") or ()
            if each["type"] != "GIT"
        ),
        versions=tuple(map(str, entry.get("versions") or ())),
        last_known=last_known and str(last_known),
        notice=str(notice) if notice else None,
    )


def _day(time: object) -> str | None:
    return str(time)[:10] if time else None
