"""Why a request was not sent, or failed, in a user's words."""

from scrapy import exceptions

from adcrawl.sites.report import Miss

_FAILURES = {
    exceptions.CannotResolveHostError: "the name does not resolve",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
}


class Refused(exceptions.IgnoreRequest):
    def __init__(self, miss: Miss, why: str = "", seconds: float = 0) -> None:
        """`seconds` is for how long the site has asked to be left alone."""
        super().__init__(why)
        self.miss, self.seconds = miss, seconds


def miss_of(error: BaseException) -> Miss:
    if isinstance(error, Refused):
        return error.miss
    # The download was cancelled as it came in, or ignored as it was decompressed.
    is_large = isinstance(error, exceptions.DownloadCancelledError) or "MAXSIZE" in str(error)
    return Miss.TOO_LARGE if is_large else Miss.ERROR


def explain(error: BaseException) -> str:
    if isinstance(error, Refused):
        return str(error)
    if miss_of(error) is Miss.TOO_LARGE:
        return "it is larger than DOWNLOAD_MAXSIZE"
    for kind, words in _FAILURES.items():
        if isinstance(error, kind):
            return words
    if "certificate" in str(error).lower() or "VerificationError" in str(error):
        return "its TLS certificate is not valid"
    if "SSL" in str(error):
        return "no TLS connection could be made"
    return " ".join(str(error).split())[:160] or type(error).__name__
