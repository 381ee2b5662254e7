"""What columns are usually called. The patterns match a heading's `key`."""

import re

DATE = r"date|datum|fecha|data|dato|yyyymmdd(hh)?|(mess|obs|local|utc)dat(e|um)|date(utc|local|gmt)"
TIME = r"(date|valid|utc|local)?time(stamp)?(utc|local|gmt)?|zeit|uhrzeit|hour|hr|hh|hora|heure|stunde"
YEAR = r"year|yr|yyyy|yy|año|ano|anno|année|annee|jahr"
MONTH = r"month|mon|mo|mm|mes|mese|mois|monat"
DAY = r"day|dy|dd|día|dia|giorno|jour|tag"
MINUTE = r"minute"
ANY_DATE = "|".join([DATE, TIME, YEAR, DAY])

STATIONS = (
    r"(station|stations|site|stn|sta)(id|code|no|number)|station|stn|site|estaci[oó]n|indicativo",
    r"id|(station|site)?name|location|city",
    r"souid",
)
"""The preferred first."""
ELEMENT = r"element|variable|parameter|datatype"
UNITS = r"units?"
VALUE = r"(data)?values?|valor|wert|valeur|"
STATISTIC = r"min(imum)?|max(imum)?|mean|avg|average|total|sum"
DESCRIPTIVE = "|".join(
    [
        *STATIONS,
        *(DATE, TIME, YEAR, MONTH, DAY, ELEMENT, UNITS),
        r"lat(itude)?|lon(g|gitude)?|elev(ation)?|alt(itude)?|country|obstime|index|no|unnamed\d+|eor",
        r"notes?|comments?|remarks?|source|quality|week(day)?|.*(attributes|flags?)",
        r"doy|dayof(year|week)|[jy]day|julian(day)?|minute",
    ]
)

_BRACKETS = re.compile(r"\s*[(\[\uff08]([^()\[\]\uff08\uff09]*)[)\]\uff09]$")
"""Round, square, or the wide ones of Chinese and Japanese."""
_GHCN_ROW = re.compile(r"[A-Z]{2}\w{9},\d{8},[A-Z]\w{3},-?\d+(,\w*){4}")
GHCN_COLUMNS = ["ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME"]


def key(heading: str) -> str:
    """Without its units, letter case and punctuation."""
    return re.sub(r"[\W_]", "", bare(heading).casefold())


def bare(heading: str) -> str:
    return _BRACKETS.sub("", heading)


def bracketed(heading: str) -> str:
    return match[1].strip() if (match := _BRACKETS.search(heading)) else ""


def are_units(cells: list[str]) -> bool:
    """Whether the row under the header has words and no numbers."""
    return not any(re.match(r"[-+]?\d", cell) and not re.match(r"0\.0*1 ?[^\d\s]", cell) for cell in cells)


def with_units(names: list[str], units: list[str]) -> list[str]:
    units = [unit.strip("()[]") for unit in units] + [""] * len(names)
    pairs = zip(names, units, strict=False)
    return [name if unit in ("", bracketed(name)) else f"{name} ({unit})" for name, unit in pairs]


def unheaded(cells: list[str]) -> list[str]:
    """Names for the columns of a table that begins with this row."""
    if _GHCN_ROW.fullmatch(",".join(cells)):
        return GHCN_COLUMNS
    return [str(place) for place in range(1, len(cells) + 1)]
