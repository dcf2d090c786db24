"""The downloader middlewares that every request has to pass, at every hop."""

from adcrawl.middlewares.gate import GateMiddleware
from adcrawl.middlewares.pauses import PauseMiddleware
from adcrawl.middlewares.refusal import Refused, explain, miss_of

__all__ = ["GateMiddleware", "PauseMiddleware", "Refused", "explain", "miss_of"]
