"""The Python interface: xarray and pandas on the outside, and the service's own specs and engine within."""
