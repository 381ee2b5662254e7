"""Small synthetic files of each format, and damaged copies of them."""

from tests.engine.readers.files import Files, record


def originals(folder):
    files, data = Files(folder), record()
    saved = {
        "netcdf3": files.save(data, "NETCDF3_CLASSIC"),
        "netcdf4": files.save(data, encoding={"msl": {"zlib": True}}),
        "grib1": files.save_grib(data, 1),
        "grib2": files.save_grib(data, 2),
        "zip": files.zipped(files.save(data, "NETCDF3_CLASSIC")),
    }
    rows = "".join(f"2001-01-{day:02d},{day / 4},{9 - day / 2}\n" for day in range(1, 29))
    table = f"date,Bern (°C),Sion (°C)\n{rows}".encode()
    return {name: source.path.read_bytes() for name, source in saved.items()} | {"table": table}


def truncated(content, random):
    return content[: random.randrange(1, len(content))]


def flipped(content, random):
    damaged = bytearray(content)
    damaged[random.randrange(len(content))] ^= 1 << random.randrange(8)
    return bytes(damaged)
