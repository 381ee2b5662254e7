"""The CF conventions, which NetCDF and Zarr share. A format need only present its arrays as a `Group`."""

from ctc_engine.readers.formats.cf.file import File, opened
from ctc_engine.readers.formats.cf.group import Array, Group, Index, in_halves

__all__ = ["Array", "File", "Group", "Index", "in_halves", "opened"]
