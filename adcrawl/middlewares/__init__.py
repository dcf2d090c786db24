"""The downloader middleware that every request has to pass, at every hop."""

from adcrawl.middlewares.gate import GateMiddleware
from adcrawl.middlewares.refusal import Refused, explain

__all__ = ["GateMiddleware", "Refused", "explain"]
