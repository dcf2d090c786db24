"""Why a request was not sent, or failed, in a user's words."""

from scrapy import exceptions

from adcrawl.sites.report import Miss

_FAILURES = {
    exceptions.CannotResolveHostError: "the name does not resolve",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
}


class Refused(exceptions.IgnoreRequest):
    def __init__(self, miss: Miss, why: str = "") -> None:
        super().__init__(why)
        self.miss = miss


def explain(error: BaseException) -> str:
    for kind, words in _FAILURES.items():
        if isinstance(error, kind):
            return words
    if "certificate" in str(error).lower() or "VerificationError" in str(error):
        return "its TLS certificate is not valid"
    if "SSL" in str(error):
        return "no TLS connection could be made"
    return " ".join(str(error).split())[:160] or type(error).__name__
