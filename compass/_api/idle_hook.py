"""The hook's short cut for a call with nothing to do. It is apart from `building`, which takes longer to import."""

from compass._build.cache.idle_hook import idle_warnings, remembering_if_idle

__all__ = ["idle_warnings", "remembering_if_idle"]
