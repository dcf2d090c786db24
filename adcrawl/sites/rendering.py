"""Which of a site's pages are worth running in a browser."""

from adcrawl.frontier.link import Link, Rank
from adcrawl.sites.summary import Summary

VAIN_RENDERS = 5
"""After so many in a row that show nothing, a site's pages are not rendered any more."""


class Rendering:
    def __init__(self, trouble: str) -> None:
        self.trouble = trouble
        """Why no page can be rendered, if none can."""
        self._vain = 0
        self._is_scripted = False

    def is_wanted(self, link: Link, page: Summary) -> bool:
        """A shell is rendered at once if it should be an item's, or if others had more to show."""
        is_likely = self._is_scripted or link.rank in (Rank.ITEM, Rank.RECHECK)
        is_due = (link.render or (page.is_shell and is_likely)) and not page.is_wall
        return is_due and not self.trouble and self._vain < VAIN_RENDERS

    def note(self, link: Link, page: Summary, *, was_shell: bool) -> None:
        """It has been rendered."""
        link.render = True
        self._is_scripted |= was_shell and not page.is_shell
        self._vain = self._vain + 1 if page.is_shell else 0
