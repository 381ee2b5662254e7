"""What columns are usually called. The patterns match a heading's `key`."""

import re

DATE = r"date(utc|local|gmt)?|datum|fecha|dat[ao]|(yyyymmdd|aaaammjj)[hmn]*|(mess|obs|local|utc)dat(e|um)"
TIME = r"(date|valid|utc|local)?time(stamp)?(utc|local|gmt)?|zeit|uhrzeit|hour|hr|hh|hora|heure|stunde"
YEAR = r"year|yr|yyyy|yy|año|ano|anno|année|annee|jahr"
MONTH = r"month|mon|mo|mm|mes|mese|mois|monat"
DAY = r"day|dy|dd|día|dia|giorno|jour|tag"
DAY_OF_YEAR = r"doy|dayof(the)?year|[jy]day|yearday|julian(day)?"
ANY_DAY = "|".join([DATE, TIME, DAY, DAY_OF_YEAR])

STATIONS = (
    r"(station|stations|site|stn|sta)(id|code|no|number)|station|stn|site|estaci[oó]n|indicativo|(num)?poste",
    r"id|(station|site)?name|location|city|nomusuel",
    r"souid",
)
"""The preferred first."""
ELEMENT = r"element|variable|parameter|datatype"
VALUE = r"(data)?values?|valor|wert|valeur|"
STATISTIC = r"min(imum)?|max(imum)?|mean|avg|average|total|sum"
PLACE = r"lat(itude)?|lon(g|gitude)?|elev(ation)?|alti?(tude)?|country"
_REMARKS = r"units?|index|no|unnamed\d+|eor|notes?|comments?|remarks?|source|quality|.*(attributes|flags?)"
_OTHERS = r"obstime|week(day)?|dayofweek|minute|qn\d+"
DESCRIPTIVE = "|".join([*STATIONS, ANY_DAY, YEAR, MONTH, ELEMENT, PLACE, _REMARKS, _OTHERS])

_BRACKETS = re.compile(r"\s*[(\[\uff08]([^()\[\]\uff08\uff09]*)[)\]\uff09]$")
"""Round, square, or the wide ones of Chinese and Japanese."""


def key(heading: str) -> str:
    """Without its units, letter case and punctuation."""
    return re.sub(r"[\W_]", "", bare(heading).casefold())


def bare(heading: str) -> str:
    return _BRACKETS.sub("", heading)


def bracketed(heading: str) -> str:
    return match[1].strip() if (match := _BRACKETS.search(heading)) else ""
