import pytest

from tests.engine.readers.files import assert_holds, noted
from tests.engine.readers.formats.grib.messages import MAP, coded, coded_1, extended, message, patched


def pressure(values=MAP, **keys):
    return coded(values, 3, 1, 101, **keys)


REFUSED = [
    *(({"template": number}, "give the members") for number in (2, 3, 4, 5, 6, 9, 10, 12, 86, 119, 137)),
    *(({"template": number}, "error") for number in (7, 146)),
    *(({"template": number}, f"product template {number}") for number in (51, 55, 113, 143)),
    ({"template": 88}, "local time"),
    ({"template": 15, "statisticalProcess": 2}, "area around each point"),
    ({"template": 128, "typeOfRelationToReferenceDataset": 20}, "product template 128"),
    ({"template": 8, "numberOfTimeRanges": 2}, "statistic of statistics"),
    *(
        ({"template": 8, "typeOfStatisticalProcessing": code, "stepRange": "0-24"}, "statistic over time")
        for code in (4, 6, 10, 11, 255)
    ),
    ({"typeOfGeneratingProcess": 5}, "give the members"),
    ({"typeOfGeneratingProcess": 7}, "error"),
    ({"typeOfGeneratingProcess": 9}, "climatology"),
    ({"typeOfGeneratingProcess": 20}, "increment"),
    ({"typeOfGeneratingProcess": 202}, "generating process 202"),
    ({"typeOfGeneratingProcess": 201, "centre": 78}, "generating process 201"),
    ({"typeOfProcessedData": 8}, "give the members"),
    ({"typeOfProcessedData": 200}, "data type 200"),
]


@pytest.mark.parametrize(("keys", "words"), REFUSED, ids=str)
def test_what_is_made_from_pressure_is_refused_and_pressure_beside_it_is_read(files, save, keys, words):
    other = pressure(MAP + 500, **keys)
    files.refuse("no_variable", words, save(other))
    field = files.read(save(other, pressure()))
    assert_holds(field, [MAP / 100])
    assert field.variable == "prmsl"


@pytest.mark.parametrize(
    ("kind", "words"), [("ea", "error"), ("4i", "increment"), ("cl", "climatology"), ("sv", "data type sv")]
)
def test_the_types_of_mars_are_told_apart(files, save, kind, words):
    other = message(MAP + 500, edition=1, marsType=kind)
    files.refuse("no_variable", words, save(other))
    assert_holds(files.read(save(other, message(edition=1))), [MAP / 100])


@pytest.mark.parametrize("template", [20, 31, 254, 1000, 1100])
def test_radar_satellite_text_and_sections_are_no_maps(files, save, template):
    other = message(productDefinitionTemplateNumber=template)
    files.refuse("no_variable", f"product template {template}", save(other))
    assert_holds(files.read(save(other, pressure())), [MAP / 100])


def test_a_refused_product_is_listed_as_such_and_is_refused_by_name(files, save):
    source = save(pressure(template=7), coded(MAP / 400, 0, 0, 103, 2))
    files.refuse("ambiguous_variable", "error, not read", source)
    files.refuse("no_variable", "estimate of error", source, variable="prmsl_error")
    assert noted(files.read(source, variable="t2m"), "`prmsl_error`")


@pytest.mark.parametrize(
    "keys",
    [
        *({"template": number} for number in (1, 60, 70, 71, 117)),
        {"template": 15, "statisticalProcess": 0},
        *({"typeOfGeneratingProcess": process} for process in (3, 13, 15, 255)),
        {"typeOfGeneratingProcess": 202, "centre": 78},
        *({"typeOfProcessedData": kind, "tablesVersion": 35} for kind in (9, 10, 255)),
        {"typeOfProcessedData": 255},
        {"productionStatusOfProcessedData": 2},
    ],
    ids=str,
)
def test_the_weather_itself_is_read_however_it_was_made(files, save, keys):
    assert_holds(files.read(save(pressure(**keys))), [MAP / 100])


@pytest.mark.parametrize(
    "keys", [{"typeOfGeneratingProcess": 23}, {"template": 128, "typeOfRelationToReferenceDataset": 0}]
)
def test_an_anomaly_is_a_variable_of_its_own(files, save, keys):
    field = files.read(save(coded(MAP / 1000, 3, 5, 100, 100_000, **keys)))
    assert field.quantity.name == "gh_anomaly"
    assert_holds(field, [MAP / 1000])


def test_a_gas_is_read_in_its_own_units(files, save):
    assert_holds(files.read(save(coded(MAP, 20, 2, 1, template=40, constituentType=0))), [MAP])


@pytest.mark.parametrize(("section", "octet"), [(3, 13), (4, 8), (5, 10)])
def test_a_template_that_eccodes_lacks_stops_no_other_variable(files, save, section, octet):
    foreign = patched(coded(MAP / 400, 0, 0, 103, 2), section, octet, (50_008).to_bytes(2))
    assert_holds(files.read(save(foreign, pressure())), [MAP / 100])
    files.refuse("unreadable_file" if section == 5 else "no_variable", "WMO's templates", save(foreign))


def test_a_message_that_may_be_of_our_variable_is_not_passed_over(files, save):
    on_a_foreign_grid = patched(pressure(day=2), 3, 13, (50_008).to_bytes(2))
    files.refuse("unreadable_file", "WMO's templates", save(pressure(), on_a_foreign_grid))
    first, second = (coded_1(MAP, 2, 102, centre=7, day=day) for day in (1, 2))
    files.refuse("unreadable_file", "WMO's templates", save(first, extended(second, 9, 0, 0, 0, 0)))
    assert_holds(files.read(save(first, second)), [MAP / 100] * 2)
