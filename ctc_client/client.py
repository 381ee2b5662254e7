"""The client, which joins the requests that compute to those that read."""

from ctc_client.climate import Climate
from ctc_client.desk import Desk
from ctc_client.following import Following


class Client(Climate, Desk, Following):
    """A ctc server, with pandas and xarray in and out.

    A call that computes waits for its job, and gives the resource as a dict. Any call takes that dict, its
    id, or a classification's alias. An outage or a full queue is waited out for a minute, and a request that
    is repeated never starts a second job.

    Parameters
    ----------
    url
        The server, without `/v1`.
    key
        An API key, if the server has any.
    timeout
        Seconds for which a call waits on its job.
    use_proxy
        Whether to heed the environment's proxy and certificate settings.

    Raises
    ------
    ServiceError
        From any call that is refused or not answered, or whose job does not succeed in time.
    """
