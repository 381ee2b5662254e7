"""Files and Zarr stores at addresses. Nothing here loads NumPy, so the client uses it too.

Every request goes through httpx, and the clouds' own libraries only find credentials and sign. So one piece
of code retries, bounds a download, follows a redirect and tells an absent object from a failed request.
"""
